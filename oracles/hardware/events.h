// The events of one path through each thread. Waits are not events: they decide
// each event's `done`.
#ifndef WF_HARDWARE_EVENTS_H
#define WF_HARDWARE_EVENTS_H

#include "hardware/machine.h"
#include "lane/trace.h"
#include "verdict/verdict.h"
#include "waits/counters.h"

typedef enum wf_event_kind {
  WF_EVENT_LOAD,
  WF_EVENT_STORE,
  WF_EVENT_ATOMIC,
  WF_EVENT_DMA,
  WF_EVENT_CACHE,
  WF_EVENT_SIGNAL,
  WF_EVENT_LEAVE,
} wf_event_kind;

enum { WF_NO_EVENT = -1 };

typedef struct wf_event {
  wf_event_kind kind;
  int thread;
  wf_place place;
  int step; // of the path; -1 for an instruction that an edit inserted
  int done; // the first event after the wait that completes it, if any
  // The words and lanes of one instruction are an event each. `first` is the
  // first of them, and `next` that of the wave's next instruction, if any.
  int first, next;
  int lane;
  int level; // see machine.h; of an access to global memory
  // Of a signal or a leave: which barrier, how many the wave has done there
  // before, and the first of the threads that share it.
  int barrier, phase, party;
  bool untorn;            // it is done at one time with the event before
  int read, write;        // its accesses, or -1
  bool scalar, flat, lds; // `lds`: an access to LDS alone, which a DMA is not
  wf_cache_action action;
  wf_queues in_flight; // that may hold earlier events when it issues
  wf_counter counter;  // that a wait must name to complete it
} wf_event;

// An atomic is a read and a write of one cell. A DMA is a read of one and a
// write of another, of which one is in LDS.
typedef struct wf_cell_access {
  int event;
  int cell; // a memory slot of the outcome
  bool writes, lds;
} wf_cell_access;

typedef struct wf_events {
  WF_LIST(wf_event) events; // by thread, in the order of issue
  WF_LIST(wf_cell_access) accesses;
} wf_events;

// What stays the same throughout the search of one launch of some code.
typedef struct wf_traced_launch {
  const wf_launch *launch;
  const wf_code *threads;
  const wf_traces *traces;
  wf_machine machine;
} wf_traced_launch;

// `paths` has the index of each thread's path. Edits add no access and change
// no value, so they are applied to the steps, without running the code again.
// False, with the reason, for a cache instruction that the target lacks.
bool wf_decode_events(wf_arena *arena, const wf_traced_launch *subject,
                      const int *paths, const wf_edits *edits,
                      wf_events *events, const char **reason);

// Or WF_NO_CELL.
static inline int wf_written_cell(const wf_step *step) {
  return !step->writes               ? WF_NO_CELL
         : step->kind == WF_STEP_DMA ? step->destination
                                     : step->cell;
}

// Whether the leave must wait for the signal.
static inline bool wf_awaits_signal(const wf_event *leave,
                                    const wf_event *signal) {
  return leave->kind == WF_EVENT_LEAVE && signal->kind == WF_EVENT_SIGNAL &&
         leave->barrier == signal->barrier && leave->phase == signal->phase &&
         leave->party == signal->party;
}

#endif

// What the oracles say about a lowered program.
#ifndef WF_VERDICT_VERDICT_H
#define WF_VERDICT_VERDICT_H

#include "graph/outcome.h"
#include "isa/assembly.h"
#include "verdict/assumptions.h"
#include "verdict/obligation.h"

// An instruction of the code that was judged.
typedef struct wf_place {
  int thread, function, instruction;
} wf_place;

static inline bool wf_same_place(wf_place a, wf_place b) {
  return a.thread == b.thread && a.function == b.function &&
         a.instruction == b.instruction;
}

static inline const wf_instruction *
wf_placed_instruction(const wf_code *threads, wf_place place) {
  return &threads[place.thread]
              .functions[place.function]
              .instructions.items[place.instruction];
}

typedef struct wf_edit {
  enum { WF_EDIT_INSERT_BEFORE, WF_EDIT_REPLACE } kind;
  wf_place place;
  wf_instruction instruction;
} wf_edit;

typedef WF_LIST(wf_edit) wf_edits;

void wf_insert_wait(wf_arena *arena, wf_family family, wf_place place,
                    wf_wait wait, wf_edits *edits);
// The threads with the edits made; insertions at one place keep their order.
wf_code *wf_apply_edits(wf_arena *arena, const wf_code *threads,
                        int thread_count, const wf_edits *edits);

typedef struct wf_witness_event {
  wf_place place;
  const char *label; // "W data=1", "write-back to L2"
  const char *cache; // where it was performed or served, or NULL
} wf_witness_event;

typedef struct wf_witness_edge {
  enum {
    WF_EDGE_PROGRAM_ORDER,
    WF_EDGE_READS_FROM,
    WF_EDGE_COHERENCE,
    WF_EDGE_FROM_READ, // the read missed this write
    WF_EDGE_BARRIER,
  } kind;
  int from, to;  // events
  bool in_cycle; // part of the cycle that the source forbids
} wf_witness_edge;

// For a wait hazard, the events are one wave's, from producer to consumer.
typedef struct wf_witness {
  WF_LIST(wf_witness_event) events; // by thread, in the order of issue
  WF_LIST(wf_witness_edge) edges;
  WF_LIST(const char *) story; // sentences, in the order of time
  const char *placement;       // "P0 and P1 share L1; ...", or NULL
} wf_witness;

typedef enum wf_fault_kind {
  WF_FAULT_FORBIDDEN_OUTCOME,
  WF_FAULT_INVISIBLE_WRITE,
  WF_FAULT_WAIT_HAZARD,
  WF_FAULT_WRONG_CODE, // wrong even if memory were sequentially consistent
  WF_FAULT_REACHED_CONDITION, // the state that the test itself names
  WF_FAULT_BROKEN_PROMISE,
} wf_fault_kind;

const char *wf_fault_kind_name(wf_fault_kind kind);

typedef struct wf_fault {
  wf_fault_kind kind;
  // The kind of repair and of the access that it completes, in a few stable
  // words: "wait:writeback". With the minimized test's features, the cause.
  const char *signature;
  const char *summary; // one sentence
  const char *outcome; // the forbidden state, or NULL
  wf_place place;      // the offending instruction
  int obligation;      // that it breaks, among the verdict's
  wf_witness witness;
  wf_edits repair; // the smallest found; empty if there is none
  // Assumptions (bits) whose opposite would make this fault go away. Filled in
  // at WF_DEPTH_FULL.
  wf_assumption_set rests_on;
} wf_fault;

// A verdict that nobody has filled in is inconclusive.
typedef enum wf_soundness {
  WF_INCONCLUSIVE,
  WF_SOUND,
  WF_UNSOUND,
  WF_SOUNDNESS_COUNT
} wf_soundness;

typedef struct wf_verdict {
  wf_soundness soundness;
  bool vacuous;       // the source forbids nothing
  bool endless;       // it is vacuous because no run ends
  const char *reason; // why it is inconclusive
  // The native solver and Z3 disagreed, or a witness failed its check. A bug of
  // ours: the verdict is inconclusive, and a search must stop.
  bool own_bug;
  // Their states are those of the code as it was given. Empty at
  // WF_DEPTH_SCREEN.
  wf_obligations checks;
  // Of a pass, at WF_DEPTH_FULL: the hardware assumptions that it cannot do
  // without, and whether a branch on undef lets some choices do anything.
  wf_assumption_set rests_on;
  bool undefined_control;
  // Each is what remains after the repairs of those before it, and all places
  // are in the code as it was given. Empty at WF_DEPTH_SCREEN.
  WF_LIST(wf_fault) faults;
  bool repair_rechecked; // with all repairs made, the code was judged sound
  // Z3 was to recheck the native solver, and some formula was too large for it.
  bool native_decided;
  int placements, queries;
} wf_verdict;

#endif

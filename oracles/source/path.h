// One way through every branch of a program, as events and symbolic values.
//
// A cell that one lane has to itself, or that nobody writes, is worked out on
// the way and gives no events. A failed trip of a spin loop is idle if it
// changes no memory and no register that matters. A run that ends can do
// without those.
#ifndef WF_SOURCE_PATH_H
#define WF_SOURCE_PATH_H

#include "graph/outcome.h"
#include "source/barriers.h"
#include "source/expression.h"

enum { WF_NO_SOURCE_EVENT = -1 };

// An RMW is one event that reads and writes, and a DMA is two. A lane's events
// are consecutive and in program order, after all the initial writes.
typedef struct wf_source_event {
  int thread, cell;
  int lane; // numbered over the launch
  bool reads, writes, is_fence, is_dma, is_async, one_as, av_none;
  bool available; // a plain access that is available or visible at `scope`
  bool continues; // it is the second word of the atomic before it
  wf_ordering ordering;
  wf_scope scope;
  unsigned spaces;  // an access's own, or those that a fence's tag names
  int next_barrier; // the number of the barrier step that follows it
  int completion;   // the first event that an asynchronous one precedes, or 0
  int written;      // an expression
} wf_source_event;

// What must be true of two expressions for the path to be taken. A cmpxchg's is
// neither a branch nor exact, and may go either way on undef.
typedef struct wf_path_guard {
  int left, right;
  wf_test test;
  bool holds;
  bool is_branch; // or an index: on undef, anything may happen
  bool is_exact;  // it only tells an idle trip from another
} wf_path_guard;

// A read that races if `event` does, or always if there is no event.
typedef struct wf_path_read {
  int event;
  wf_node_site site;
} wf_path_read;

// Only the first has outcomes. The last three are the prefixes of runs.
typedef enum wf_path_ending {
  WF_PATH_ENDS,
  WF_PATH_STALLS,   // some lane is idle, and there is nothing to learn from it
  WF_PATH_MAY_RACE, // the same, but it may show a race or a branch on undef
  WF_PATH_IS_CUT,   // some loop passes the bound on its trips
  WF_PATH_DEADLOCKS,
} wf_path_ending;

typedef struct wf_source_path {
  wf_arena *arena;
  wf_path_ending ending;
  WF_LIST(wf_source_event) events;
  wf_expressions expressions;
  WF_LIST(wf_path_guard) guards;
  WF_LIST(wf_path_read) reads;
  wf_barrier_steps barriers;
  bool has_availability;
  int *slots; // the expression that each ends as, or -1 for a cell with events
} wf_source_path;

#endif

// One way through every branch of a program, as events and symbolic values.
//
// A cell is one word of memory, named by its slot in the outcome. A cell that
// one thread has to itself, or that nobody writes, is worked out on the way and
// gives no events.
#ifndef WF_SOURCE_PATH_H
#define WF_SOURCE_PATH_H

#include "graph/outcome.h"

enum { WF_NO_SOURCE_EVENT = -1 };

typedef struct wf_expression {
  enum {
    WF_EXPRESSION_NUMBER,
    WF_EXPRESSION_UNDEF, // `number` if nothing had raced
    WF_EXPRESSION_READ,  // what the event `left` reads
    WF_EXPRESSION_RMW,   // of two earlier expressions
  } kind;
  uint32_t number;
  wf_rmw rmw;
  int left, right;
} wf_expression;

// An RMW is one event that reads and writes, and a DMA is two. A thread's
// events are consecutive and in program order, after all the initial writes.
typedef struct wf_source_event {
  int thread, cell;
  bool reads, writes, is_fence, is_dma, one_as;
  wf_ordering ordering;
  wf_scope scope;
  unsigned spaces; // an access's own, or those that a fence's tag names
  int barriers;    // how many its thread has passed
  int written;     // an expression
} wf_source_event;

// What must be true of two expressions for the path to be taken.
typedef struct wf_path_guard {
  int left, right;
  wf_test test;
  bool holds;
  bool is_branch; // otherwise a cmpxchg, which may go either way on undef
} wf_path_guard;

// A read that races if `event` does, or always if there is no event.
typedef struct wf_path_read {
  int event;
  wf_node_site site;
} wf_path_read;

typedef struct wf_source_path {
  wf_arena *arena;
  WF_LIST(wf_source_event) events;
  WF_LIST(wf_expression) expressions;
  WF_LIST(wf_path_guard) guards;
  WF_LIST(wf_path_read) reads;
  int barriers[WF_MAX_THREADS]; // that each thread passes in all
  int *slots; // the expression that each ends as, or -1 for a cell with events
} wf_source_path;

typedef struct wf_unroller wf_unroller;

wf_unroller *wf_new_unroller(wf_arena *arena, const wf_launch *launch);
// The next path, in `scratch`, or NULL after the last.
wf_source_path *wf_unroll_next_path(wf_unroller *unroller, wf_arena *scratch);

#endif

// The state in which a path is unrolled. unroller.c follows each lane's control
// flow, and path_memory.c its accesses.
#ifndef WF_SOURCE_WALKER_H
#define WF_SOURCE_WALKER_H

#include "graph/walk.h"
#include "source/path.h"
#include "source/survey.h"

// The way taken at each fork of the last path. They count up in binary.
typedef struct wf_forks {
  wf_arena *arena;
  WF_LIST(bool) ways;
  int passed; // by this path
} wf_forks;

// Two expressions: a cell or a register as it was, and as it is.
typedef struct wf_value_change {
  int before, after; // `before` is WF_UNKNOWN_VALUE after a blind write
} wf_value_change;

enum { WF_UNKNOWN_VALUE = -1 };

// A copy that a wait for a mark has yet to complete.
typedef struct wf_pending_copy {
  int first, end; // its events
  int marks;      // that came before it
} wf_pending_copy;

// What a lane last gave the bytes of a cell that a narrow store keeps.
typedef struct wf_kept_bytes {
  int cell, second_byte, upper_half; // a cell and two expressions
} wf_kept_bytes;

// Of one lane. The values of its walk are expressions.
typedef struct wf_path_walker {
  const wf_launch *launch;
  const wf_survey *survey;
  wf_forks *forks;
  wf_source_path *path;
  int thread, lane;
  wf_walk walk;
  bool swapped; // by the last cmpxchg
  bool stores_narrow;
  int marks;
  WF_LIST(wf_pending_copy) copies;
  WF_LIST(wf_kept_bytes) kept;
  // Only in a thread that spins:
  WF_LIST(wf_value_change) changes;
  int doubtful_accesses; // that may race
} wf_path_walker;

static inline int wf_path_operand(const wf_path_walker *w, const wf_node *node,
                                  int index) {
  return (int)wf_operand_value(&w->walk, node, index);
}

static inline int wf_path_number(const wf_path_walker *w, uint32_t number) {
  return wf_number_expression(w->path->arena, &w->path->expressions, number);
}

// In path_guard.c.
bool wf_take_fork(wf_forks *forks);
// Forks, unless the path so far already decides the guard's test.
bool wf_decide_guard(wf_path_walker *w, wf_path_guard guard);

// In path_memory.c. Returns what an access reads.
int wf_walk_access(wf_path_walker *w, const wf_node *node);
void wf_walk_fence(wf_path_walker *w, const wf_node *node);
void wf_walk_mark(wf_path_walker *w, const wf_node *node);

#endif

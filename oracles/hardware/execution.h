// Asking the solvers for an execution that answers a question.
#ifndef WF_HARDWARE_EXECUTION_H
#define WF_HARDWARE_EXECUTION_H

#include "hardware/axioms.h"

typedef struct wf_hardware_query {
  wf_solver *solver;
  wf_arena *scratch; // reset for each query
  // With both, Z3 decides and the native solver must agree.
  bool native, z3;
  wf_recheck *recheck; // needed with both

  double deadline; // on wf_wall_seconds
  int queries;
  const char *reason; // for WF_UNKNOWN
  bool own_bug;
} wf_hardware_query;

typedef struct wf_execution {
  wf_encoding encoding; // with the placement
  wf_order order;
} wf_execution;

// Tries the relaxed placement, and if that leaves a doubt, each in turn. Every
// execution that it gives has been checked against the clauses, and its values
// against the question, without a solver.
wf_answer wf_find_execution(wf_hardware_query *query, wf_arena *arena,
                            const wf_traced_launch *subject,
                            const wf_events *events,
                            const wf_questions *questions,
                            const wf_placements *placements,
                            wf_execution *execution);
// Rearranges an execution so that as little as possible is stale or late, which
// leaves what the goal depends on.
void wf_simplify_execution(wf_hardware_query *query, wf_execution *execution);

// Whether access `a` comes before `b` at the level where they meet.
bool wf_comes_first(const wf_execution *execution, int a, int b);
// The write that a live read returns, or -1 for the initial value. With a
// `read` of -1, the cell's last write.
int wf_write_seen(const wf_execution *execution, int cell, int read);
// What a live read returns, if an outcome is in question.
uint32_t wf_value_seen(const wf_launch *launch, const wf_execution *execution,
                       int read);

#endif

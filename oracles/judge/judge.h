// Judging the code of a closed program: the source model against the hardware
// model, and the wait checker.
#ifndef WF_JUDGE_JUDGE_H
#define WF_JUDGE_JUDGE_H

#include "graph/proposition.h"
#include "solver/solver.h"
#include "verdict/verdict.h"

typedef enum wf_depth {
  WF_DEPTH_SCREEN, // only whether it is sound
  WF_DEPTH_CAUSE,  // also each fault's kind, signature, place and repair
  WF_DEPTH_FULL,   // also witnesses and assumptions; Z3 decides
} wf_depth;

typedef struct wf_judge_options {
  // With the native solver, Z3 still decides at WF_DEPTH_FULL, and rechecks one
  // in `recheck_period` of the other verdicts (0: none), chosen by hash.
  wf_solver_kind solver;
  int recheck_period;
  wf_assumptions assumptions;
  double seconds;          // for one program; 0 is the default limit
  uint32_t dropped_axioms; // of hardware/axioms.h, to test the model
} wf_judge_options;

// Holds the solvers and caches of bounded size. It serves one thread.
typedef struct wf_judge wf_judge;

wf_judge *wf_new_judge(const wf_judge_options *options);
void wf_free_judge(wf_judge *judge);

// `threads` has the code of each thread. The first launch is the one in which
// the source promises most.
wf_verdict wf_judge_code(wf_judge *judge, wf_arena *arena, wf_launches launches,
                         const wf_target *target, const wf_code *threads,
                         wf_depth depth);

// The same at WF_DEPTH_FULL, but the outcomes that the code must not have are
// those of which `state` is true, whatever the source allows.
wf_verdict wf_judge_state(wf_judge *judge, wf_arena *arena,
                          wf_launches launches, const wf_target *target,
                          const wf_code *threads, const wf_proposition *state);

#endif

// The solvers: a native screen, and Z3, the oracle of record. Only this room
// calls Z3. A wf_solver serves one thread.
#ifndef WF_SOLVER_SOLVER_H
#define WF_SOLVER_SOLVER_H

#include "base/arena.h"

typedef enum wf_solver_kind { WF_SOLVER_NATIVE, WF_SOLVER_Z3 } wf_solver_kind;
typedef enum wf_answer {
  WF_UNSATISFIABLE,
  WF_SATISFIABLE,
  WF_UNKNOWN
} wf_answer;

typedef struct wf_solver wf_solver;

// `seconds` limits each query to Z3, which starts only when first needed.
wf_solver *wf_new_solver(double seconds);
void wf_free_solver(wf_solver *solver);

#endif

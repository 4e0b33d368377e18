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

// Z3 rechecks what the native solver has decided for as long as this lasts.
typedef struct wf_recheck {
  double seconds; // that are left
  bool skipped;   // something was left to the native solver alone
} wf_recheck;

typedef struct wf_solver wf_solver;

// Z3 starts only when it is first needed. If it fails, for want of memory or
// otherwise, the program ends as inconclusive, with the cause.
wf_solver *wf_new_solver(void);
// Why Z3 last answered WF_UNKNOWN: "Z3 passed the time limit".
const char *wf_why_unknown(const wf_solver *solver);
void wf_free_solver(wf_solver *solver);

#endif

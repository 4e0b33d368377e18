// Z3's context, for the files of this room.
#ifndef WF_SOLVER_Z3_CONTEXT_H
#define WF_SOLVER_Z3_CONTEXT_H

#include "solver/solver.h"
#include <z3.h>

// A context whose terms need no reference counts. It is replaced now and then
// to keep memory flat, so no term may be kept from one call to the next.
Z3_context wf_z3_begin(wf_solver *solver);
// A solver with a fixed seed. Z3_solver_dec_ref frees it.
Z3_solver wf_z3_new_solver(wf_solver *solver, bool difference_logic);
// It answers WF_UNKNOWN at the `deadline`, which is on wf_wall_seconds.
wf_answer wf_z3_check(wf_solver *solver, Z3_solver z3, double deadline);

#endif

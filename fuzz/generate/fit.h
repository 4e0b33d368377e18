// Whether a program is worth judging.
#ifndef WF_GENERATE_FIT_H
#define WF_GENERATE_FIT_H

#include "program/program.h"

// False only if no read of the location can be undefined, whatever the
// synchronization.
bool wf_may_race(const wf_program *program, int location);
// It is valid, the target runs it, it has few executions, it never branches on
// or indexes by a value that may be undefined, its spins only wait, and each
// workgroup's waves meet the same barriers whichever way they branch.
bool wf_is_fit(const wf_program *program, const wf_target *target);
// It is fit, and that release of LLVM, if it is not 0, can say it.
bool wf_suits(const wf_program *program, const wf_target *target,
              int llvm_major);

#endif

// The source model: what LLVM IR allows a program to do.
#ifndef WF_SOURCE_SOURCE_H
#define WF_SOURCE_SOURCE_H

#include "solver/solver.h"
#include "verdict/assumptions.h"
#include "verdict/outcome.h"

typedef struct wf_source_options {
  wf_solver *solver;
  wf_solver_kind kind; // the native one hands over to Z3 where it would blow up
  wf_assumptions assumptions;
} wf_source_options;

typedef struct wf_allowed {
  wf_outcomes outcomes; // distinct; over every value of the choices
  bool races;           // some execution has a read that is undefined
  // Some execution branches on undef or never leaves a barrier, so that its
  // choices allow anything: there is an outcome with all else undefined.
  bool undefined_control;
} wf_allowed;

// False, with the reason, when a bound or the time limit was passed.
bool wf_source_outcomes(wf_arena *arena, const wf_program *program,
                        const wf_layout *layout,
                        const wf_source_options *options, wf_allowed *allowed,
                        wf_error *reason);

// Whether the source promises that a read which keeps repeating `read` in
// thread `reader` comes to see `write` of thread `writer`: both are at least
// monotonic, on one location, and each one's scope holds the other's thread.
bool wf_source_promises_visibility(const wf_program *program, int writer,
                                   const wf_statement *write, int reader,
                                   const wf_statement *read);

#endif

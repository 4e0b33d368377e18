// Which programs a target can run.
#ifndef WF_PROGRAM_SUPPORT_H
#define WF_PROGRAM_SUPPORT_H

#include "program/program.h"

// False, with the reason, for DMA on gfx11, LDS under tgsplit and the like.
bool wf_target_runs(const wf_target *target, const wf_program *program,
                    wf_error *reason);
bool wf_target_runs_statement(const wf_target *target,
                              const wf_program *program,
                              const wf_statement *statement);
// Whether the target has the instructions for such a statement. A DMA's `space`
// is that of its source.
bool wf_target_has(const wf_target *target, wf_operation operation,
                   wf_pointer pointer, unsigned space);

#endif

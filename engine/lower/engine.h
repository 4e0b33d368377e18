// The engine: select, legalize, insert waits.
#ifndef WF_LOWER_ENGINE_H
#define WF_LOWER_ENGINE_H

#include "isa/assembly.h"
#include "program/program.h"
#include "rules/design.h"
#include "select/machine.h"

// A design made ready for one target. It lives in the arena.
typedef struct wf_engine wf_engine;

wf_engine *wf_new_engine(wf_arena *arena, const wf_design *design,
                         const wf_target *target);
// The target must run the program (program/support.h).
bool wf_engine_lower(wf_engine *engine, wf_arena *arena,
                     const wf_program *program, int thread, wf_code *code,
                     wf_error *error);
// Runs the legalizer and waitcnt insertion alone, in place. The instructions
// that were given stay, in their order, but for fences and soft waits.
void wf_engine_run_passes(wf_engine *engine, wf_arena *arena,
                          wf_machine_function *function);
// The state between the legalizer and waitcnt insertion.
bool wf_engine_print_pseudo(wf_engine *engine, wf_text *text,
                            const wf_program *program, wf_error *error);

#endif

// The engine: select, legalize, insert waits.
#ifndef WF_LOWER_ENGINE_H
#define WF_LOWER_ENGINE_H

#include "graph/open.h"
#include "isa/assembly.h"
#include "program/program.h"
#include "rules/design.h"
#include "select/machine.h"

// A design made ready for one target. It lives in the arena, and serves one
// thread at a time.
typedef struct wf_engine wf_engine;

wf_engine *wf_new_engine(wf_arena *arena, const wf_design *design,
                         const wf_target *target);
// The target must run the program (program/support.h). The code refers to the
// engine's opcodes and the program's names.
bool wf_engine_lower(wf_engine *engine, wf_arena *arena,
                     const wf_program *program, int thread, wf_code *code,
                     wf_error *error);
// Runs the legalizer and waitcnt insertion alone, in place. The instructions
// that were given stay, in their order, but for fences and waits.
void wf_engine_run_passes(wf_engine *engine, wf_arena *arena,
                          wf_machine_function *function);
// The first of the two alone.
void wf_engine_legalize(wf_engine *engine, wf_arena *arena,
                        wf_machine_function *function);
// Where a fence was, in code that has no instruction for it.
typedef struct wf_fence_place {
  int before, statement;
} wf_fence_place;

typedef struct wf_traced_kernel {
  wf_function function;
  wf_indexes statements; // of each instruction, or -1
  WF_LIST(wf_fence_place) fences;
} wf_traced_kernel;

// As wf_engine_lower, but with no call. `bare` code is only selected: it has no
// wait, cache action or cache bit, and each of its uniform loads is scalar.
bool wf_engine_trace(wf_engine *engine, wf_arena *arena,
                     const wf_program *program, int thread, bool bare,
                     wf_traced_kernel *kernel, wf_error *error);
// The state between the legalizer and waitcnt insertion.
bool wf_engine_print_pseudo(wf_engine *engine, wf_text *text,
                            const wf_program *program, wf_error *error);

// As wf_engine_lower, but each `softwait` statement is a hard wait.
bool wf_engine_lower_hardened(wf_engine *engine, wf_arena *arena,
                              const wf_program *program, int thread,
                              wf_code *code, wf_error *error);
// Of a program of one statement; see lower/likeness.h.
uint64_t wf_engine_likeness(wf_engine *engine, wf_arena *arena,
                            const wf_program *program);
// How often the rule with this number (wf_design_rule) has applied so far.
uint64_t wf_engine_rule_uses(const wf_engine *engine, int number);

#endif

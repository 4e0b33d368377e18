// Writing functions of MIR that start at the legalizer. Their instructions are
// llc's own, from any MIR that it has printed, with other registers.
#ifndef WF_KERNELS_MACHINE_H
#define WF_KERNELS_MACHINE_H

#include "base/random.h"
#include "kernels/kernel.h"

// Adds the instructions that make sense anywhere, one of each kind.
void wf_harvest_instructions(wf_arena *arena, const char *mir,
                             wf_strings *instructions);
// What tells the instruction from others: its opcode and its memory operands.
const char *wf_instruction_kind(wf_arena *arena, const char *instruction);
const char *wf_write_machine_function(wf_arena *arena, wf_random *random,
                                      const wf_target *target,
                                      const wf_strings *instructions);
// Each instruction a few times, with no branch.
const char *wf_write_machine_sampler(wf_arena *arena, wf_random *random,
                                     const wf_strings *instructions);

#endif

// How waits are written and encoded.
#ifndef WF_ISA_WAIT_H
#define WF_ISA_WAIT_H

#include "base/text.h"
#include "isa/instruction.h"

// Asks for `count` of `counter`, unless that is the all-ones `limit`.
void wf_add_to_wait(wf_wait *wait, wf_counter counter, int count, int limit);
// What the instruction called `name` waits for, given its immediate.
wf_wait wf_decode_wait(wf_family family, const char *name, unsigned immediate);
// The all-ones value of a field of s_waitcnt, which gfx12 still accepts.
int wf_waitcnt_limit(wf_family family, wf_counter counter);
void wf_print_wait_operands(wf_text *text, const wf_instruction *instruction);

#endif

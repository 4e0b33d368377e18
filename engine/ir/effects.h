// What one instruction of the IR does to memory. Private to this room.
#ifndef WF_IR_EFFECTS_H
#define WF_IR_EFFECTS_H

#include "ir/reading.h"

// `start` has its label and lines.
void wf_read_ir_effects(wf_ir_reading *r, LLVMValueRef instruction,
                        wf_effect start);
// Whether it must stay even if its result is not used.
bool wf_ir_has_side_effect(const wf_ir_reading *r, LLVMValueRef instruction);

#endif

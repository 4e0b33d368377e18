// What is known of integers, and of pointers' distances from their bases.
// Private to this room.
#ifndef WF_IR_OFFSETS_H
#define WF_IR_OFFSETS_H

#include "ir/reading.h"

// Instructions are to be given in reverse postorder, so that none is looked at
// before its operands. `block` is the number of its block.
void wf_note_ir_number(wf_ir_reading *r, LLVMValueRef instruction, int block);
wf_offset wf_ir_offset(wf_ir_reading *r, LLVMValueRef value);
wf_offset wf_add_offsets(wf_offset a, wf_offset b);
// One of which nothing is known.
wf_offset wf_unknown_offset(LLVMValueRef identity);
// The pointer that this value passes on with no change of address, or NULL.
LLVMValueRef wf_ir_same_pointer(const wf_ir_reading *r, LLVMValueRef value);

#endif

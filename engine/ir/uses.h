// What a function does with a value. Private to this room.
#ifndef WF_IR_USES_H
#define WF_IR_USES_H

#include "ir/reading.h"

// Whether the instruction's own block stores its result, returns it, or
// branches on it, in a way that no optimization can remove.
bool wf_ir_result_shows(const wf_ir_reading *r, LLVMValueRef instruction);
// Whether any function of the module can ask for a lane's rank in its wave.
bool wf_ir_counts_lanes(const wf_ir_reading *r);

#endif

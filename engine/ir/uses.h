// What a function does with a value. Private to this room.
#ifndef WF_IR_USES_H
#define WF_IR_USES_H

#include "ir/reading.h"

// How much of a value a side effect takes. That may be none if the value is put
// in one part of another, and then a part is taken out.
typedef enum wf_ir_need {
  WF_IR_NEEDS_PERHAPS = 1,
  WF_IR_NEEDS_PART,
  WF_IR_NEEDS_WHOLE
} wf_ir_need;

// Adds to `needed` an instruction with a side effect, and all that it uses.
void wf_ir_note_needed(wf_ir_reading *r, LLVMValueRef instruction);
// Whether the instruction's own block stores its result, returns it, or
// branches on it, in a way that no optimization can remove.
bool wf_ir_result_shows(const wf_ir_reading *r, LLVMValueRef instruction);
// Whether any function of the module can ask for a lane's rank in its wave.
bool wf_ir_counts_lanes(const wf_ir_reading *r);

#endif

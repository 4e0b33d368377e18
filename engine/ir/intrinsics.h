// The effects of calls to intrinsics. Private to this room.
#ifndef WF_IR_INTRINSICS_H
#define WF_IR_INTRINSICS_H

#include "ir/reading.h"

// `touches_memory` is what its attributes say.
void wf_read_intrinsic(wf_ir_reading *r, LLVMValueRef call, bool touches_memory,
                       wf_effect start);

#endif

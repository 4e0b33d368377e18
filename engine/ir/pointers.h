// Where a pointer leads. Private to this room.
#ifndef WF_IR_POINTERS_H
#define WF_IR_POINTERS_H

#include "ir/reading.h"

typedef struct wf_ir_pointer {
  unsigned spaces; // 0 for private memory, and for GDS
  bool read_only;  // nobody writes there while the kernel runs
  bool undefined;
  wf_pointee *pointee; // with the instruction's alias metadata, and no size
} wf_ir_pointer;

wf_ir_pointer wf_follow_ir_pointer(wf_ir_reading *r, LLVMValueRef instruction,
                                   LLVMValueRef pointer);

#endif

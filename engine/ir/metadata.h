// The metadata that bears on order and aliasing. Private to this room.
#ifndef WF_IR_METADATA_H
#define WF_IR_METADATA_H

#include "ir/reading.h"

// NULL if the instruction has none of that name.
LLVMValueRef wf_ir_metadata(const wf_ir_reading *r, LLVMValueRef instruction,
                            const char *name);
// The spaces that a fence's tags name, or 0.
unsigned wf_ir_fence_tags(const wf_ir_reading *r, LLVMValueRef fence);
// Whether it has the tag "amdgcn-av" "none".
bool wf_ir_lacks_availability(const wf_ir_reading *r, LLVMValueRef instruction);
// The scope that an argument such as !{!"agent"} names.
wf_scope wf_ir_named_scope(const wf_ir_reading *r, LLVMValueRef argument);
void wf_read_alias_metadata(const wf_ir_reading *r, LLVMValueRef instruction,
                            wf_pointee *pointee);
// Sets the effect's source file and line. Of code that was inlined, they are
// the innermost that are in its caller's file.
void wf_read_source_line(const wf_ir_reading *r, LLVMValueRef location,
                         wf_effect *effect);

#endif

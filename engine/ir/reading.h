// What the parts of the IR reader share. Private to this room.
#ifndef WF_IR_READING_H
#define WF_IR_READING_H

#include "base/map.h"
#include "base/text.h"
#include "graph/open.h"
#include "ir/api.h"

#include <string.h>

// The address spaces of AMDGPUUsage.
enum {
  WF_IR_FLAT,
  WF_IR_GLOBAL,
  WF_IR_REGION,
  WF_IR_LOCAL,
  WF_IR_CONSTANT,
  WF_IR_PRIVATE,
  WF_IR_CONSTANT_32,
  WF_IR_BUFFER
};

typedef WF_LIST(LLVMValueRef) wf_ir_values;

typedef struct wf_ir_reading {
  const wf_llvm *llvm;
  wf_arena *arena;   // of the result
  wf_arena *scratch; // of the function that is being read, as are the maps
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  wf_map stand_ins; // the names that are given to unnamed functions
  LLVMValueRef function;
  wf_open_function *out;
  wf_map block_numbers; // of reachable blocks, in reverse postorder
  bool has_loop;
  wf_map needed;  // the wf_ir_need of what some side effect depends on
  wf_map numbers; // what is known of integers and pointers
  int inputs;     // how many unknown numbers have been given samples
} wf_ir_reading;

// The keys of the maps are LLVM's references.
static inline void *wf_ir_find(const wf_map *map, const void *reference) {
  return wf_map_find(map, (const void *)&reference, sizeof reference);
}

#define WF_IR_ENTRY(r, map, reference, type)                                   \
  WF_MAP_GET((r)->scratch, &(r)->map, &(uintptr_t){(uintptr_t)(reference)},    \
             sizeof(uintptr_t), type)

static inline const char *wf_ir_name(const wf_ir_reading *r,
                                     LLVMValueRef value) {
  size_t length;
  const char *name = r->llvm->GetValueName2(value, &length);
  const char *const *stand_in =
      length ? NULL : wf_ir_find(&r->stand_ins, value);
  return stand_in ? *stand_in : length ? name : "";
}

// False unless it is an integer constant of up to 64 bits.
static inline bool wf_ir_constant(const wf_ir_reading *r, LLVMValueRef value,
                                  int64_t *number) {
  if (!value || r->llvm->GetValueKind(value) != LLVMConstantIntValueKind ||
      r->llvm->GetTypeKind(r->llvm->TypeOf(value)) != LLVMIntegerTypeKind ||
      r->llvm->GetIntTypeWidth(r->llvm->TypeOf(value)) > 64)
    return false;
  *number = r->llvm->ConstIntGetSExtValue(value);
  return true;
}

// Of an instruction or a constant expression; otherwise 0.
static inline LLVMOpcode wf_ir_opcode(const wf_ir_reading *r,
                                      LLVMValueRef value) {
  return r->llvm->GetValueKind(value) == LLVMConstantExprValueKind
             ? r->llvm->GetConstOpcode(value)
             : r->llvm->GetInstructionOpcode(value);
}

static inline bool wf_ir_is_pointer(const wf_ir_reading *r,
                                    LLVMValueRef value) {
  return r->llvm->GetTypeKind(r->llvm->TypeOf(value)) == LLVMPointerTypeKind;
}

static inline bool wf_ir_is_undefined(const wf_ir_reading *r,
                                      LLVMValueRef value) {
  LLVMValueKind kind = r->llvm->GetValueKind(value);
  return kind == LLVMUndefValueValueKind || kind == LLVMPoisonValueValueKind;
}

static inline unsigned wf_ir_attribute_kind(const wf_ir_reading *r,
                                            const char *name) {
  return r->llvm->GetEnumAttributeKindForName(name, strlen(name));
}

// The name of the function that a call names, or NULL.
static inline const char *wf_ir_callee(const wf_ir_reading *r,
                                       LLVMValueRef call) {
  LLVMValueRef callee = r->llvm->GetCalledValue(call);
  return r->llvm->GetValueKind(callee) == LLVMFunctionValueKind
             ? wf_ir_name(r, callee)
             : NULL;
}

#endif

// A pointer is followed back through elements, casts, selects and phis.
#include "ir/pointers.h"

#include "ir/metadata.h"
#include "ir/offsets.h"

// AMDGPUUsage, "Address Spaces".
enum { MOST_JOINS = 32, LONGEST_CHAIN = 256 };

typedef struct search {
  wf_ir_reading *r;
  wf_ir_pointer found;
  LLVMValueRef joins[MOST_JOINS];
  int join_count;
  bool lost;
} search;

static unsigned space_of(const wf_ir_reading *r, LLVMValueRef pointer) {
  return r->llvm->GetPointerAddressSpace(r->llvm->TypeOf(pointer));
}

static bool has_attribute(const wf_ir_reading *r, LLVMValueRef argument,
                          const char *name) {
  unsigned index = 0;
  while (r->llvm->GetParam(r->function, index++) != argument)
    ;
  return r->llvm->GetEnumAttributeAtIndex(r->function, index,
                                          wf_ir_attribute_kind(r, name));
}

static void add_base(search *s, wf_base base) {
  wf_pointee *pointee = s->found.pointee;
  for (int i = 0; i < pointee->base_count; i++)
    if (pointee->bases[i].identity == base.identity)
      return;
  if (pointee->base_count == WF_MOST_BASES)
    s->lost = true;
  else
    pointee->bases[pointee->base_count++] = base;
}

// Addresses that are made from integers share one base.
static void reach_base(search *s, LLVMValueRef value, unsigned space) {
  const wf_ir_reading *r = s->r;
  LLVMValueKind kind = r->llvm->GetValueKind(value);
  wf_base base = {WF_BASE_LOADED, (uintptr_t)value};
  bool read_only = space == WF_IR_CONSTANT || space == WF_IR_CONSTANT_32;
  if (kind == LLVMGlobalVariableValueKind) {
    base.kind = WF_BASE_VARIABLE;
    read_only |= r->llvm->IsGlobalConstant(value) != 0;
  } else if (kind == LLVMArgumentValueKind) {
    bool restricted = has_attribute(r, value, "noalias");
    base.kind = restricted ? WF_BASE_RESTRICTED : WF_BASE_ARGUMENT;
    read_only |= restricted && has_attribute(r, value, "readonly");
    space = space == WF_IR_FLAT && r->out->is_kernel ? WF_IR_GLOBAL : space;
  } else if (kind == LLVMConstantPointerNullValueKind ||
             wf_ir_opcode(r, value) == LLVMIntToPtr) {
    base.identity = 0;
  } else if (wf_ir_opcode(r, value) == LLVMAlloca) {
    space = WF_IR_PRIVATE;
  }
  s->found.undefined |= wf_ir_is_undefined(r, value);
  s->found.read_only &= read_only;
  s->found.spaces |= space == WF_IR_FLAT    ? WF_GLOBAL | WF_LOCAL
                     : space == WF_IR_LOCAL ? WF_LOCAL
                     : space == WF_IR_PRIVATE || space == WF_IR_REGION
                         ? 0
                         : WF_GLOBAL;
  add_base(s, base);
}

static bool is_new_join(search *s, LLVMValueRef join) {
  for (int i = 0; i < s->join_count; i++)
    if (s->joins[i] == join)
      return false;
  s->joins[s->join_count++] = join;
  return true;
}

// `space` is the first on the way that is not flat.
static void follow(search *s, LLVMValueRef value, unsigned space) {
  const wf_llvm *llvm = s->r->llvm;
  for (int steps = 0; steps < LONGEST_CHAIN; steps++) {
    space = space == WF_IR_FLAT ? space_of(s->r, value) : space;
    LLVMValueRef from = wf_ir_opcode(s->r, value) == LLVMGetElementPtr
                            ? llvm->GetOperand(value, 0)
                            : wf_ir_same_pointer(s->r, value);
    if (!from || !wf_ir_is_pointer(s->r, from))
      break;
    value = from;
  }
  LLVMOpcode opcode = wf_ir_opcode(s->r, value);
  bool joins = opcode == LLVMPHI || opcode == LLVMSelect;
  if (!joins || s->join_count == MOST_JOINS) {
    s->lost |= joins || opcode == LLVMGetElementPtr;
    reach_base(s, value, space);
  } else if (is_new_join(s, value)) {
    for (int i = opcode == LLVMSelect; i < llvm->GetNumOperands(value); i++)
      follow(s, llvm->GetOperand(value, (unsigned)i), space);
  }
}

wf_ir_pointer wf_follow_ir_pointer(wf_ir_reading *r, LLVMValueRef instruction,
                                   LLVMValueRef pointer) {
  search s = {
      .r = r,
      .found = {.read_only = true, .pointee = WF_NEW(r->arena, wf_pointee, 1)}};
  wf_pointee *pointee = s.found.pointee;
  wf_read_alias_metadata(r, instruction, pointee);
  pointee->offset = wf_ir_offset(r, pointer);
  if (!wf_ir_is_pointer(r, pointer)) // a descriptor
    return (wf_ir_pointer){.spaces = WF_GLOBAL, .pointee = pointee};
  follow(&s, pointer, WF_IR_FLAT);
  if (s.lost || s.found.undefined)
    pointee->base_count = 0;
  return s.found;
}

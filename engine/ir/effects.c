// Accesses to private memory, and loads of memory that never changes, have no
// effect that another thread could see.
#include "ir/effects.h"

#include "base/text.h"
#include "ir/intrinsics.h"
#include "ir/metadata.h"
#include "ir/pointers.h"
#include "ir/uses.h"

static wf_ordering ordering_of(LLVMAtomicOrdering ordering) {
  static const wf_ordering orderings[] = {
      [LLVMAtomicOrderingUnordered] = WF_UNORDERED,
      [LLVMAtomicOrderingMonotonic] = WF_MONOTONIC,
      [LLVMAtomicOrderingAcquire] = WF_ACQUIRE,
      [LLVMAtomicOrderingRelease] = WF_RELEASE,
      [LLVMAtomicOrderingAcquireRelease] = WF_ACQ_REL,
      [LLVMAtomicOrderingSequentiallyConsistent] = WF_SEQ_CST};
  return orderings[ordering];
}

// The API cannot name a scope, so each name is looked up in turn.
static void read_scope(const wf_ir_reading *r, LLVMValueRef instruction,
                       wf_effect *effect) {
  unsigned id = r->llvm->GetAtomicSyncScopeID(instruction);
  effect->scope = WF_SYSTEM;
  for (int i = 0; i < 2 * WF_SCOPE_COUNT; i++) {
    wf_scope scope = (wf_scope)(i / 2);
    const char *name = scope == WF_SYSTEM
                           ? (i % 2 ? "one-as" : "")
                           : wf_format(r->scratch, "%s%s", wf_scope_name(scope),
                                       i % 2 ? "-one-as" : "");
    if (r->llvm->GetSyncScopeID(r->context, name, strlen(name)) == id) {
      effect->scope = scope;
      effect->one_as = i % 2;
    }
  }
}

static bool is_idempotent(const wf_ir_reading *r, LLVMValueRef update) {
  LLVMAtomicRMWBinOp function = r->llvm->GetAtomicRMWBinOp(update);
  int64_t operand;
  if (!wf_ir_constant(r, r->llvm->GetOperand(update, 1), &operand))
    return false;
  if (function == LLVMAtomicRMWBinOpAnd || function == LLVMAtomicRMWBinOpUMin)
    return operand == -1;
  return operand == 0 && (function == LLVMAtomicRMWBinOpAdd ||
                          function == LLVMAtomicRMWBinOpSub ||
                          function == LLVMAtomicRMWBinOpOr ||
                          function == LLVMAtomicRMWBinOpXor ||
                          function == LLVMAtomicRMWBinOpUMax);
}

static void read_orderings(const wf_ir_reading *r, LLVMValueRef instruction,
                           wf_effect *effect) {
  const wf_llvm *llvm = r->llvm;
  if (llvm->GetInstructionOpcode(instruction) == LLVMAtomicCmpXchg) {
    effect->ordering =
        ordering_of(llvm->GetCmpXchgSuccessOrdering(instruction));
    effect->failure_ordering =
        ordering_of(llvm->GetCmpXchgFailureOrdering(instruction));
  } else {
    effect->ordering = ordering_of(llvm->GetOrdering(instruction));
  }
  if (effect->ordering == WF_PLAIN)
    return;
  read_scope(r, instruction, effect);
  effect->av_none = wf_ir_lacks_availability(r, instruction);
}

// Its value is undefined where the target or the calling convention lacks it.
static bool is_special_register(const wf_ir_reading *r, LLVMValueRef value) {
  const char *name = r->llvm->GetValueKind(value) == LLVMInstructionValueKind &&
                             r->llvm->GetInstructionOpcode(value) == LLVMCall
                         ? wf_ir_callee(r, value)
                         : NULL;
  return name && wf_starts_with(name, "llvm.amdgcn.") &&
         !r->llvm->GetNumArgOperands(value);
}

static void read_access(wf_ir_reading *r, LLVMValueRef instruction,
                        LLVMOpcode opcode, wf_effect effect) {
  const wf_llvm *llvm = r->llvm;
  bool loads = opcode == LLVMLoad, stores = opcode == LLVMStore;
  LLVMValueRef data =
      loads ? instruction : llvm->GetOperand(instruction, !stores);
  wf_ir_pointer pointer = wf_follow_ir_pointer(
      r, instruction, llvm->GetOperand(instruction, stores));
  bool is_constant =
      pointer.read_only ||
      (loads && (wf_ir_metadata(r, instruction, "invariant.load") ||
                 wf_ir_metadata(r, instruction, "amdgpu.noclobber")));
  r->out->reads_constants |= is_constant && pointer.spaces & WF_GLOBAL;
  if (!pointer.spaces || is_constant)
    return;
  effect.kind = loads    ? WF_EFFECT_LOAD
                : stores ? WF_EFFECT_STORE
                         : WF_EFFECT_UPDATE;
  effect.spaces = pointer.spaces;
  effect.pointee = pointer.pointee;
  effect.is_volatile = llvm->GetVolatile(instruction);
  effect.idempotent = opcode == LLVMAtomicRMW && is_idempotent(r, instruction);
  effect.result_shows = !loads && !stores && wf_ir_result_shows(r, instruction);
  effect.lanes_are_alike =
      !loads && !stores && effect.is_volatile && !wf_ir_counts_lanes(r);
  read_orderings(r, instruction, &effect);
  pointer.pointee->bytes =
      (int)llvm->StoreSizeOfType(r->layout, llvm->TypeOf(data));
  const wf_ir_need *need = wf_ir_find(&r->needed, instruction);
  effect.may_be_unused = loads && need && *need == WF_IR_NEEDS_PERHAPS;
  effect.optional =
      pointer.undefined || !pointer.pointee->bytes ||
      (effect.ordering < WF_MONOTONIC &&
       (loads ? !effect.is_volatile && !need
              : wf_ir_is_undefined(r, data) ||
                    (effect.is_volatile && is_special_register(r, data))));
  if (pointer.pointee->bytes)
    wf_append_effect(r->arena, r->out, effect);
}

// The attribute has two bits for each kind of memory: to read, and to write.
enum { INACCESSIBLE = 3 << 2, WRITES = 0xaaaa, ANYTHING = 0xffff };

static unsigned memory_of_call(const wf_ir_reading *r, LLVMValueRef call) {
  const wf_llvm *llvm = r->llvm;
  const LLVMAttributeIndex whole =
      (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
  unsigned kind = wf_ir_attribute_kind(r, "memory");
  LLVMAttributeRef attribute =
      llvm->GetCallSiteEnumAttribute(call, whole, kind);
  if (!attribute && wf_ir_callee(r, call))
    attribute =
        llvm->GetEnumAttributeAtIndex(llvm->GetCalledValue(call), whole, kind);
  return attribute ? (unsigned)llvm->GetEnumAttributeValue(attribute)
                   : ANYTHING;
}

static void read_call(wf_ir_reading *r, LLVMValueRef call, wf_effect effect) {
  const char *name = wf_ir_callee(r, call);
  bool touches = memory_of_call(r, call) & ~(unsigned)INACCESSIBLE;
  effect.optional = !wf_ir_find(&r->needed, call);
  if (name && wf_starts_with(name, "llvm.")) {
    wf_read_intrinsic(r, call, touches, effect);
  } else if (touches && r->llvm->GetValueKind(r->llvm->GetCalledValue(call)) !=
                            LLVMInlineAsmValueKind) {
    effect.kind = WF_EFFECT_CALL;
    effect.name = name ? wf_format(r->arena, "%s", name) : NULL;
    wf_append_effect(r->arena, r->out, effect);
  }
}

void wf_read_ir_effects(wf_ir_reading *r, LLVMValueRef instruction,
                        wf_effect start) {
  LLVMOpcode opcode = r->llvm->GetInstructionOpcode(instruction);
  start.spaces = WF_GLOBAL | WF_LOCAL;
  if (opcode == LLVMLoad || opcode == LLVMStore || opcode == LLVMAtomicRMW ||
      opcode == LLVMAtomicCmpXchg) {
    read_access(r, instruction, opcode, start);
  } else if (opcode == LLVMCall || opcode == LLVMInvoke) {
    read_call(r, instruction, start);
  } else if (opcode == LLVMFence) {
    unsigned tags = wf_ir_fence_tags(r, instruction);
    start.kind = WF_EFFECT_FENCE;
    start.spaces = tags ? tags : start.spaces;
    read_orderings(r, instruction, &start);
    wf_append_effect(r->arena, r->out, start);
  } else if (opcode == LLVMRet && !r->out->is_kernel) {
    start.kind = WF_EFFECT_RETURN;
    wf_append_effect(r->arena, r->out, start);
  }
}

bool wf_ir_has_side_effect(const wf_ir_reading *r, LLVMValueRef instruction) {
  const wf_llvm *llvm = r->llvm;
  LLVMOpcode opcode = llvm->GetInstructionOpcode(instruction);
  if (opcode == LLVMLoad)
    return llvm->GetVolatile(instruction) ||
           llvm->GetOrdering(instruction) > LLVMAtomicOrderingUnordered;
  if (opcode == LLVMCall)
    return memory_of_call(r, instruction) & WRITES;
  return opcode == LLVMStore || opcode == LLVMAtomicRMW ||
         opcode == LLVMAtomicCmpXchg || !llvm->GetNextInstruction(instruction);
}

// Follows a value through instructions, and knows which may lose it.
#include "ir/uses.h"

enum { DEPTH_LIMIT = 8 };
enum { REACH = 200 }; // instructions, in which a store may be made dead

static LLVMValueRef without_zero_index(const wf_llvm *llvm,
                                       LLVMValueRef pointer) {
  bool is_zero = llvm->GetInstructionOpcode(pointer) == LLVMGetElementPtr;
  for (int i = 1; is_zero && i < llvm->GetNumOperands(pointer); i++)
    is_zero = llvm->IsNull(llvm->GetOperand(pointer, (unsigned)i));
  return is_zero ? llvm->GetOperand(pointer, 0) : pointer;
}

static bool is_same_address(const wf_llvm *llvm, LLVMValueRef a,
                            LLVMValueRef b) {
  a = without_zero_index(llvm, a);
  b = without_zero_index(llvm, b);
  bool same = llvm->GetInstructionOpcode(a) == LLVMGetElementPtr &&
              llvm->GetInstructionOpcode(b) == LLVMGetElementPtr &&
              llvm->GetNumOperands(a) == llvm->GetNumOperands(b);
  for (int i = 0; same && i < llvm->GetNumOperands(a); i++)
    same = llvm->GetOperand(a, (unsigned)i) == llvm->GetOperand(b, (unsigned)i);
  return same || a == b;
}

static bool is_overwritten(const wf_llvm *llvm, LLVMValueRef store) {
  LLVMValueRef pointer = llvm->GetOperand(store, 1), later = store;
  for (int left = REACH; left-- && !llvm->GetVolatile(store);) {
    later = llvm->GetNextInstruction(later);
    if (!later)
      break;
    if (llvm->GetInstructionOpcode(later) == LLVMStore &&
        is_same_address(llvm, pointer, llvm->GetOperand(later, 1)))
      return true;
  }
  return false;
}

static bool is_lasting_store(const wf_ir_reading *r, LLVMValueRef instruction) {
  const wf_llvm *llvm = r->llvm;
  if (llvm->GetInstructionOpcode(instruction) != LLVMStore)
    return false;
  LLVMValueRef pointer = llvm->GetOperand(instruction, 1);
  unsigned space = llvm->GetPointerAddressSpace(llvm->TypeOf(pointer));
  return !wf_ir_is_undefined(r, pointer) &&
         !wf_ir_is_undefined(r, llvm->GetOperand(instruction, 0)) &&
         (space == WF_IR_GLOBAL || space == WF_IR_LOCAL ||
          space == WF_IR_BUFFER);
}

static bool stores_or_is(const wf_ir_reading *r, LLVMBasicBlockRef block,
                         LLVMBasicBlockRef own) {
  const wf_llvm *llvm = r->llvm;
  bool stores = false;
  for (LLVMValueRef each = llvm->GetFirstInstruction(block); each;
       each = llvm->GetNextInstruction(each))
    stores |= is_lasting_store(r, each);
  return stores || block == own;
}

// Just one side goes round again, or stores.
static bool decides_something(const wf_ir_reading *r, LLVMValueRef branch) {
  const wf_llvm *llvm = r->llvm;
  LLVMBasicBlockRef own = llvm->GetInstructionParent(branch);
  LLVMBasicBlockRef sides[] = {llvm->GetSuccessor(branch, 0),
                               llvm->GetSuccessor(branch, 1)};
  for (int i = 0; i < WF_COUNT(sides); i++)
    if (llvm->GetInstructionOpcode(llvm->GetBasicBlockTerminator(sides[i])) ==
        LLVMUnreachable)
      return false;
  return (sides[0] == own) != (sides[1] == own) ||
         stores_or_is(r, sides[0], own) != stores_or_is(r, sides[1], own);
}

// A caller that is in the module may ignore what is returned.
static bool shows(const wf_ir_reading *r, LLVMValueRef value, int depth) {
  const wf_llvm *llvm = r->llvm;
  for (LLVMUseRef use = llvm->GetFirstUse(value); use && depth < DEPTH_LIMIT;
       use = llvm->GetNextUse(use)) {
    LLVMValueRef user = llvm->GetUser(use);
    LLVMOpcode opcode = llvm->GetInstructionOpcode(user);
    if (llvm->GetInstructionParent(user) != llvm->GetInstructionParent(value))
      continue;
    bool keeps = opcode == LLVMExtractValue || opcode == LLVMZExt ||
                 opcode == LLVMSExt || opcode == LLVMBitCast;
    if (keeps               ? shows(r, user, depth + 1)
        : opcode == LLVMRet ? !llvm->GetFirstUse(r->function)
        : opcode == LLVMBr
            ? decides_something(r, user)
            : is_lasting_store(r, user) && !is_overwritten(llvm, user))
      return true;
  }
  return false;
}

bool wf_ir_result_shows(const wf_ir_reading *r, LLVMValueRef instruction) {
  return shows(r, instruction, 0);
}

static wf_ir_need need_of_operands(const wf_llvm *llvm, LLVMValueRef value,
                                   wf_ir_need need) {
  LLVMOpcode opcode = llvm->GetInstructionOpcode(value);
  bool masks = opcode == LLVMAnd || opcode == LLVMMul;
  bool both = masks || opcode == LLVMOr || opcode == LLVMShl ||
              opcode == LLVMLShr || opcode == LLVMAShr ||
              opcode == LLVMShuffleVector;
  bool places = both || opcode == LLVMInsertElement ||
                opcode == LLVMInsertValue || opcode == LLVMZExt;
  bool selects = both || opcode == LLVMExtractElement ||
                 opcode == LLVMExtractValue || opcode == LLVMTrunc;
  if (masks && (llvm->IsNull(llvm->GetOperand(value, 0)) ||
                llvm->IsNull(llvm->GetOperand(value, 1))))
    return WF_IR_NEEDS_PERHAPS;
  if (opcode == LLVMLoad && need == WF_IR_NEEDS_PART)
    return WF_IR_NEEDS_WHOLE;
  if (need == WF_IR_NEEDS_WHOLE)
    return selects ? WF_IR_NEEDS_PART : need;
  return places ? WF_IR_NEEDS_PERHAPS : need;
}

void wf_ir_note_needed(wf_ir_reading *r, LLVMValueRef instruction) {
  typedef struct use {
    LLVMValueRef value;
    wf_ir_need need;
  } use;
  const wf_llvm *llvm = r->llvm;
  WF_LIST(use) work = {0};
  *WF_PUSH(r->scratch, &work) = (use){instruction, WF_IR_NEEDS_WHOLE};
  while (work.count) {
    use next = work.items[--work.count];
    wf_ir_need *known = llvm->GetInstructionOpcode(next.value)
                            ? WF_IR_ENTRY(r, needed, next.value, wf_ir_need)
                            : NULL;
    if (!known || *known >= next.need)
      continue;
    *known = next.need;
    wf_ir_need need = need_of_operands(llvm, next.value, next.need);
    for (int i = 0; i < llvm->GetNumOperands(next.value); i++)
      *WF_PUSH(r->scratch, &work) =
          (use){llvm->GetOperand(next.value, (unsigned)i), need};
  }
}

bool wf_ir_counts_lanes(const wf_ir_reading *r) {
  return r->llvm->GetNamedFunction(r->llvm->GetGlobalParent(r->function),
                                   "llvm.amdgcn.mbcnt.lo");
}

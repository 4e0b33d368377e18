// Optimized IR has few such branches. A test of llc may have many, and its
// first passes then fold them, which can take an access out of a loop or out of
// the function.
#include "ir/branches.h"

#include <xxhash.h>

enum { MOST_VALUES = 64 };

static bool is_arithmetic(const wf_ir_reading *r, LLVMValueRef value) {
  LLVMOpcode opcode = r->llvm->GetInstructionOpcode(value);
  return opcode && opcode != LLVMPHI && opcode != LLVMLoad &&
         opcode != LLVMCall && opcode != LLVMAlloca &&
         opcode != LLVMAtomicRMW && opcode != LLVMAtomicCmpXchg;
}

static bool is_among(const wf_ir_values *values, LLVMValueRef value) {
  for (int i = 0; i < values->count; i++)
    if (values->items[i] == value)
      return true;
  return false;
}

// False once phis have led to two other values.
static bool find_only_source(const wf_ir_reading *r, LLVMValueRef value,
                             wf_ir_values *phis, LLVMValueRef *only) {
  if (r->llvm->GetInstructionOpcode(value) != LLVMPHI) {
    *only = *only ? *only : value;
    return *only == value;
  }
  if (is_among(phis, value))
    return true;
  *WF_PUSH(r->scratch, phis) = value;
  bool one = phis->count <= MOST_VALUES;
  for (int i = 0; one && i < r->llvm->GetNumOperands(value); i++)
    one = find_only_source(r, r->llvm->GetOperand(value, (unsigned)i), phis,
                           only);
  return one;
}

// Sums the hashes of the values that it is computed from, each once.
static void find_inputs(const wf_ir_reading *r, LLVMValueRef value,
                        wf_ir_values *seen, uint64_t *hash) {
  LLVMValueRef only = NULL;
  if (find_only_source(r, value, &(wf_ir_values){0}, &only) && only)
    value = only;
  if (is_among(seen, value) || r->llvm->IsConstant(value))
    return;
  *WF_PUSH(r->scratch, seen) = value;
  if (seen->count > MOST_VALUES || !is_arithmetic(r, value)) {
    *hash += XXH3_64bits(&(uintptr_t){(uintptr_t)value}, sizeof(uintptr_t));
    return;
  }
  for (int i = 0; i < r->llvm->GetNumOperands(value); i++)
    find_inputs(r, r->llvm->GetOperand(value, (unsigned)i), seen, hash);
}

bool wf_ir_branch_is_foregone(const wf_ir_reading *r, LLVMBasicBlockRef block,
                              wf_map *tested) {
  const wf_llvm *llvm = r->llvm;
  LLVMValueRef branch = llvm->GetBasicBlockTerminator(block);
  if (!branch || llvm->GetNumSuccessors(branch) < 2)
    return false;
  uint64_t inputs = 0;
  find_inputs(r, llvm->GetOperand(branch, 0), &(wf_ir_values){0}, &inputs);
  return !inputs ||
         (*WF_MAP_GET(r->scratch, tested, &inputs, sizeof inputs, int))++;
}

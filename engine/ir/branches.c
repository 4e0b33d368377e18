// Optimized IR has few such branches. A test of llc may have many, and its
// first passes then fold them, which can take an access out of a loop or out of
// the function.
#include "ir/branches.h"

#include <xxhash.h>

enum { DEPTH = 8 };

static bool is_arithmetic(const wf_ir_reading *r, LLVMValueRef value) {
  LLVMOpcode opcode = r->llvm->GetInstructionOpcode(value);
  return opcode && opcode != LLVMPHI && opcode != LLVMLoad &&
         opcode != LLVMCall && opcode != LLVMAlloca &&
         opcode != LLVMAtomicRMW && opcode != LLVMAtomicCmpXchg;
}

static bool is_constant(const wf_ir_reading *r, LLVMValueRef value, int depth) {
  if (!is_arithmetic(r, value))
    return r->llvm->IsConstant(value);
  for (int i = 0; depth && i < r->llvm->GetNumOperands(value); i++)
    if (!is_constant(r, r->llvm->GetOperand(value, (unsigned)i), depth - 1))
      return false;
  return depth > 0;
}

// The same for two copies of one expression.
static uint64_t hash_of(const wf_ir_reading *r, LLVMValueRef value, int depth) {
  if (!depth || !is_arithmetic(r, value))
    return (uintptr_t)value;
  uint64_t hash = r->llvm->GetInstructionOpcode(value);
  for (int i = 0; i < r->llvm->GetNumOperands(value); i++) {
    uint64_t part =
        hash_of(r, r->llvm->GetOperand(value, (unsigned)i), depth - 1);
    hash = XXH3_64bits_withSeed(&part, sizeof part, hash);
  }
  return hash;
}

bool wf_ir_branch_is_foregone(const wf_ir_reading *r, LLVMBasicBlockRef block,
                              wf_map *tested) {
  const wf_llvm *llvm = r->llvm;
  LLVMValueRef branch = llvm->GetBasicBlockTerminator(block);
  if (!branch || llvm->GetNumSuccessors(branch) < 2)
    return false;
  LLVMValueRef test = llvm->GetOperand(branch, 0);
  if (is_constant(r, test, DEPTH))
    return true;
  // One bound on a number may imply another.
  if (llvm->GetInstructionOpcode(test) == LLVMICmp &&
      llvm->IsConstant(llvm->GetOperand(test, 1)))
    test = llvm->GetOperand(test, 0);
  uint64_t key = hash_of(r, test, DEPTH);
  return (*WF_MAP_GET(r->scratch, tested, &key, sizeof key, int))++;
}

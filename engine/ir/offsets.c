// The variable part of a sum is the sum of a hash of each term, so equal sums
// get equal names however they are written. Overflow is not considered.
#include "ir/offsets.h"

#include "base/text.h"

#include <xxhash.h>

enum { ALL_SAMPLES = (1 << WF_OFFSET_SAMPLES) - 1, LARGEST_WORKGROUP = 1024 };

// Bounds and samples beyond this are given up, so that none overflows.
static const int64_t farthest = INT64_C(1) << 30;

static bool is_near(int64_t number) {
  return number > -farthest && number < farthest;
}

static wf_offset checked(wf_offset offset) {
  offset.bounded &= is_near(offset.low) && is_near(offset.high);
  if (!offset.bounded)
    offset.low = offset.high = 0;
  for (int i = 0; i < WF_OFFSET_SAMPLES; i++)
    if (!is_near(offset.samples[i])) {
      offset.sampled &= ~(1U << i);
      offset.samples[i] = 0;
    }
  return offset;
}

static wf_offset constant(int64_t number) {
  wf_offset offset = {.constant = number,
                      .bounded = true,
                      .low = number,
                      .high = number,
                      .sampled = ALL_SAMPLES};
  for (int i = 0; i < WF_OFFSET_SAMPLES; i++)
    offset.samples[i] = number;
  return checked(offset);
}

wf_offset wf_unknown_offset(LLVMValueRef identity) {
  return (wf_offset){.variable = XXH3_64bits(&(uintptr_t){(uintptr_t)identity},
                                             sizeof(uintptr_t)),
                     .drifts = true};
}

// A number that the caller or memory gives. Its samples are all 0, all 1, and
// twice a mixture.
static wf_offset input(wf_ir_reading *r, LLVMValueRef value, bool drifts) {
  wf_offset offset = wf_unknown_offset(value);
  int number = r->inputs++;
  offset.drifts = drifts;
  offset.sampled = ALL_SAMPLES;
  offset.samples[1] = 1;
  offset.samples[2] = number % 2;
  offset.samples[3] = 1 - number % 2;
  return offset;
}

static wf_offset bounded(wf_offset offset, int64_t low, int64_t high) {
  offset.bounded = true;
  offset.low = low;
  offset.high = high;
  return checked(offset);
}

wf_offset wf_add_offsets(wf_offset a, wf_offset b) {
  a.variable += b.variable;
  a.constant = (int64_t)((uint64_t)a.constant + (uint64_t)b.constant);
  a.bounded &= b.bounded;
  a.low += b.low;
  a.high += b.high;
  a.sampled &= b.sampled;
  a.drifts |= b.drifts;
  for (int i = 0; i < WF_OFFSET_SAMPLES; i++)
    a.samples[i] += b.samples[i];
  return checked(a);
}

static wf_offset scaled(wf_offset a, int64_t factor) {
  a.variable *= (uint64_t)factor;
  a.constant = (int64_t)((uint64_t)a.constant * (uint64_t)factor);
  if (!is_near(factor))
    return (wf_offset){a.variable, a.constant, .drifts = a.drifts};
  int64_t ends[] = {a.low * factor, a.high * factor};
  a.low = ends[factor < 0];
  a.high = ends[factor >= 0];
  for (int i = 0; i < WF_OFFSET_SAMPLES; i++)
    a.samples[i] *= factor;
  return checked(a);
}

// False where the result is not worked out.
static bool compute(LLVMOpcode opcode, int64_t a, int64_t b, int64_t *result) {
  bool natural = a >= 0 && b > 0;
  if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
    *result = opcode == LLVMAnd ? a & b : opcode == LLVMOr ? a | b : a ^ b;
  else if (opcode == LLVMMul)
    *result = a * b;
  else if ((opcode == LLVMLShr || opcode == LLVMAShr) && a >= 0 && b >= 0 &&
           b < 32)
    *result = a >> b;
  else if ((opcode == LLVMUDiv || opcode == LLVMSDiv) && natural)
    *result = a / b;
  else if ((opcode == LLVMURem || opcode == LLVMSRem) && natural)
    *result = a % b;
  else
    return false;
  return true;
}

static wf_offset combined(LLVMValueRef value, LLVMOpcode opcode, wf_offset a,
                          wf_offset b) {
  wf_offset result = wf_unknown_offset(value);
  result.drifts = a.drifts || b.drifts;
  for (int i = 0; i < WF_OFFSET_SAMPLES; i++)
    if ((a.sampled & b.sampled) >> i & 1 &&
        compute(opcode, a.samples[i], b.samples[i], &result.samples[i]))
      result.sampled |= 1U << i;
  bool a_natural = a.bounded && a.low >= 0, b_natural = b.bounded && b.low >= 0;
  int64_t high;
  if ((opcode == LLVMAnd || opcode == LLVMURem) && b_natural)
    return bounded(result, 0, b.high);
  if ((opcode == LLVMOr || opcode == LLVMXor) && a_natural && b_natural)
    return bounded(result, 0, a.high + b.high);
  if ((opcode == LLVMLShr || opcode == LLVMUDiv) && a_natural && b_natural &&
      compute(opcode, a.high, b.low, &high))
    return bounded(result, 0, high);
  return checked(result);
}

static wf_offset of_arithmetic(wf_ir_reading *r, LLVMValueRef value,
                               LLVMOpcode opcode) {
  wf_offset a = wf_ir_offset(r, r->llvm->GetOperand(value, 0));
  wf_offset b = wf_ir_offset(r, r->llvm->GetOperand(value, 1));
  if (opcode == LLVMAdd || (opcode == LLVMOr && r->llvm->GetIsDisjoint(value)))
    return wf_add_offsets(a, b);
  if (opcode == LLVMSub)
    return wf_add_offsets(a, scaled(b, -1));
  if (opcode == LLVMMul && (!a.variable || !b.variable))
    return a.variable ? scaled(a, b.constant) : scaled(b, a.constant);
  if (opcode == LLVMShl && !b.variable && b.constant >= 0 && b.constant < 63)
    return scaled(a, INT64_C(1) << b.constant);
  return combined(value, opcode, a, b);
}

static wf_offset of_element(wf_ir_reading *r, LLVMValueRef value) {
  const wf_llvm *llvm = r->llvm;
  wf_offset offset = wf_ir_offset(r, llvm->GetOperand(value, 0));
  LLVMTypeRef type = llvm->GetGEPSourceElementType(value);
  for (int i = 1; i < llvm->GetNumOperands(value); i++) {
    wf_offset index = wf_ir_offset(r, llvm->GetOperand(value, (unsigned)i));
    if (i > 1 && llvm->GetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = (unsigned)index.constant;
      offset = wf_add_offsets(offset, constant((int64_t)llvm->OffsetOfElement(
                                          r->layout, type, field)));
      type = llvm->StructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? llvm->GetElementType(type) : type;
    if (!llvm->TypeIsSized(type) ||
        llvm->GetTypeKind(type) == LLVMScalableVectorTypeKind)
      return wf_unknown_offset(value);
    offset = wf_add_offsets(
        offset, scaled(index, (int64_t)llvm->ABISizeOfType(r->layout, type)));
  }
  return offset;
}

// A loop's phi is sampled as it comes in.
static wf_offset of_phi(wf_ir_reading *r, LLVMValueRef phi, int block) {
  wf_offset offset = wf_unknown_offset(phi), first = {0};
  int entries = 0;
  for (unsigned i = 0; i < r->llvm->CountIncoming(phi); i++) {
    const int *from =
        wf_ir_find(&r->block_numbers, r->llvm->GetIncomingBlock(phi, i));
    if (from && *from < block && !entries++)
      first = wf_ir_offset(r, r->llvm->GetIncomingValue(phi, i));
  }
  offset.drifts = r->has_loop;
  offset.sampled = entries == 1 ? first.sampled : 0;
  memcpy(offset.samples, first.samples, sizeof offset.samples);
  return offset;
}

static wf_offset of_call(wf_ir_reading *r, LLVMValueRef call) {
  const char *name = wf_ir_callee(r, call);
  if (!name || !wf_starts_with(name, "llvm."))
    return input(r, call, r->has_loop);
  // Only the first sample has the wave's first lane for its own.
  if (wf_starts_with(name, "llvm.amdgcn.readfirstlane")) {
    wf_offset offset = wf_ir_offset(r, r->llvm->GetOperand(call, 0));
    offset.variable = wf_unknown_offset(call).variable;
    offset.constant = 0;
    offset.sampled &= 1;
    return offset;
  }
  bool lane = wf_starts_with(name, "llvm.amdgcn.workitem.id");
  if (!lane && !wf_starts_with(name, "llvm.amdgcn.workgroup.id"))
    return wf_unknown_offset(call);
  LLVMValueRef callee = r->llvm->GetCalledValue(call);
  wf_offset *id = wf_ir_find(&r->numbers, callee);
  if (!id)
    *(id = WF_IR_ENTRY(r, numbers, callee, wf_offset)) =
        input(r, callee, false);
  int lanes = r->out->most_lanes ? r->out->most_lanes : LARGEST_WORKGROUP;
  return lane ? bounded(*id, 0, lanes - 1) : *id;
}

LLVMValueRef wf_ir_same_pointer(const wf_ir_reading *r, LLVMValueRef value) {
  LLVMOpcode opcode = wf_ir_opcode(r, value);
  const char *name = opcode == LLVMCall ? wf_ir_callee(r, value) : NULL;
  bool same = opcode == LLVMAddrSpaceCast || opcode == LLVMBitCast ||
              opcode == LLVMFreeze ||
              (name && (wf_starts_with(name, "llvm.amdgcn.make.buffer.rsrc") ||
                        wf_starts_with(name, "llvm.amdgcn.addrspacecast.")));
  return same && wf_ir_is_pointer(r, value) ? r->llvm->GetOperand(value, 0)
                                            : NULL;
}

static wf_offset work_out(wf_ir_reading *r, LLVMValueRef value, int block) {
  LLVMOpcode opcode = wf_ir_opcode(r, value);
  int64_t number;
  if (wf_ir_constant(r, value, &number))
    return constant(number);
  if (wf_ir_same_pointer(r, value) || opcode == LLVMZExt ||
      opcode == LLVMSExt || opcode == LLVMTrunc || opcode == LLVMIntToPtr ||
      opcode == LLVMFreeze)
    return wf_ir_offset(r, r->llvm->GetOperand(value, 0));
  if (opcode == LLVMGetElementPtr)
    return of_element(r, value);
  if (opcode == LLVMPHI)
    return of_phi(r, value, block);
  if (opcode == LLVMSelect || wf_ir_is_undefined(r, value))
    return wf_unknown_offset(value);
  if (wf_ir_is_pointer(r, value)) { // It is a base.
    wf_offset start = constant(0);
    start.drifts = opcode && r->has_loop;
    return start;
  }
  if (opcode >= LLVMAdd && opcode <= LLVMXor)
    return of_arithmetic(r, value, opcode);
  if (opcode == LLVMCall)
    return of_call(r, value);
  if (opcode == LLVMLoad ||
      r->llvm->GetValueKind(value) == LLVMArgumentValueKind)
    return input(r, value, opcode && r->has_loop);
  return wf_unknown_offset(value);
}

static bool is_followed(const wf_ir_reading *r, LLVMValueRef value) {
  LLVMTypeKind kind = r->llvm->GetTypeKind(r->llvm->TypeOf(value));
  return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind;
}

void wf_note_ir_number(wf_ir_reading *r, LLVMValueRef instruction, int block) {
  if (!is_followed(r, instruction))
    return;
  wf_offset offset = work_out(r, instruction, block);
  *WF_IR_ENTRY(r, numbers, instruction, wf_offset) = offset;
}

wf_offset wf_ir_offset(wf_ir_reading *r, LLVMValueRef value) {
  const wf_offset *known = wf_ir_find(&r->numbers, value);
  if (known)
    return *known;
  if (!is_followed(r, value) || r->llvm->GetInstructionOpcode(value))
    return wf_unknown_offset(value);
  wf_offset offset = work_out(r, value, 0);
  *WF_IR_ENTRY(r, numbers, value, wf_offset) = offset;
  return offset;
}

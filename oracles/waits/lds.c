// The LDS bytes that DMAs and LDS instructions reach, and whether they meet.
#include "waits/lds.h"

#include "opcodes/classes.h"

#include <assert.h>

// No LDS is this large, so nearer addresses cannot have wrapped around.
enum { FARTHEST = 1 << 24 };

typedef struct finder {
  const wf_function *function;
  wf_lds_reach *reaches;
} finder;

// AMDGPUUsage, llvm.amdgcn.load.to.lds: lane N writes at M0 + offset + 4 N, or
// at 16 N for the wide sizes. An asynchronous load gives each lane's address in
// a VGPR.
static wf_lds_reach dma_reach(const finder *with,
                              const wf_instruction *instruction,
                              const wf_values *values) {
  int bytes = instruction->opcode->bytes;
  if (wf_has_trait(instruction, WF_CLASS_LDS_ADDRESS_FIRST)) {
    if (!bytes || !instruction->operand_count)
      return (wf_lds_reach){0};
    wf_wait_value address = wf_value_of(values, instruction->operands);
    return (wf_lds_reach){
        {wf_add_to_value(address, instruction->offset)}, 1, bytes, true};
  }
  int64_t lanes = with->function->wave32 ? 32 : 64;
  return (wf_lds_reach){
      {wf_add_to_value(values->scalar[WF_SGPR_M0], instruction->offset)},
      1,
      lanes * (bytes > 4 ? 16 : 4),
      bytes == 4 || bytes == 16};
}

static wf_lds_reach access_reach(const wf_instruction *instruction,
                                 const wf_values *values) {
  int index = wf_returns_value(instruction);
  int bytes = instruction->opcode->bytes;
  if (index >= instruction->operand_count || !bytes)
    return (wf_lds_reach){0};
  wf_wait_value address = wf_value_of(values, &instruction->operands[index]);
  if (!wf_has_trait(instruction, WF_CLASS_TWO_ADDRESSES))
    return (wf_lds_reach){
        {wf_add_to_value(address, instruction->offset)}, 1, bytes, true};
  int64_t unit =
      wf_has_trait(instruction, WF_CLASS_STRIDE_64) ? 64 * bytes : bytes;
  return (wf_lds_reach){{wf_add_to_value(address, instruction->offset * unit),
                         wf_add_to_value(address, instruction->offset1 * unit)},
                        2,
                        bytes,
                        true};
}

static void record(void *context, int at, const wf_values *before) {
  const finder *with = context;
  const wf_instruction *instruction = &with->function->instructions.items[at];
  if (wf_has_trait(instruction, WF_CLASS_LDS_ADDRESS_HIDDEN))
    return;
  if (instruction->opcode->unit == WF_UNIT_DS)
    with->reaches[at] = access_reach(instruction, before);
  else if (wf_is_lds_dma(instruction))
    with->reaches[at] = dma_reach(with, instruction, before);
}

const wf_lds_reach *wf_find_lds_reaches(wf_arena *arena,
                                        const wf_target *target,
                                        const wf_function *function,
                                        const wf_wait_flow *flow) {
  finder with = {function,
                 WF_NEW(arena, wf_lds_reach, function->instructions.count)};
  wf_visit_values(arena, target, function, flow, record, &with);
  return with.reaches;
}

static wf_overlap compare(const wf_lds_reach *dma, wf_wait_value address,
                          int64_t size) {
  wf_wait_value start = dma->addresses[0];
  if (!start.known || !address.known || start.base != address.base ||
      start.high >= FARTHEST || address.high >= FARTHEST)
    return WF_OVERLAP_POSSIBLE;
  if (address.high + size <= start.low || start.high + dma->size <= address.low)
    return WF_OVERLAP_NEVER;
  // One wave surely writes from start.low. Does it surely touch those bytes?
  int64_t end = start.low + (dma->dense ? dma->size : 1);
  bool all_inside = address.low >= start.low && address.high < end;
  bool first_inside = address.reaches_low && address.low + size > start.low &&
                      address.low < end;
  return start.reaches_low && (all_inside || first_inside)
             ? WF_OVERLAP_CERTAIN
             : WF_OVERLAP_POSSIBLE;
}

wf_overlap wf_lds_overlap(const wf_lds_reach *dma, const wf_lds_reach *access) {
  if (!dma->count || !access->count)
    return WF_OVERLAP_POSSIBLE;
  assert(dma->count == 1 && access->count <= WF_COUNT(access->addresses));
  assert(dma->size > 0 && access->size > 0);
  wf_overlap worst = WF_OVERLAP_NEVER;
  for (int i = 0; i < access->count; i++) {
    wf_overlap overlap = compare(dma, access->addresses[i], access->size);
    worst = overlap > worst ? overlap : worst;
  }
  return worst;
}

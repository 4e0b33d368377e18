// The state of a wave at the entry of a function (AMDGPUUsage, "Initial Kernel
// Execution State").
#include "waits/entry.h"

#include "opcodes/classes.h"
#include "opcodes/families.h"
#include "opcodes/registers.h"

// From gfx12, bits 25 to 29 of ttmp8 number the waves (llvm.amdgcn.wave.id).
enum {
  LARGEST_WORKGROUP = 1024,
  WAVE_ID_REGISTER = WF_SGPR_TTMP + 8,
  WAVE_ID_SHIFT = 25
};

bool wf_starts_wave(const wf_function *function, const wf_wait_flow *flow) {
  bool leaves = false;
  for (int b = 0; b < flow->blocks.count && !function->is_kernel; b++)
    leaves |= flow->blocks.items[b].how == WF_BLOCK_LEAVES;
  return function->is_kernel || (leaves && !flow->callable);
}

// With no descriptor, only a mask of two words shows wave64.
int wf_lane_count_of(const wf_target *target, const wf_function *function) {
  if (!wf_family_has(target->family, WF_HAS_WAVE32))
    return 64;
  if (function->is_kernel)
    return function->wave32 ? 32 : 64;
  const wf_instruction *code = function->instructions.items;
  for (int at = 0; at < function->instructions.count; at++)
    for (int i = 0; i < code[at].operand_count; i++) {
      const wf_operand *operand = &code[at].operands[i];
      if (operand->kind == WF_OPERAND_SGPR && operand->width == 2 &&
          (operand->number == WF_SGPR_EXEC || operand->number == WF_SGPR_VCC ||
           wf_class_of(code[at].opcode)->meaning.shape == WF_SHAPE_SAVE_EXEC))
        return 64;
    }
  return 32;
}

// 0 unless the metadata fixes it.
static int workitem_count(const wf_function *function) {
  int64_t count = 1;
  for (int i = 0; i < WF_COUNT(function->workgroup_size); i++) {
    int size = function->workgroup_size[i];
    count *= size > 0 && size <= LARGEST_WORKGROUP ? size : 0;
  }
  return count <= LARGEST_WORKGROUP ? (int)count : 0;
}

wf_wave_count wf_count_waves(const wf_function *function, int lane_count) {
  int fixed = workitem_count(function), limit = function->workgroup_limit;
  int most = fixed                                    ? fixed
             : limit > 0 && limit < LARGEST_WORKGROUP ? limit
                                                      : LARGEST_WORKGROUP;
  int waves = (most + lane_count - 1) / lane_count;
  return (wf_wave_count){fixed ? waves : 1, waves,
                         fixed || most < LARGEST_WORKGROUP};
}

// With no descriptor, v0 is taken for the work-item only if it is masked first.
static bool masks_v0(const wf_function *function) {
  const wf_instruction *code = function->instructions.items;
  for (int at = 0; at < function->instructions.count; at++)
    for (int i = code[at].operand_count - 1; i >= 0; i--)
      if (code[at].operands[i].kind == WF_OPERAND_VGPR &&
          !code[at].operands[i].number)
        return wf_class_of(code[at].opcode)->meaning.first == WF_ALU_AND;
  return false;
}

// Y and Z are packed above X, where they do not have registers of their own.
static wf_number workitem_ids(wf_numbers *numbers, const wf_target *target,
                              const wf_function *function, int wave) {
  bool fixed = workitem_count(function);
  bool packs = wf_wave_facts_of(target->family)->packs_workitem_ids &&
               function->has_workitem_y;
  if (wave < 0 || (function->has_workitem_y && !fixed))
    return packs ? WF_ANY_NUMBER
                 : wf_number_between(0, LARGEST_WORKGROUP - 1, (wf_word){0});
  uint32_t width =
      fixed ? (uint32_t)function->workgroup_size[0] : LARGEST_WORKGROUP;
  uint32_t height = fixed ? (uint32_t)function->workgroup_size[1] : 1;
  uint32_t ids[WF_WAVE_LANES];
  for (int lane = 0; lane < numbers->lane_count; lane++) {
    uint32_t id = (uint32_t)(wave * numbers->lane_count + lane);
    ids[lane] =
        id % width |
        (packs ? id / width % height << 10 | id / width / height << 20 : 0);
  }
  return wf_number_of_lanes(numbers, 0, ids);
}

// Every lane is taken to be active, unless the workgroup's size says otherwise.
static uint64_t active_lanes(const wf_function *function, int lane_count,
                             int wave) {
  int left = workitem_count(function) - wave * lane_count;
  return wf_low_bits((unsigned)(wave >= 0 && left > 0 && left < lane_count
                                    ? left
                                    : lane_count));
}

wf_number wf_entry_number(wf_numbers *numbers, const wf_target *target,
                          const wf_function *function, const wf_wait_flow *flow,
                          int wave, int number) {
  if ((number | 1) == WF_SGPR_EXEC + 1)
    return wf_constant_number(
        (uint32_t)(active_lanes(function, numbers->lane_count, wave) >>
                   32 * (number & 1)));
  if (number == WF_FILE_VGPR && wf_starts_wave(function, flow) &&
      (function->is_kernel || masks_v0(function)))
    return workitem_ids(numbers, target, function, wave);
  if (number >= WF_FILE_VGPR)
    return WF_ANY_NUMBER;
  bool numbers_waves = number == WAVE_ID_REGISTER &&
                       wf_wave_facts_of(target->family)->split_counters;
  wf_word bits = {0};
  if (numbers_waves && wave >= 0)
    bits = (wf_word){.bits = (uint64_t)wave << WAVE_ID_SHIFT,
                     .known = UINT64_C(31) << WAVE_ID_SHIFT};
  return wf_leaf_number(
      numbers,
      (wf_number_origin){-1, number, false, numbers_waves || flow->callable},
      wf_number_between(0, number == WF_SGPR_SCC ? 1 : UINT32_MAX, bits));
}

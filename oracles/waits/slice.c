// Goes backwards from branches and LDS accesses, to a fixed point.
#include "waits/slice.h"

#include "opcodes/classes.h"
#include "opcodes/meaning.h"
#include "waits/entry.h"

#include <string.h>

enum { FOR_TEST = 1, FOR_ADDRESS = 2 };

// What each slot is needed for.
typedef struct demand {
  uint64_t words[2][WF_SLOT_COUNT / 64];
} demand;

enum { ACTIVE_WORD = WF_ACTIVE_SLOTS / 64, VGPR_WORDS = WF_VGPR_SLOTS / 64 };

static unsigned need_of(const demand *needs, int slot) {
  return (unsigned)((needs->words[0][slot / 64] >> slot % 64 & 1) |
                    (needs->words[1][slot / 64] >> slot % 64 & 1) << 1);
}

static void set_need(demand *needs, int slot, unsigned need) {
  for (int i = 0; i < 2; i++) {
    needs->words[i][slot / 64] &= ~(UINT64_C(1) << slot % 64);
    needs->words[i][slot / 64] |= (uint64_t)(need >> i & 1) << slot % 64;
  }
}

static void add_need(demand *needs, int first, int count, unsigned need) {
  for (int slot = first;
       first >= 0 && slot < first + count && slot < WF_ALL_LANES_SLOTS; slot++)
    set_need(needs, slot, need_of(needs, slot) | need);
}

static bool add_demand(demand *into, const demand *from) {
  uint64_t added = 0;
  for (int i = 0; i < 2; i++)
    for (int w = 0; w < WF_COUNT(into->words[i]); w++) {
      added |= from->words[i][w] & ~into->words[i][w];
      into->words[i][w] |= from->words[i][w];
    }
  return added;
}

int wf_slot_of(const wf_slice *slice, int at, const wf_instruction *half,
               int index) {
  const wf_operand *operand = &half->operands[index];
  if (operand->kind == WF_OPERAND_SGPR)
    return operand->number == WF_SGPR_NULL ? -1 : (int)operand->number;
  if (operand->kind != WF_OPERAND_VGPR)
    return -1;
  int slot =
      wf_operand_halves(half, index, slice->instructions[at].banks).first / 2;
  return slot + operand->width <= WF_ALL_LANES_SLOTS ? slot : -1;
}

static bool is_exec(const wf_operand *operand) {
  return operand->kind == WF_OPERAND_SGPR && operand->number == WF_SGPR_EXEC;
}

bool wf_only_narrows(const wf_instruction *instruction) {
  wf_meaning meaning = wf_meaning_of(instruction->opcode);
  if (wf_has_trait(instruction, WF_CLASS_COMPARES_TO_EXEC))
    return true;
  if (meaning.shape == WF_SHAPE_SAVE_EXEC)
    return meaning.first == WF_ALU_AND;
  const wf_operand *operands = instruction->operands;
  return meaning.shape == WF_SHAPE_COMPUTE && instruction->operand_count == 3 &&
         (meaning.first == WF_ALU_AND
              ? is_exec(&operands[1]) || is_exec(&operands[2])
              : meaning.first == WF_ALU_AND_NOT && is_exec(&operands[1]));
}

// The slots of a touch. The implied VCC is as wide as the wave.
static wf_halves slots_of(const wf_slice *slice, wf_touch touch) {
  wf_halves whole = wf_widen_halves(touch.halves);
  wf_halves slots = {whole.first / 2, whole.end / 2};
  if (slots.first == WF_SGPR_VCC && touch.reads && slice->lane_count > 32)
    slots.end = WF_SGPR_VCC + 2;
  if (slots.end > WF_ALL_LANES_SLOTS)
    slots.end = WF_ALL_LANES_SLOTS;
  return slots;
}

// What its results are needed for. It ends those needs, but for the lanes that
// it may skip.
static unsigned meet_results(wf_slice *slice, const wf_instruction *instruction,
                             const wf_touch *touches, int count,
                             demand *needs) {
  unsigned need = 0;
  for (const wf_touch *touch = touches; touch < touches + count; touch++) {
    wf_halves slots = slots_of(slice, *touch);
    for (int slot = slots.first; touch->writes && slot < slots.end; slot++) {
      need |= need_of(needs, slot);
      if (slot >= WF_ACTIVE_SLOTS)
        need |= need_of(needs, slot + WF_VGPR_SLOTS);
      set_need(needs, slot, 0);
      if ((slot | 1) != WF_SGPR_EXEC + 1)
        continue;
      need |= FOR_TEST;
      slice->writes_exec = true;
      for (int i = 0; i < 2 * VGPR_WORDS && !wf_only_narrows(instruction); i++)
        needs->words[i % 2][ACTIVE_WORD + VGPR_WORDS + i / 2] |=
            needs->words[i % 2][ACTIVE_WORD + i / 2];
    }
    if (touch->writes && slots.first == WF_SGPR_VCC)
      need |= need_of(needs, WF_SGPR_VCC + 1);
  }
  return need;
}

static void need_address(const wf_slice *slice, int at, demand *needs) {
  const wf_instruction *instruction = &slice->function->instructions.items[at];
  wf_traffic traffic = wf_traffic_of(instruction);
  int index = wf_lds_address_operand(instruction);
  add_need(needs, WF_SGPR_EXEC, 2, FOR_TEST);
  if (traffic == WF_TRAFFIC_DMA_LOAD || traffic == WF_TRAFFIC_DMA_STORE) {
    add_need(needs, WF_SGPR_M0, 1, FOR_ADDRESS);
  } else if (index >= 0) {
    add_need(needs, wf_slot_of(slice, at, instruction, index), 1, FOR_ADDRESS);
  } else if (traffic == WF_TRAFFIC_TENSOR && instruction->operand_count >= 2) {
    // The words of its descriptor that say where, and how much.
    int shape = wf_slot_of(slice, at, instruction, 1);
    add_need(needs, wf_slot_of(slice, at, instruction, 0), 2, FOR_ADDRESS);
    add_need(needs, shape, 1, FOR_ADDRESS);
    add_need(needs, shape < 0 ? -1 : shape + 3, 2, FOR_ADDRESS);
  }
}

static void step_back(wf_slice *slice, int at, demand *needs) {
  const wf_instruction *instruction = &slice->function->instructions.items[at];
  wf_sliced_instruction *sliced = &slice->instructions[at];
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = wf_touches_of(slice->device, instruction, sliced->banks, touches);
  unsigned need = meet_results(slice, instruction, touches, count, needs);
  sliced->matters |= need || sliced->indexes_result ||
                     wf_has_trait(instruction, WF_CLASS_INDEXES_RESULT);
  if (wf_class_of(instruction->opcode)->control == WF_CONTROL_BRANCH)
    need = FOR_TEST;
  if (sliced->touches_lds)
    need_address(slice, at, needs);
  if (!need)
    return;
  add_need(needs, WF_SGPR_EXEC, 2, FOR_TEST);
  if (instruction->opcode->unit >= WF_UNIT_SMEM ||
      (!instruction->dual &&
       wf_meaning_of(instruction->opcode).shape == WF_SHAPE_UNKNOWN &&
       !wf_has_trait(instruction, WF_CLASS_SWAPS | WF_CLASS_SHIFTS_AND_ADDS)))
    return;
  for (const wf_touch *touch = touches; touch < touches + count; touch++) {
    wf_halves slots = slots_of(slice, *touch);
    if (touch->reads && slots.first != WF_SGPR_EXEC)
      add_need(needs, slots.first, slots.end - slots.first, need);
  }
  // v_readlane names a lane, which need not be active.
  int read = wf_meaning_of(instruction->opcode).shape == WF_SHAPE_READ_LANE &&
                     instruction->operand_count == 3
                 ? wf_slot_of(slice, at, instruction, 1)
                 : -1;
  if (read >= WF_ACTIVE_SLOTS)
    set_need(needs, read + WF_VGPR_SLOTS,
             need_of(needs, read + WF_VGPR_SLOTS) | need);
}

static bool indexes(const wf_instruction *instruction, const char *field,
                    int bits) {
  const wf_operand *mode =
      &instruction->operands[instruction->operand_count - 1];
  return mode->kind == WF_OPERAND_NUMBER
             ? mode->number & bits
             : !mode->text || strcasestr(mode->text, field);
}

// Compilers turn indexing on and off with no branch between.
static void describe_instructions(wf_slice *slice, const uint8_t *banks,
                                  bool with_addresses) {
  wf_sliced_instruction current = {0};
  for (int b = 0; b < slice->flow->blocks.count; b++) {
    const wf_block *block = &slice->flow->blocks.items[b];
    current.banks = banks[b];
    for (int at = block->first; at < block->end; at++) {
      const wf_instruction *instruction =
          &slice->function->instructions.items[at];
      bool is_vector = instruction->opcode->unit == WF_UNIT_VALU;
      slice->instructions[at] = (wf_sliced_instruction){
          .banks = current.banks,
          .touches_lds = with_addresses && wf_lds_use_of(instruction),
          .is_barrier = with_addresses &&
                        wf_barrier_of(instruction) == WF_WORKGROUP_BARRIER_ID,
          .indexes_sources = is_vector && current.indexes_sources,
          .indexes_result = is_vector && current.indexes_result};
      if (!wf_has_trait(instruction, WF_CLASS_RENUMBERS_VGPRS))
        continue;
      bool has_mode = instruction->operand_count;
      if (wf_has_trait(instruction, WF_CLASS_SETS_BANKS)) {
        current.banks =
            has_mode ? (uint8_t)instruction->operands->number : current.banks;
      } else if (!wf_ends_with(instruction->opcode->name, "_idx")) {
        current.indexes_sources = has_mode && indexes(instruction, "SRC", 7);
        current.indexes_result = has_mode && indexes(instruction, "DST", 8);
      }
    }
  }
}

// Every block of a cycle lies between the two ends of some backward branch.
static void find_loops(wf_slice *slice) {
  int top = slice->flow->blocks.count;
  for (int b = top - 1; b >= 0; b--) {
    int taken = slice->flow->blocks.items[b].taken;
    if (taken >= 0 && taken <= b) {
      slice->blocks[taken].heads_loop = true;
      top = taken < top ? taken : top;
    }
    slice->blocks[b].in_loop = top <= b;
  }
}

// One pass from the last block to the first. True if another is needed.
static bool pass_backwards(wf_slice *slice, demand *entries, int *changed,
                           int *visited, int *clock) {
  bool again = false;
  for (int b = slice->flow->blocks.count - 1; b >= 0; b--) {
    const wf_block *block = &slice->flow->blocks.items[b];
    const int successors[] = {block->next, block->taken};
    bool stale = !visited[b];
    demand needs = {0};
    for (int i = 0; i < WF_COUNT(successors); i++)
      if (successors[i] >= 0) {
        stale |= changed[successors[i]] >= visited[b];
        add_demand(&needs, &entries[successors[i]]);
      }
    if (!block->reachable || !stale)
      continue;
    visited[b] = ++*clock;
    for (int at = block->end - 1; at >= block->first; at--)
      step_back(slice, at, &needs);
    if (add_demand(&entries[b], &needs)) {
      changed[b] = *clock;
      again |= slice->blocks[b].heads_loop;
    }
  }
  return again;
}

static void list_live_slots(wf_arena *arena, const demand *needs,
                            wf_sliced_block *block) {
  for (int w = 0; w < WF_COUNT(needs->words[0]); w++)
    for (uint64_t rest = needs->words[0][w] | needs->words[1][w]; rest;
         rest &= rest - 1) {
      int slot = 64 * w + __builtin_ctzll(rest);
      *WF_PUSH(arena, &block->live) =
          (wf_live_slot){(int16_t)slot, need_of(needs, slot) & FOR_ADDRESS};
    }
}

wf_slice wf_find_slice(wf_arena *arena, const wf_device *device,
                       const wf_function *function, const wf_wait_flow *flow,
                       const uint8_t *banks, bool with_addresses) {
  int count = flow->blocks.count, clock = 0;
  wf_slice slice = {device,
                    function,
                    flow,
                    wf_lane_count_of(&device->target, function),
                    .blocks = WF_NEW(arena, wf_sliced_block, count),
                    .instructions = WF_NEW(arena, wf_sliced_instruction,
                                           function->instructions.count)};
  describe_instructions(&slice, banks, with_addresses);
  find_loops(&slice);
  demand *entries = WF_NEW(arena, demand, count);
  int *changed = WF_NEW(arena, int, count),
      *visited = WF_NEW(arena, int, count);
  while (pass_backwards(&slice, entries, changed, visited, &clock))
    continue;
  for (int b = 0; b < count; b++)
    list_live_slots(arena, &entries[b], &slice.blocks[b]);
  return slice;
}

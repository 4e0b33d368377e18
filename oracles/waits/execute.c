// The integer instructions that addresses and branches are made with. Any other
// result is unknown, and a scalar one gets a name.
#include "waits/execute.h"

#include "opcodes/classes.h"
#include "opcodes/meaning.h"
#include "waits/arithmetic.h"
#include "waits/ranges.h"

#include <stdlib.h>
#include <string.h>

#define COMPUTE(function, a, b)                                                \
  wf_compute_number(run->values->numbers, WF_ALU_##function, false, a, b)
#define CONSTANT wf_constant_number

// One half of an instruction, and what it gives.
typedef struct execution {
  wf_values *values;
  int at;
  const wf_instruction *instruction;
  wf_meaning meaning;
  wf_roles roles;
  int first_source;
  wf_number result[2], second_result, scc, exec[2]; // `result` is VCC's too
} execution;

static wf_number operand(const execution *run, int index, int word) {
  return wf_operand_value(run->values, run->at, run->instruction, index, word);
}

static wf_number source(const execution *run, int index, int word) {
  int at = run->first_source + index;
  wf_number number = operand(run, at, word);
  bool is_short = run->meaning.traits & WF_TRAIT_SHORT &&
                  at == run->instruction->operand_count - 1;
  if (is_short && wf_is_constant_number(number))
    return CONSTANT(run->meaning.type.is_signed ? (uint32_t)(int16_t)number.low
                                                : (uint16_t)number.low);
  return number;
}

static wf_number slot(const execution *run, int number) {
  return wf_slot_value(run->values, number);
}

static wf_number apply(const execution *run, wf_alu function, wf_number a,
                       wf_number b) {
  return wf_compute_number(run->values->numbers, function,
                           run->meaning.type.is_signed, a, b);
}

static wf_number apply_first(const execution *run, wf_number a, wf_number b) {
  bool swapped = run->meaning.traits & WF_TRAIT_SWAPPED;
  return apply(run, run->meaning.first, swapped ? b : a, swapped ? a : b);
}

// v_mbcnt adds the number of lower lanes in one half of a mask.
static wf_number count_lanes(const execution *run) {
  wf_number mask = source(run, 0, 0);
  if (!wf_is_constant_number(mask))
    return wf_number_between(0, 32, (wf_word){0});
  uint64_t bits = (uint64_t)mask.low
                  << 32 * wf_has_trait(run->instruction,
                                       WF_CLASS_COUNTS_HIGH_LANES);
  uint32_t counts[WF_WAVE_LANES];
  for (unsigned lane = 0; lane < WF_WAVE_LANES; lane++)
    counts[lane] = (uint32_t)__builtin_popcountll(bits & wf_low_bits(lane));
  return wf_number_of_lanes(run->values->numbers, 0, counts);
}

static wf_number compute(const execution *run, int word) {
  wf_alu first = run->meaning.first;
  if (wf_has_trait(run->instruction,
                   WF_CLASS_COUNTS_LOW_LANES | WF_CLASS_COUNTS_HIGH_LANES))
    return COMPUTE(ADD, count_lanes(run), source(run, 1, 0));
  bool bitwise =
      first == WF_ALU_NOT || (first >= WF_ALU_AND && first <= WF_ALU_XNOR);
  bool keeps_low_word =
      !word && (first == WF_ALU_ADD || first == WF_ALU_SUBTRACT);
  if (run->meaning.traits & WF_TRAIT_CARRY_IN ||
      (run->meaning.type.width == 64 && !bitwise && !keeps_low_word))
    return WF_ANY_NUMBER;
  wf_number result =
      apply_first(run, source(run, 0, word),
                  first < WF_ALU_AND ? CONSTANT(0) : source(run, 1, word));
  if (run->meaning.second && run->meaning.type.width == 64)
    return WF_ANY_NUMBER;
  return run->meaning.second
             ? apply(run, run->meaning.second, result, source(run, 2, word))
             : result;
}

// A scalar instruction has the offset and the width in one operand.
static wf_number extract_field(const execution *run) {
  wf_number offset = source(run, 1, 0), width = source(run, 2, 0);
  bool is_scalar = run->instruction->opcode->unit == WF_UNIT_SALU;
  if (is_scalar)
    width =
        COMPUTE(AND, COMPUTE(SHIFT_RIGHT, offset, CONSTANT(16)), CONSTANT(127));
  if (run->meaning.type.is_signed || run->meaning.type.width != 32 ||
      !wf_is_constant_number(width))
    return WF_ANY_NUMBER;
  return COMPUTE(
      AND, COMPUTE(SHIFT_RIGHT, source(run, 0, 0), offset),
      CONSTANT((uint32_t)wf_low_bits(is_scalar ? width.low : width.low % 32)));
}

// v_bfi, or the table in "bitop3:0x6c".
static wf_number look_up_bits(const execution *run) {
  const char *named = run->instruction->modifiers
                          ? strchr(run->instruction->modifiers, ':')
                          : NULL;
  bool inserts = strstr(run->instruction->opcode->stem, "bfi");
  unsigned table = inserts ? 0xca
                   : named ? (unsigned)strtoul(named + 1, NULL, 0)
                           : 0;
  wf_numbers *numbers = run->values->numbers;
  wf_number in[3];
  bool exact = true;
  for (int i = 0; i < 3; i++) {
    in[i] = run->first_source + i < run->instruction->operand_count
                ? source(run, i, 0)
                : CONSTANT(0);
    in[i] = in[i].base ? wf_bounds_of(numbers, in[i]) : in[i];
    exact &= wf_has_known_lanes(in[i]);
  }
  if (!exact)
    return wf_number_between(0, UINT32_MAX,
                             wf_look_up_bits(table, wf_offset_bits(in[0]),
                                             wf_offset_bits(in[1]),
                                             wf_offset_bits(in[2])));
  uint32_t results[WF_WAVE_LANES];
  for (int lane = 0; lane < numbers->lane_count; lane++)
    results[lane] =
        (uint32_t)wf_look_up_bits(
            table, wf_known_word(wf_lane_offset(numbers, in[0], lane)),
            wf_known_word(wf_lane_offset(numbers, in[1], lane)),
            wf_known_word(wf_lane_offset(numbers, in[2], lane)))
            .bits;
  return wf_number_of_lanes(numbers, 0, results);
}

static wf_number select_by_mask(const execution *run) {
  wf_numbers *numbers = run->values->numbers;
  bool named = run->instruction->operand_count > 3;
  wf_number mask[2], if_clear = source(run, 0, 0), if_set = source(run, 1, 0);
  for (int word = 0; word < 2; word++)
    mask[word] = named ? source(run, 2, word) : slot(run, WF_SGPR_VCC + word);
  uint64_t bits = 0;
  if (wf_known_mask(run->values, mask, &bits))
    return wf_select_lanes(numbers, bits, if_set, if_clear);
  bool all_or_none =
      mask[0].test && !mask[0].base && !mask[0].low &&
      mask[0].high == UINT32_MAX &&
      (numbers->lane_count == 32 || wf_same_number(mask[0], mask[1]));
  return all_or_none ? wf_select_number(numbers, mask[0], if_set, if_clear)
                     : wf_join_numbers(numbers, if_set, if_clear);
}

static wf_number read_lane(const execution *run) {
  bool is_named = run->instruction->operand_count == 3;
  int from = wf_slot_of(run->values->slice, run->at, run->instruction, 1);
  if (from < WF_ACTIVE_SLOTS)
    return WF_ANY_NUMBER;
  wf_number vector = slot(run, from + (is_named ? WF_VGPR_SLOTS : 0)),
            lane = source(run, 1, 0);
  uint64_t exec = 0;
  if (!is_named && wf_known_exec(run->values, &exec) && exec)
    lane = CONSTANT((uint32_t)__builtin_ctzll(exec));
  if (!vector.lanes || !wf_is_constant_number(lane))
    return vector;
  const wf_numbers *numbers = run->values->numbers;
  uint32_t offset = wf_lane_offset(numbers, vector,
                                   (int)lane.low & (numbers->lane_count - 1));
  return (wf_number){.base = vector.base, .low = offset, .high = offset};
}

static void compare_lanes(execution *run, wf_number holds) {
  wf_numbers *numbers = run->values->numbers;
  uint64_t bits = 0;
  for (int lane = 0; holds.lanes && lane < numbers->lane_count; lane++)
    bits |= (uint64_t)wf_lane_offset(numbers, holds, lane) << lane;
  for (int word = 0; word < numbers->lane_count / 32; word++) {
    wf_number mask = holds.lanes ? CONSTANT((uint32_t)(bits >> 32 * word))
                     : wf_is_uniform_number(holds)
                         ? COMPUTE(SUBTRACT, CONSTANT(0), holds)
                         : WF_ANY_NUMBER;
    run->result[word] = run->exec[word] =
        COMPUTE(AND, mask, slot(run, WF_SGPR_EXEC + word));
  }
}

static void compare(execution *run) {
  wf_alu function = run->meaning.first;
  wf_number holds = apply_first(run, source(run, 0, 0), source(run, 1, 0));
  if (run->meaning.type.width == 64 && function > WF_ALU_UNEQUAL)
    return;
  if (run->meaning.type.width == 64)
    holds = apply(run, function == WF_ALU_EQUAL ? WF_ALU_AND : WF_ALU_OR, holds,
                  apply_first(run, source(run, 0, 1), source(run, 1, 1)));
  if (run->instruction->opcode->unit == WF_UNIT_SALU)
    run->scc = holds;
  else
    compare_lanes(run, holds);
}

// Word `word` of the first result.
static wf_number result_word(const execution *run, int word) {
  switch ((int)run->meaning.shape) {
  case WF_SHAPE_MOVE:
    return source(run, 0, word);
  case WF_SHAPE_SELECT:
    return run->instruction->opcode->unit == WF_UNIT_SALU
               ? wf_select_number(run->values->numbers, slot(run, WF_SGPR_SCC),
                                  source(run, 0, word), source(run, 1, word))
               : select_by_mask(run);
  case WF_SHAPE_COMPUTE:
  case WF_SHAPE_UPDATE:
  case WF_SHAPE_SUM:
    return compute(run, word);
  case WF_SHAPE_WIDE_MULTIPLY_ADD:
    return COMPUTE(ADD, COMPUTE(MULTIPLY, source(run, 0, 0), source(run, 1, 0)),
                   source(run, 2, 0));
  case WF_SHAPE_FIELD:
    return extract_field(run);
  case WF_SHAPE_TRUTH_TABLE:
    return look_up_bits(run);
  case WF_SHAPE_READ_LANE:
    return read_lane(run);
  case WF_SHAPE_SAVE_EXEC:
    return slot(run, WF_SGPR_EXEC + word);
  default:
    return WF_ANY_NUMBER;
  }
}

static void find_scc(execution *run, int words) {
  wf_meaning meaning = run->meaning;
  const wf_number *tested =
      meaning.shape == WF_SHAPE_SAVE_EXEC ? run->exec : run->result;
  if (meaning.traits & WF_TRAIT_SETS_SCC)
    run->scc = COMPUTE(
        UNEQUAL, words == 1 ? tested[0] : COMPUTE(OR, tested[0], tested[1]),
        CONSTANT(0));
  else if (meaning.shape == WF_SHAPE_SUM && !meaning.type.is_signed &&
           words == 1 && !(meaning.traits & WF_TRAIT_CARRY_IN))
    run->scc = meaning.first == WF_ALU_ADD
                   ? COMPUTE(LESS, run->result[0], source(run, 0, 0))
                   : COMPUTE(LESS, source(run, 0, 0), source(run, 1, 0));
}

// v_permlaneN_swap exchanges the odd groups of N lanes of its first operand
// with the even groups of its second.
static void swap(execution *run) {
  wf_numbers *numbers = run->values->numbers;
  wf_number first = operand(run, 0, 0), second = operand(run, 1, 0);
  const char *named = strstr(run->instruction->opcode->stem, "permlane");
  uint64_t exec = 0;
  if (!named) {
    run->result[0] = second;
    run->second_result = first;
    return;
  }
  if (first.base != second.base || !wf_has_known_lanes(first) ||
      !wf_has_known_lanes(second) || !wf_known_exec(run->values, &exec) ||
      exec != wf_low_bits((unsigned)numbers->lane_count))
    return;
  int group = (int)strtol(named + strlen("permlane"), NULL, 10);
  uint32_t lanes[2][WF_WAVE_LANES];
  for (int lane = 0; lane < numbers->lane_count; lane++) {
    lanes[0][lane] =
        wf_lane_offset(numbers, lane & group ? second : first, lane & ~group);
    lanes[1][lane] =
        wf_lane_offset(numbers, lane & group ? second : first, lane | group);
  }
  run->result[0] = wf_number_of_lanes(numbers, first.base, lanes[0]);
  run->second_result = wf_number_of_lanes(numbers, first.base, lanes[1]);
}

static void evaluate(execution *run) {
  const wf_instruction *instruction = run->instruction;
  wf_shape shape = run->meaning.shape;
  int words = run->meaning.type.width / 32;
  if (wf_has_trait(instruction, WF_CLASS_SWAPS)) {
    swap(run);
  } else if (wf_has_trait(instruction, WF_CLASS_SHIFTS_AND_ADDS)) {
    uint32_t count = (uint32_t)strtoul(
        instruction->opcode->stem + strlen("s_lshl"), NULL, 10);
    run->result[0] =
        COMPUTE(ADD, COMPUTE(SHIFT_LEFT, source(run, 0, 0), CONSTANT(count)),
                source(run, 1, 0));
  } else if (!words || instruction->opcode->unit > WF_UNIT_VALU ||
             (instruction->modifiers && shape != WF_SHAPE_TRUTH_TABLE)) {
    return;
  } else if (shape == WF_SHAPE_COMPARE || shape == WF_SHAPE_COMPARE_TO_EXEC) {
    compare(run);
  } else {
    for (int word = 0; word < words; word++) {
      run->result[word] = result_word(run, word);
      if (shape == WF_SHAPE_SAVE_EXEC)
        run->exec[word] =
            apply_first(run, source(run, 0, word), run->result[word]);
    }
    if (run->roles.writes & WF_IMPLICIT_SCC)
      find_scc(run, words);
  }
}

static execution execute(wf_values *values, int at,
                         const wf_instruction *half) {
  execution run = {values,
                   at,
                   half,
                   wf_meaning_of(half->opcode),
                   wf_roles_of(values->slice->device->target.family, half),
                   .result = {WF_ANY_NUMBER, WF_ANY_NUMBER},
                   .second_result = WF_ANY_NUMBER,
                   .scc = wf_number_between(0, 1, (wf_word){0}),
                   .exec = {WF_ANY_NUMBER, WF_ANY_NUMBER}};
  run.first_source = run.meaning.shape == WF_SHAPE_UPDATE
                         ? 0
                         : __builtin_popcount(run.roles.results);
  evaluate(&run);
  return run;
}

// The results of one instruction.
typedef struct writes {
  struct {
    int slot;
    wf_number number;
  } items[4 * WF_TOUCH_LIMIT];
  int count;
} writes;

static void add_write(writes *all, int slot, wf_number number) {
  if (all->count < WF_COUNT(all->items)) {
    all->items[all->count].slot = slot;
    all->items[all->count++].number = number;
  }
}

static void collect_writes(const execution *run, writes *all) {
  const wf_slice *slice = run->values->slice;
  for (int i = 0; run->roles.results >> i; i++) {
    const wf_operand *to = &run->instruction->operands[i];
    int first = run->roles.results >> i & 1
                    ? wf_slot_of(slice, run->at, run->instruction, i)
                    : -1;
    for (int word = 0; first >= 0 && word < to->width; word++)
      add_write(all, first + word,
                to->half != WF_WHOLE || word > 1 || i + word > 1 ? WF_ANY_NUMBER
                : i ? run->second_result
                    : run->result[word]);
  }
  bool compares = run->meaning.shape == WF_SHAPE_COMPARE ||
                  run->meaning.shape == WF_SHAPE_COMPARE_TO_EXEC;
  for (int word = 0; word < slice->lane_count / 32; word++) {
    if (run->roles.writes & WF_IMPLICIT_VCC)
      add_write(all, WF_SGPR_VCC + word,
                compares ? run->result[word] : WF_ANY_NUMBER);
    if (run->roles.writes & WF_IMPLICIT_EXEC)
      add_write(all, WF_SGPR_EXEC + word, run->exec[word]);
  }
  if (run->roles.writes & WF_IMPLICIT_SCC)
    add_write(all, WF_SGPR_SCC, run->scc);
  if (run->roles.writes & WF_IMPLICIT_M0)
    add_write(all, WF_SGPR_M0, WF_ANY_NUMBER);
}

static void write_vector(wf_values *values, int slot, wf_number number) {
  wf_number old = wf_slot_value(values, slot + WF_VGPR_SLOTS);
  uint64_t exec = 0;
  wf_set_slot(values, slot, number);
  wf_set_slot(values, slot + WF_VGPR_SLOTS,
              wf_known_exec(values, &exec)
                  ? wf_select_lanes(values->numbers, exec, number, old)
                  : wf_join_numbers(values->numbers, number, old));
}

// Lanes that were not active may be now.
static void widen_exec(wf_values *values) {
  for (int i = 0; i < values->used_count; i++) {
    int slot = values->used[i];
    if (slot >= WF_ACTIVE_SLOTS && slot < WF_ALL_LANES_SLOTS)
      values->slots[slot] = wf_slot_value(values, slot + WF_VGPR_SLOTS);
  }
}

// An indexed result may be any register of its file from the one named.
static void forget_indexed(wf_values *values, int first) {
  for (int i = 0; i < values->used_count; i++) {
    int slot = values->used[i];
    int named = slot >= WF_ALL_LANES_SLOTS ? slot - WF_VGPR_SLOTS : slot;
    if (named >= first && (first >= WF_ACTIVE_SLOTS || slot < WF_SGPR_M0))
      values->slots[slot] = WF_ANY_NUMBER;
  }
}

// Gives a name to each scalar result that has none. In a loop, that ends what
// the name stood for on the trip before.
static void name_scalars(wf_values *values, int at, const writes *all) {
  wf_number names[WF_COUNT(all->items)];
  wf_unit unit = values->slice->function->instructions.items[at].opcode->unit;
  uint64_t renewed = 0;
  for (int i = 0; i < all->count; i++) {
    int slot = all->items[i].slot;
    names[i] = (wf_number){0};
    if (slot < WF_ACTIVE_SLOTS && !wf_is_uniform_number(values->slots[slot]))
      names[i] = wf_leaf_number(
          values->numbers,
          (wf_number_origin){at, slot, values->in_loop, unit != WF_UNIT_SMEM},
          wf_bounds_of(values->numbers, values->slots[slot]));
    renewed |= wf_leaves_of(values->numbers, names[i], true);
  }
  if (renewed)
    wf_forget_leaves(values, renewed);
  for (int i = 0; i < all->count; i++)
    if (names[i].base)
      wf_set_slot(values, all->items[i].slot, names[i]);
}

void wf_execute_for_values(wf_values *values, int at) {
  const wf_instruction *instruction =
      &values->slice->function->instructions.items[at];
  writes all;
  all.count = 0;
  for (const wf_instruction *half = instruction; half; half = half->dual) {
    execution run = execute(values, at, half);
    collect_writes(&run, &all);
  }
  bool writes_exec = false;
  for (int i = 0; i < all.count; i++) {
    int slot = all.items[i].slot;
    writes_exec |= (slot | 1) == WF_SGPR_EXEC + 1;
    if (slot >= WF_ACTIVE_SLOTS &&
        wf_meaning_of(instruction->opcode).shape == WF_SHAPE_WRITE_LANE)
      wf_set_slot(values, slot + WF_VGPR_SLOTS, WF_ANY_NUMBER);
    if (slot >= WF_ACTIVE_SLOTS)
      write_vector(values, slot, all.items[i].number);
    else
      wf_set_slot(values, slot, wf_settle_number(values, all.items[i].number));
  }
  name_scalars(values, at, &all);
  if (writes_exec && !wf_only_narrows(instruction))
    widen_exec(values);
  if (all.count && (values->slice->instructions[at].indexes_result ||
                    wf_has_trait(instruction, WF_CLASS_INDEXES_RESULT)))
    forget_indexed(values, all.items[0].slot);
}

wf_number wf_branch_condition(wf_values *values, int at) {
  const wf_instruction *branch =
      &values->slice->function->instructions.items[at];
  wf_meaning meaning = wf_meaning_of(branch->opcode);
  // Code that tests EXEC, and never changes it, expects to be entered with
  // none.
  if (meaning.shape != WF_SHAPE_BRANCH ||
      (meaning.tested == WF_SGPR_EXEC && !values->slice->writes_exec))
    return wf_number_between(0, 1, (wf_word){0});
  wf_number tested = wf_slot_value(values, meaning.tested);
  wf_number high = wf_slot_value(values, meaning.tested + 1);
  if (meaning.tested != WF_SGPR_SCC && values->slice->lane_count > 32)
    tested = wf_compute_number(values->numbers, WF_ALU_OR, false, tested, high);
  // No test of a mask of unknown lanes comes again, so none is remembered.
  if (meaning.tested == WF_SGPR_EXEC && tested.base)
    tested = wf_bounds_of(values->numbers, tested);
  return wf_settle_number(values,
                          wf_compute_number(values->numbers, meaning.first,
                                            false, tested, CONSTANT(0)));
}

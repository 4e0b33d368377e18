// An interval analysis over the operations that compilers make addresses with.
// Anything else, and anything that may wrap, gives an unknown value.
#include "waits/values.h"

#include "base/text.h"
#include "waits/registers.h"

#include <string.h>

// A block's ranges are given up once it has been widened this often.
enum { WIDENING_LIMIT = 4, LARGEST_WORKGROUP = 1024 };

typedef enum operation {
  MOVE,
  ADD,
  OR,
  AND,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  MULTIPLY,
  COUNT_LANES,
  FIELD,
  NONE
} operation;

// result = second(first(a, b), c), with a and b swapped if `reversed`.
static const struct form {
  const char *stem;
  operation first, second;
  bool reversed;
} forms[] = {
    {"s_mov_b32", MOVE, NONE, false},
    {"s_movk_i32", MOVE, NONE, false},
    {"v_mov_b32", MOVE, NONE, false},
    {"v_dual_mov_b32", MOVE, NONE, false},
    {"v_readfirstlane_b32", MOVE, NONE, false},
    {"s_add_u32", ADD, NONE, false},
    {"s_add_i32", ADD, NONE, false},
    {"s_add_co_i32", ADD, NONE, false},
    {"s_addk_i32", ADD, NONE, false},
    {"s_addk_co_i32", ADD, NONE, false},
    {"v_add_u32", ADD, NONE, false},
    {"v_add_i32", ADD, NONE, false},
    {"v_add_co_u32", ADD, NONE, false},
    {"v_add_nc_u32", ADD, NONE, false},
    {"v_dual_add_nc_u32", ADD, NONE, false},
    {"v_add3_u32", ADD, ADD, false},
    {"s_or_b32", OR, NONE, false},
    {"v_or_b32", OR, NONE, false},
    {"s_and_b32", AND, NONE, false},
    {"v_and_b32", AND, NONE, false},
    {"v_dual_and_b32", AND, NONE, false},
    {"v_and_or_b32", AND, OR, false},
    {"s_lshl_b32", SHIFT_LEFT, NONE, false},
    {"v_lshlrev_b32", SHIFT_LEFT, NONE, true},
    {"v_dual_lshlrev_b32", SHIFT_LEFT, NONE, true},
    {"v_lshl_add_u32", SHIFT_LEFT, ADD, false},
    {"v_lshl_or_b32", SHIFT_LEFT, OR, false},
    {"v_add_lshl_u32", ADD, SHIFT_LEFT, false},
    {"s_lshr_b32", SHIFT_RIGHT, NONE, false},
    {"v_lshrrev_b32", SHIFT_RIGHT, NONE, true},
    {"v_bfe_u32", SHIFT_RIGHT, FIELD, false},
    {"s_mul_i32", MULTIPLY, NONE, false},
    {"v_mul_lo_u32", MULTIPLY, NONE, false},
    {"v_mul_u32_u24", MULTIPLY, NONE, false},
    {"v_mad_u32_u24", MULTIPLY, ADD, false},
    {"v_mbcnt_lo_u32_b32", COUNT_LANES, NONE, true},
    {"v_mbcnt_hi_u32_b32", COUNT_LANES, NONE, true},
};

static wf_value range(int32_t base, uint64_t low, uint64_t high, bool reached) {
  if (high > UINT32_MAX)
    return (wf_value){0};
  return (wf_value){true, reached, base, (uint32_t)low, (uint32_t)high};
}

static bool is_constant(wf_value value) {
  return value.known && !value.base && value.low == value.high;
}

wf_value wf_value_of(const wf_values *values, const wf_operand *operand) {
  if (operand->text || operand->half != WF_WHOLE)
    return (wf_value){0};
  if (operand->kind == WF_OPERAND_NUMBER)
    return range(0, (uint32_t)operand->number, (uint32_t)operand->number, true);
  if (operand->kind == WF_OPERAND_SGPR && operand->number != WF_SGPR_NULL)
    return values->scalar[operand->number];
  return operand->kind == WF_OPERAND_VGPR ? values->vector[operand->number]
                                          : (wf_value){0};
}

static wf_value add(wf_value a, wf_value b) {
  if (!a.known || !b.known || (a.base && b.base))
    return (wf_value){0};
  return range(a.base + b.base, (uint64_t)a.low + b.low,
               (uint64_t)a.high + b.high, a.reaches_low && b.reaches_low);
}

wf_value wf_add_to_value(wf_value value, int64_t amount) {
  return add(value, range(0, (uint32_t)amount, (uint32_t)amount, true));
}

static wf_value mask_with(wf_value a, wf_value b) {
  if (!is_constant(b))
    return is_constant(a) ? mask_with(b, a) : (wf_value){0};
  if (is_constant(a))
    return range(0, a.low & b.low, a.low & b.low, true);
  bool plain = a.known && !a.base;
  return range(0, 0, plain && a.high < b.low ? a.high : b.low,
               plain && a.reaches_low && !a.low);
}

static wf_value combine(wf_value a, wf_value b) {
  if (!a.known || !b.known || a.base || b.base)
    return (wf_value){0};
  if (is_constant(a) && is_constant(b))
    return range(0, a.low | b.low, a.low | b.low, true);
  return range(0, a.low > b.low ? a.low : b.low, (uint64_t)a.high + b.high,
               a.reaches_low && b.reaches_low && (!a.low || !b.low));
}

static wf_value apply(operation what, wf_value a, wf_value b) {
  bool plain = a.known && !a.base;
  bool reached = a.reaches_low && b.reaches_low;
  switch (what) {
  case ADD:
    return add(a, b);
  case OR:
    return combine(a, b);
  case AND:
    return mask_with(a, b);
  case FIELD:
    return is_constant(b)
               ? mask_with(a, wf_add_to_value(range(0, 0, 0, true),
                                              ((int64_t)1 << b.low % 32) - 1))
               : (wf_value){0};
  case SHIFT_LEFT:
    return plain && is_constant(b)
               ? range(0, (uint64_t)a.low << b.low % 32,
                       (uint64_t)a.high << b.low % 32, reached)
               : (wf_value){0};
  case SHIFT_RIGHT:
    return plain && is_constant(b)
               ? range(0, a.low >> b.low % 32, a.high >> b.low % 32, reached)
               : (wf_value){0};
  case MULTIPLY: // Within 24 bits, every kind of multiplication agrees.
    return plain && b.known && !b.base && (a.high | b.high) < 1 << 24
               ? range(0, (uint64_t)a.low * b.low, (uint64_t)a.high * b.high,
                       reached)
               : (wf_value){0};
  default:
    return a;
  }
}

static wf_value result_of(const wf_values *values,
                          const wf_instruction *instruction) {
  const struct form *form = forms;
  while (form < forms + WF_COUNT(forms) &&
         strcmp(form->stem, instruction->opcode->stem) != 0)
    form++;
  if (form == forms + WF_COUNT(forms) || instruction->modifiers)
    return (wf_value){0};
  // The sources are the last operands, whether or not there is a carry.
  int count = form->first == MOVE ? 1 : form->second == NONE ? 2 : 3;
  if (instruction->operand_count < count)
    return (wf_value){0};
  const wf_operand *sources =
      instruction->operands + instruction->operand_count - count;
  wf_value a = wf_value_of(values, &sources[form->reversed]);
  wf_value b = count > 1 ? wf_value_of(values, &sources[!form->reversed]) : a;
  bool short_immediate = strstr(form->stem, "k_") != NULL;
  if (short_immediate && b.high > INT16_MAX) // It would be sign-extended.
    return (wf_value){0};
  if (form->first == COUNT_LANES)
    return add(a, range(0, 0, strstr(form->stem, "_lo_") ? 32 : 31, true));
  wf_value result = apply(form->first, a, b);
  return count < 3
             ? result
             : apply(form->second, result, wf_value_of(values, &sources[2]));
}

static wf_value join(wf_value a, wf_value b) {
  if (!a.known || !b.known || a.base != b.base)
    return (wf_value){0};
  return range(a.base, a.low < b.low ? a.low : b.low,
               a.high > b.high ? a.high : b.high,
               a.reaches_low && b.reaches_low && a.low == b.low);
}

static void write_results(wf_values *values, const wf_instruction *instruction,
                          wf_value result, int32_t name) {
  for (int i = 0; i < instruction->operand_count; i++) {
    const wf_operand *operand = &instruction->operands[i];
    bool scalar = operand->kind == WF_OPERAND_SGPR;
    if ((!scalar && operand->kind != WF_OPERAND_VGPR) ||
        !wf_writes_operand(instruction, i))
      continue;
    wf_value *to = &(scalar ? values->scalar : values->vector)[operand->number];
    bool whole = i == 0 && operand->width == 1 && operand->half == WF_WHOLE;
    wf_value value = whole ? result : (wf_value){0};
    // A scalar that is computed only once can be named, though not known.
    bool exact = value.known && (value.low == value.high || !value.base);
    for (int k = 0; k < operand->width; k++)
      if (scalar)
        to[k] = !exact && name && i == 0 ? range(name + k, 0, 0, true) : value;
      else
        to[k] = values->narrowed ? join(to[k], value) : value;
  }
}

static bool writes_exec(const wf_instruction *instruction) {
  const wf_operand *first = instruction->operands;
  return strstr(instruction->opcode->name, "exec_b") ||
         wf_starts_with(instruction->opcode->name, "v_cmpx_") ||
         (instruction->operand_count && first->kind == WF_OPERAND_SGPR &&
          (first->number | 1) == WF_SGPR_EXEC + 1 &&
          wf_writes_operand(instruction, 0));
}

static void step(wf_values *values, const wf_instruction *instruction, int at,
                 bool in_loop) {
  const char *name = instruction->opcode->name;
  wf_value result = result_of(values, instruction);
  wf_value dual =
      instruction->dual ? result_of(values, instruction->dual) : (wf_value){0};
  enum { NAMES_EACH = 32, FIRST_NAME = 256, NAMED_LIMIT = 1 << 25 };
  write_results(values, instruction, result,
                in_loop || at >= NAMED_LIMIT ? 0
                                             : FIRST_NAME + at * NAMES_EACH);
  if (instruction->dual)
    write_results(values, instruction->dual, dual, 0);
  values->narrowed |= writes_exec(instruction);
  // Indexed writes and banked registers could change any register.
  if (strstr(name, "movreld") || strstr(name, "movrelsd") ||
      wf_starts_with(name, "s_set_gpr_idx_o") ||
      strcmp(name, "s_set_vgpr_msb") == 0)
    memset(values->vector, 0, sizeof values->vector);
}

static bool join_all(wf_value *into, const wf_value *from, int count,
                     bool widen) {
  bool changed = false;
  for (int i = 0; i < count; i++) {
    wf_value joined = join(into[i], from[i]);
    if (joined.known == into[i].known && joined.low == into[i].low &&
        joined.high == into[i].high &&
        joined.reaches_low == into[i].reaches_low)
      continue;
    into[i] = widen ? (wf_value){0} : joined;
    changed = true;
  }
  return changed;
}

static bool merge(wf_values *into, const wf_values *from, bool widen) {
  bool changed = from->narrowed && !into->narrowed;
  into->narrowed |= from->narrowed;
  changed |=
      join_all(into->scalar, from->scalar, WF_COUNT(into->scalar), widen);
  changed |=
      join_all(into->vector, from->vector, WF_COUNT(into->vector), widen);
  return changed;
}

static wf_values entry_values(const wf_target *target,
                              const wf_function *function) {
  wf_values values = {0};
  for (int i = 0; i < WF_SGPR_COUNT; i++)
    values.scalar[i] = range(1 + i, 0, 0, true);
  // v0 is the work-item's X. From gfx90a Y and Z may be packed above it, and
  // the compiler then masks them off.
  bool packed = target->family == WF_GFX90A || target->family == WF_GFX942 ||
                target->family >= WF_GFX11;
  if (function->is_kernel)
    values.vector[0] = range(
        0, 0,
        packed && function->has_workitem_y ? UINT32_MAX : LARGEST_WORKGROUP - 1,
        true);
  return values;
}

// Every block of a cycle lies between the two ends of some backward branch.
static bool *find_loops(wf_arena *arena, const wf_flow *flow) {
  bool *in_loop = WF_NEW(arena, bool, flow->blocks.count);
  int top = flow->blocks.count;
  for (int b = flow->blocks.count - 1; b >= 0; b--) {
    int taken = flow->blocks.items[b].taken;
    top = taken >= 0 && taken < top ? taken : top;
    in_loop[b] = top <= b;
  }
  return in_loop;
}

void wf_visit_values(wf_arena *arena, const wf_target *target,
                     const wf_function *function, const wf_flow *flow,
                     wf_value_visitor *visit, void *context) {
  int count = flow->blocks.count;
  const bool *in_loop = find_loops(arena, flow);
  wf_values **states = WF_NEW(arena, wf_values *, count);
  int *changes = WF_NEW(arena, int, count);
  wf_values values = entry_values(target, function);
  states[0] = WF_COPY(arena, &values, 1);
  wf_worklist work = wf_new_worklist(arena, count);
  wf_add_work(&work, 0);
  for (int b = wf_take_work(&work); b >= 0; b = wf_take_work(&work)) {
    const wf_block *block = &flow->blocks.items[b];
    values = *states[b];
    for (int at = block->first; at < block->end; at++) {
      visit(context, at, &values);
      step(&values, &function->instructions.items[at], at, in_loop[b]);
    }
    if (block->how == WF_BLOCK_CALLS)
      values = (wf_values){.narrowed = true};
    for (int side = 0; side < 2; side++) {
      int to = side ? block->taken : block->next;
      if (to < 0)
        continue;
      if (!states[to])
        states[to] = WF_COPY(arena, &values, 1);
      else if (!merge(states[to], &values, changes[to] >= WIDENING_LIMIT))
        continue;
      changes[to]++;
      wf_add_work(&work, to);
    }
  }
}

// An interval analysis over the operations that compilers make addresses with.
// Anything else, and anything that may wrap, gives an unknown value.
#include "waits/values.h"

#include "opcodes/classes.h"
#include "opcodes/families.h"
#include "opcodes/meaning.h"
#include "waits/worklist.h"

#include <assert.h>
#include <string.h>

// A block's ranges are given up once it has been widened this often.
enum { WIDENING_LIMIT = 4, LARGEST_WORKGROUP = 1024 };

static wf_wait_value range(int32_t base, uint64_t low, uint64_t high,
                           bool reached) {
  assert(low <= high);
  if (high > UINT32_MAX)
    return (wf_wait_value){0};
  return (wf_wait_value){true, reached, base, (uint32_t)low, (uint32_t)high};
}

static bool is_constant(wf_wait_value value) {
  return value.known && !value.base && value.low == value.high;
}

wf_wait_value wf_value_of(const wf_values *values, const wf_operand *operand) {
  if (operand->text || operand->half != WF_WHOLE)
    return (wf_wait_value){0};
  if (operand->kind == WF_OPERAND_NUMBER)
    return range(0, (uint32_t)operand->number, (uint32_t)operand->number, true);
  if (operand->kind == WF_OPERAND_SGPR && operand->number != WF_SGPR_NULL)
    return values->scalar[operand->number];
  return operand->kind == WF_OPERAND_VGPR ? values->vector[operand->number]
                                          : (wf_wait_value){0};
}

static wf_wait_value add(wf_wait_value a, wf_wait_value b) {
  if (!a.known || !b.known || (a.base && b.base))
    return (wf_wait_value){0};
  return range(a.base + b.base, (uint64_t)a.low + b.low,
               (uint64_t)a.high + b.high, a.reaches_low && b.reaches_low);
}

wf_wait_value wf_add_to_value(wf_wait_value value, int64_t amount) {
  return add(value, range(0, (uint32_t)amount, (uint32_t)amount, true));
}

static wf_wait_value mask_with(wf_wait_value a, wf_wait_value b) {
  if (!is_constant(b))
    return is_constant(a) ? mask_with(b, a) : (wf_wait_value){0};
  if (is_constant(a))
    return range(0, a.low & b.low, a.low & b.low, true);
  bool plain = a.known && !a.base;
  return range(0, 0, plain && a.high < b.low ? a.high : b.low,
               plain && a.reaches_low && !a.low);
}

static wf_wait_value combine(wf_wait_value a, wf_wait_value b) {
  if (!a.known || !b.known || a.base || b.base)
    return (wf_wait_value){0};
  if (is_constant(a) && is_constant(b))
    return range(0, a.low | b.low, a.low | b.low, true);
  return range(0, a.low > b.low ? a.low : b.low, (uint64_t)a.high + b.high,
               a.reaches_low && b.reaches_low && (!a.low || !b.low));
}

static wf_wait_value shift_left(wf_wait_value a, wf_wait_value b) {
  if (!a.known || a.base || !is_constant(b))
    return (wf_wait_value){0};
  return range(0, (uint64_t)a.low << b.low % 32, (uint64_t)a.high << b.low % 32,
               a.reaches_low && b.reaches_low);
}

static wf_wait_value shift_right(wf_wait_value a, wf_wait_value b) {
  if (!a.known || a.base || !is_constant(b))
    return (wf_wait_value){0};
  return range(0, a.low >> b.low % 32, a.high >> b.low % 32,
               a.reaches_low && b.reaches_low);
}

// Within 24 bits, every kind of multiplication agrees.
static wf_wait_value multiply(wf_wait_value a, wf_wait_value b) {
  if (!a.known || a.base || !b.known || b.base || (a.high | b.high) >= 1 << 24)
    return (wf_wait_value){0};
  return range(0, (uint64_t)a.low * b.low, (uint64_t)a.high * b.high,
               a.reaches_low && b.reaches_low);
}

static wf_wait_value apply(wf_alu function, wf_type type, wf_wait_value a,
                           wf_wait_value b) {
  static wf_wait_value (*const followed[])(wf_wait_value, wf_wait_value) = {
      [WF_ALU_AND] = mask_with,
      [WF_ALU_OR] = combine,
      [WF_ALU_SHIFT_LEFT] = shift_left,
      [WF_ALU_SHIFT_RIGHT] = shift_right,
      [WF_ALU_ADD] = add,
      [WF_ALU_MULTIPLY] = multiply,
      [WF_ALU_MULTIPLY_24] = multiply};
  if ((int)function >= WF_COUNT(followed) || !followed[function] ||
      (function == WF_ALU_SHIFT_RIGHT && type.is_signed))
    return (wf_wait_value){0};
  return followed[function](a, b);
}

static wf_wait_value extract_field(wf_wait_value word, wf_wait_value offset,
                                   wf_wait_value width) {
  if (!is_constant(width))
    return (wf_wait_value){0};
  uint64_t mask = wf_low_bits(width.low % 32);
  return mask_with(shift_right(word, offset), range(0, mask, mask, true));
}

// How many sources it takes; 0 if it is not followed.
static int source_count(const wf_instruction *instruction, wf_meaning meaning) {
  wf_shape shape = meaning.shape;
  if (meaning.type.width != 32 || meaning.traits & WF_TRAIT_CARRY_IN ||
      instruction->modifiers)
    return 0;
  // v_readlane names a lane, which need not be active.
  if (shape == WF_SHAPE_MOVE || shape == WF_SHAPE_READ_LANE)
    return instruction->operand_count == 2;
  if (shape == WF_SHAPE_FIELD)
    return instruction->opcode->unit == WF_UNIT_VALU && !meaning.type.is_signed
               ? 3
               : 0;
  if (shape == WF_SHAPE_COMPUTE || shape == WF_SHAPE_SUM ||
      shape == WF_SHAPE_UPDATE)
    return meaning.second ? 3 : 2;
  return 0;
}

static wf_wait_value result_of(const wf_values *values,
                               const wf_instruction *instruction) {
  wf_meaning meaning = wf_meaning_of(instruction->opcode);
  int count = source_count(instruction, meaning);
  if (!count || instruction->operand_count < count)
    return (wf_wait_value){0};
  // The sources are the last operands, whether or not there is a carry.
  wf_wait_value sources[3] = {0};
  for (int i = 0; i < count; i++)
    sources[i] = wf_value_of(
        values, &instruction->operands[instruction->operand_count - count + i]);
  // A short immediate would be sign-extended.
  if (meaning.traits & WF_TRAIT_SHORT && sources[count - 1].high > INT16_MAX)
    return (wf_wait_value){0};
  if (count == 1)
    return sources[0];
  if (meaning.shape == WF_SHAPE_FIELD)
    return extract_field(sources[0], sources[1], sources[2]);
  if (wf_has_trait(instruction, WF_CLASS_COUNTS_LOW_LANES))
    return add(sources[1], range(0, 0, 32, true));
  if (wf_has_trait(instruction, WF_CLASS_COUNTS_HIGH_LANES))
    return add(sources[1], range(0, 0, 31, true));
  bool swapped = meaning.traits & WF_TRAIT_SWAPPED;
  wf_wait_value result =
      apply(meaning.first, meaning.type, sources[swapped], sources[!swapped]);
  return count < 3 ? result
                   : apply(meaning.second, meaning.type, result, sources[2]);
}

static wf_wait_value join(wf_wait_value a, wf_wait_value b) {
  if (!a.known || !b.known || a.base != b.base)
    return (wf_wait_value){0};
  return range(a.base, a.low < b.low ? a.low : b.low,
               a.high > b.high ? a.high : b.high,
               a.reaches_low && b.reaches_low && a.low == b.low);
}

// `name` is 0, or stands for the result wherever that is not known.
static void write_operand(wf_values *values, const wf_operand *operand,
                          wf_wait_value value, int32_t name) {
  bool scalar = operand->kind == WF_OPERAND_SGPR;
  if (!scalar && operand->kind != WF_OPERAND_VGPR)
    return;
  if (operand->width != 1 || operand->half != WF_WHOLE)
    value = (wf_wait_value){0};
  wf_wait_value *file = scalar ? values->scalar : values->vector;
  int size = scalar ? WF_COUNT(values->scalar) : WF_COUNT(values->vector);
  assert(operand->number >= 0 && operand->number + operand->width <= size);
  (void)size;
  wf_wait_value *to = &file[operand->number];
  // A scalar that is computed only once can be named, though not known.
  bool exact = value.known && (value.low == value.high || !value.base);
  for (int k = 0; k < operand->width; k++)
    if (scalar)
      to[k] = !exact && name ? range(name + k, 0, 0, true) : value;
    else
      to[k] = values->narrowed ? join(to[k], value) : value;
}

static bool is_exec(const wf_operand *operand) {
  return operand->kind == WF_OPERAND_SGPR &&
         (operand->number | 1) == WF_SGPR_EXEC + 1;
}

static void forget_scalars(wf_values *values, int first, int count) {
  memset(&values->scalar[first], 0, (size_t)count * sizeof *values->scalar);
}

static void write_results(wf_values *values, wf_family family,
                          const wf_instruction *instruction,
                          wf_wait_value result, int32_t name) {
  wf_roles roles = wf_roles_of(family, instruction);
  bool writes_exec = roles.writes & WF_IMPLICIT_EXEC;
  for (int i = 0; roles.results >> i; i++) {
    if (!(roles.results >> i & 1))
      continue;
    write_operand(values, &instruction->operands[i],
                  i ? (wf_wait_value){0} : result, i ? 0 : name);
    writes_exec |= is_exec(&instruction->operands[i]);
  }
  values->narrowed |= writes_exec;
  if (roles.writes & WF_IMPLICIT_VCC)
    forget_scalars(values, WF_SGPR_VCC, 2);
  if (roles.writes & WF_IMPLICIT_EXEC)
    forget_scalars(values, WF_SGPR_EXEC, 2);
  if (roles.writes & WF_IMPLICIT_SCC)
    forget_scalars(values, WF_SGPR_SCC, 1);
  if (roles.writes & WF_IMPLICIT_M0)
    forget_scalars(values, WF_SGPR_M0, 1);
}

static void step(wf_values *values, wf_family family,
                 const wf_instruction *instruction, int at, bool in_loop) {
  enum { NAMES_EACH = 32, FIRST_NAME = 256, NAMED_LIMIT = 1 << 25 };
  static_assert((int)FIRST_NAME > WF_SGPR_COUNT, "the entry's names are lower");
  wf_wait_value result = result_of(values, instruction);
  wf_wait_value dual = instruction->dual ? result_of(values, instruction->dual)
                                         : (wf_wait_value){0};
  write_results(values, family, instruction, result,
                in_loop || at >= NAMED_LIMIT ? 0
                                             : FIRST_NAME + at * NAMES_EACH);
  if (instruction->dual)
    write_results(values, family, instruction->dual, dual, 0);
  unsigned traits = wf_class_of(instruction->opcode)->traits;
  if (traits & WF_CLASS_INDEXES_RESULT &&
      instruction->opcode->unit == WF_UNIT_SALU)
    forget_scalars(values, 0, WF_SGPR_M0);
  else if (traits & (WF_CLASS_INDEXES_RESULT | WF_CLASS_RENUMBERS_VGPRS))
    memset(values->vector, 0, sizeof values->vector);
}

static bool join_all(wf_wait_value *into, const wf_wait_value *from, int count,
                     bool widen) {
  bool changed = false;
  for (int i = 0; i < count; i++) {
    wf_wait_value joined = join(into[i], from[i]);
    if (joined.known == into[i].known && joined.low == into[i].low &&
        joined.high == into[i].high &&
        joined.reaches_low == into[i].reaches_low)
      continue;
    into[i] = widen ? (wf_wait_value){0} : joined;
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
  // v0 is the work-item's X. Where Y and Z are packed above it, the compiler
  // masks them off.
  bool packed = wf_wave_facts_of(target->family)->packs_workitem_ids;
  if (function->is_kernel)
    values.vector[0] = range(
        0, 0,
        packed && function->has_workitem_y ? UINT32_MAX : LARGEST_WORKGROUP - 1,
        true);
  return values;
}

// Every block of a cycle lies between the two ends of some backward branch.
static bool *find_loops(wf_arena *arena, const wf_wait_flow *flow) {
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
                     const wf_function *function, const wf_wait_flow *flow,
                     wf_value_visitor *visit, void *context) {
  int count = flow->blocks.count;
  assert(count > 0);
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
      step(&values, target->family, &function->instructions.items[at], at,
           in_loop[b]);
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

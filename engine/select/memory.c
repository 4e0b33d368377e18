// Selects accesses and fences, after the design's `select` rules.
#include "select/selector.h"

enum { RAY_VGPRS = 11, MOST_OPERANDS = 8 };

typedef struct operands {
  wf_operand items[MOST_OPERANDS];
  int count;
} operands;

static void add(operands *list, wf_operand operand) {
  assert(list->count < MOST_OPERANDS);
  list->items[list->count++] = operand;
}

static bool is_local(const wf_selector *s, int location) {
  return s->program->locations.items[location].space == WF_LOCAL;
}

static wf_unit unit_of(const wf_selector *s, const wf_statement *statement) {
  if (wf_is_image_access(statement->operation))
    return WF_UNIT_IMAGE;
  if (statement->pointer == WF_POINTER_FLAT)
    return WF_UNIT_FLAT;
  if (is_local(s, wf_addressed_location(s->program, statement)))
    return WF_UNIT_DS;
  if (statement->pointer == WF_POINTER_BUFFER ||
      !wf_family_has(s->family, WF_HAS_FLAT))
    return WF_UNIT_BUFFER;
  return wf_family_has(s->family, WF_HAS_GLOBAL) ? WF_UNIT_GLOBAL
                                                 : WF_UNIT_FLAT;
}

static bool is_apart_from_first_store(const wf_selector *s,
                                      const wf_statement *statement) {
  for (const wf_statement *each = s->body->statements.items;
       each < s->body->statements.items + s->index; each++)
    if (wf_accesses_memory(each) && wf_does(each->operation, WF_DOES_COPY)) {
      if (wf_copied_local(s->program, each) == statement->location)
        return false;
    } else if (wf_accesses_memory(each) &&
               wf_does(each->operation, WF_DOES_WRITE) &&
               each->location == statement->location &&
               each->pointer != WF_POINTER_FLAT) {
      return each->index.kind == WF_VALUE_NUMBER &&
             statement->index.kind == WF_VALUE_NUMBER &&
             each->index.number != statement->index.number;
    }
  return false;
}

static wf_access access_of(wf_selector *s, const wf_statement *statement) {
  wf_access access = {.operation = statement->operation,
                      .ordering = statement->available ? WF_MONOTONIC
                                                       : statement->ordering,
                      .failure_ordering = statement->failure_ordering,
                      .scope = statement->scope,
                      .spaces = statement->tag,
                      .one_as = statement->one_as,
                      .is_volatile = statement->is_volatile,
                      .nontemporal = statement->nontemporal,
                      .is_av = statement->available,
                      .av_none = statement->av_none,
                      .is_tensor = statement->tensor,
                      .is_async = statement->operation == WF_DMA_ASYNC};
  if (!wf_accesses_memory(statement))
    return access;
  access.unit = unit_of(s, statement);
  access.spaces = WF_GLOBAL;
  if (wf_takes(statement->operation, WF_TAKES_DESTINATION)) {
    access.spaces = WF_GLOBAL | WF_LOCAL;
    access.array = wf_lds_array(s, wf_copied_local(s->program, statement));
    access.leaves_lds = wf_copies_out(s->program, statement);
  } else if (statement->pointer == WF_POINTER_FLAT) {
    access.spaces = WF_GLOBAL | WF_LOCAL | WF_PRIVATE;
  } else if (access.unit == WF_UNIT_DS) {
    access.spaces = WF_LOCAL;
    access.array = wf_lds_array(s, statement->location);
    access.apart_from_first_store =
        access.array && is_apart_from_first_store(s, statement);
    access.past_first_lane = s->body->more_lanes &&
                             statement->index.kind == WF_VALUE_NUMBER &&
                             statement->index.number > 0;
  }
  return access;
}

// A buffer cmpxchg returns into the pair that it sends.
int wf_result_width(const wf_statement *statement) {
  if (statement->operation == WF_BVH)
    return 4;
  return wf_takes(statement->operation, WF_TAKES_EXPECTED) ? 2 : 1;
}

bool wf_reads_zero_vgpr(const wf_statement *statement) {
  return statement->pointer == WF_POINTER_UNIFORM ||
         statement->operation == WF_SAMPLE;
}

static int result_vgpr(wf_selector *s, const wf_statement *statement) {
  if (statement->result != WF_NO_REGISTER) {
    assert(s->vgpr_of[statement->result]);
    return s->vgpr_of[statement->result];
  }
  int width = wf_result_width(statement);
  return width > 2 ? wf_take_vgprs(s, width) : wf_temporary_pair(s);
}

// Where a wide load can go: its own registers, if they are in a row.
static int loaded_vgpr(wf_selector *s, const wf_statement *statement) {
  int first = result_vgpr(s, statement);
  for (int i = 1; i < wf_statement_words(statement); i++)
    if (first % 2 || s->vgpr_of[statement->result + i] != first + i)
      return wf_reserve_vgprs(s, &s->wide_vgprs, 4);
  return first;
}

static wf_operand result_operand(wf_selector *s,
                                 const wf_statement *statement) {
  return wf_vgprs(loaded_vgpr(s, statement), wf_statement_words(statement));
}

// Moves each word to its register, unless it is there.
static void hand_out(wf_selector *s, const wf_statement *load,
                     wf_operand words) {
  for (int i = 0; i < words.width; i++)
    wf_emit_move(s, s->vgpr_of[load->result + i],
                 (wf_operand){.kind = words.kind,
                              .width = 1,
                              .number = words.number + i});
}

// Adds a buffer instruction's address, and returns its addressing bit.
static uint32_t add_buffer_address(wf_selector *s,
                                   const wf_statement *statement,
                                   wf_access_offset offset, operands *list) {
  uint32_t bits = WF_BIT_OFFEN;
  wf_operand varying = wf_vgprs(offset.vgpr, 1);
  if (statement->pointer == WF_POINTER_DIRECT) {
    bits = WF_BIT_ADDR64;
    varying.width = 2;
  } else if (offset.vgpr == WF_ZERO_VGPR) {
    bits = 0;
    varying = (wf_operand){.kind = WF_OPERAND_OFF};
  }
  add(list, varying);
  add(list, wf_base_operand(s, statement));
  add(list, s->believed->null_buffer_offset ? wf_sgprs(WF_SGPR_NULL, 1)
                                            : wf_constant(0));
  return bits;
}

// What a store or an atomic sends. A cmpxchg sends the new value and then the
// expected one. `vgpr` is where it must be, or 0.
static wf_operand data_of(wf_selector *s, const wf_statement *statement,
                          int vgpr) {
  bool is_pair = wf_takes(statement->operation, WF_TAKES_EXPECTED);
  int words = wf_statement_words(statement);
  for (int i = 0; words > 1 && i < words; i++)
    wf_emit_move(s, wf_reserve_vgprs(s, &s->wide_vgprs, 4) + i,
                 wf_value_operand(s, statement->value));
  if (words > 1)
    return wf_vgprs(s->wide_vgprs, words);
  if (!is_pair && !vgpr)
    return wf_value_in_vgpr(s, statement->value);
  vgpr = vgpr ? vgpr : wf_temporary_pair(s);
  if (is_pair)
    wf_emit_move(s, vgpr + 1, wf_value_operand(s, statement->expected));
  wf_emit_move(s, vgpr, wf_value_operand(s, statement->value));
  return wf_vgprs(vgpr, is_pair ? 2 : 1);
}

// NULL if the family has none.
static const wf_opcode *opcode_of(const wf_selector *s, wf_unit unit,
                                  const wf_statement *statement, bool returns) {
  wf_operation operation = statement->operation;
  int width = __builtin_ctz(statement->width ? (unsigned)statement->width
                                             : WF_WORD_BYTES);
  int op = wf_takes(operation, WF_TAKES_RMW)        ? (int)statement->rmw
           : wf_takes(operation, WF_TAKES_EXPECTED) ? WF_OP_CMPXCHG
           : wf_does(operation, WF_DOES_WRITE)      ? WF_OP_STORES + width
                                                    : WF_OP_LOADS + width;
  assert(unit <= WF_UNIT_DS);
  return s->spelling->memory[unit][op][returns];
}

bool wf_is_one_instruction(const wf_selector *s,
                           const wf_statement *statement) {
  if (!statement->width && statement->operation != WF_ATOMICRMW)
    return true;
  wf_unit unit = unit_of(s, statement);
  return opcode_of(s, unit, statement, true) &&
         (statement->rmw != WF_RMW_FADD || unit == WF_UNIT_DS ||
          s->believed->adds_floats);
}

static bool gives_value(const wf_statement *statement) {
  return statement->operation == WF_LOAD || statement->result != WF_NO_REGISTER;
}

static wf_machine_instruction *select_ds(wf_selector *s,
                                         const wf_statement *statement,
                                         wf_access_offset offset) {
  // There is no exchange that does not return.
  bool returns =
      gives_value(statement) ||
      (statement->operation == WF_ATOMICRMW && statement->rmw == WF_RMW_XCHG);
  operands list = {0};
  if (returns)
    add(&list, result_operand(s, statement));
  add(&list, wf_vgprs(offset.vgpr, 1));
  bool compares = wf_takes(statement->operation, WF_TAKES_EXPECTED);
  bool value_first = wf_family_has(s->family, WF_HAS_GFX11_ENCODING);
  if (compares && !value_first)
    add(&list, wf_value_in_vgpr(s, statement->expected));
  if (statement->operation != WF_LOAD)
    add(&list, compares ? wf_value_in_vgpr(s, statement->value)
                        : data_of(s, statement, 0));
  if (compares && value_first)
    add(&list, wf_value_in_vgpr(s, statement->expected));
  wf_machine_instruction *instruction = wf_emit(
      s, WF_MACHINE_ACCESS, opcode_of(s, WF_UNIT_DS, statement, returns),
      returns, list.items, list.count);
  instruction->code.offset = (int32_t)wf_lds_address(s, statement->location);
  return instruction;
}

static wf_machine_instruction *select_buffer(wf_selector *s,
                                             const wf_statement *statement,
                                             wf_access_offset offset) {
  bool returns = gives_value(statement),
       loads = statement->operation == WF_LOAD;

  operands list = {0};
  add(&list,
      loads ? result_operand(s, statement)
            : data_of(s, statement, returns ? result_vgpr(s, statement) : 0));
  uint32_t bits = add_buffer_address(s, statement, offset, &list);
  wf_machine_instruction *instruction = wf_emit(
      s, WF_MACHINE_ACCESS, opcode_of(s, WF_UNIT_BUFFER, statement, returns),
      loads, list.items, list.count);
  instruction->code.bits = bits;
  // An atomic returns into its data.
  instruction->write_count = returns;
  instruction->data = loads ? NULL : instruction->code.operands;
  return instruction;
}

static wf_machine_instruction *
select_flat_or_global(wf_selector *s, const wf_statement *statement,
                      wf_unit unit, wf_access_offset offset) {
  bool returns = gives_value(statement);
  operands list = {0};
  if (returns)
    add(&list, result_operand(s, statement));
  add(&list, unit == WF_UNIT_FLAT ? wf_flat_address(s, statement, offset)
                                  : wf_vgprs(offset.vgpr, 1));
  if (statement->operation != WF_LOAD)
    add(&list, data_of(s, statement, 0));
  if (unit == WF_UNIT_GLOBAL)
    add(&list, wf_base_operand(s, statement));
  return wf_emit(s, WF_MACHINE_ACCESS, opcode_of(s, unit, statement, returns),
                 returns, list.items, list.count);
}

static wf_machine_instruction *
select_by_unit(wf_selector *s, const wf_statement *statement, wf_unit unit) {
  assert(wf_is_load_or_store(statement->operation) ||
         wf_is_update(statement->operation));
  assert(WF_UNIT_BUFFER <= unit && unit <= WF_UNIT_DS);
  wf_access_offset offset =
      wf_select_offset(s, statement, unit != WF_UNIT_FLAT);
  wf_machine_instruction *instruction =
      unit == WF_UNIT_DS ? select_ds(s, statement, offset)
      : unit == WF_UNIT_BUFFER
          ? select_buffer(s, statement, offset)
          : select_flat_or_global(s, statement, unit, offset);
  instruction->code.offset += offset.constant;
  if (statement->operation == WF_LOAD)
    hand_out(s, statement, instruction->writes[0]);
  return instruction;
}

// gfx1250's, whose LDS address is in a VGPR. The destination comes first.
static wf_machine_instruction *select_async_copy(wf_selector *s,
                                                 const wf_statement *statement,
                                                 wf_access access) {
  wf_operand global = wf_vgprs(wf_select_offset(s, statement, false).vgpr, 1);
  wf_operand local = wf_copy_lds_operand(s, statement),
             base = wf_base_operand(s, statement);
  return access.leaves_lds ? WF_EMIT(s, WF_MACHINE_ACCESS, WF_OP_ASYNC_STORE, 0,
                                     global, local, base)
                           : WF_EMIT(s, WF_MACHINE_ACCESS, WF_OP_ASYNC_LOAD, 0,
                                     local, global, base);
}

static void set_sgpr(wf_selector *s, int sgpr, uint32_t value) {
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(sgpr, 1),
          wf_constant(value));
}

// The descriptor fills the spare SGPRs, whose first two may hold the base.
static wf_machine_instruction *select_tensor_copy(wf_selector *s,
                                                  const wf_statement *statement,
                                                  wf_access access) {
  static const uint32_t shape[WF_TENSOR_SHAPE_WORDS] = WF_TENSOR_SHAPE;
  const wf_program *program = s->program;
  int base = (int)wf_base_operand(s, statement).number,
      first = wf_spare_sgpr(s);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_ADD, 1, wf_sgprs(first + 2, 1),
          wf_sgprs(base, 1),
          wf_constant(WF_WORD_BYTES *
                      wf_addressed_index(program, statement).number));
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_ADD_CARRY, 1,
          wf_sgprs(first + 3, 1), wf_sgprs(base + 1, 1),
          wf_constant(WF_TENSOR_TYPE));
  set_sgpr(s, first, WF_TENSOR_VALID);
  set_sgpr(s, first + 1,
           wf_lds_address(s, wf_copied_local(program, statement)) +
               WF_WORD_BYTES * wf_copied_index(program, statement).number);
  for (int i = 0; i < WF_TENSOR_SHAPE_WORDS; i++)
    set_sgpr(s, first + 4 + i, shape[i]);
  return WF_EMIT(s, WF_MACHINE_ACCESS,
                 access.leaves_lds ? WF_OP_TENSOR_STORE : WF_OP_TENSOR_LOAD, 0,
                 wf_sgprs(first, 4),
                 wf_sgprs(first + 4, WF_TENSOR_SHAPE_WORDS));
}

// The offset field of a copy would move both of its sides.
static wf_machine_instruction *
select_dma(wf_selector *s, const wf_statement *statement, wf_access access) {
  if (access.is_tensor)
    return select_tensor_copy(s, statement, access);
  if (!wf_family_has(s->family, WF_HAS_LDS_DMA))
    return select_async_copy(s, statement, access);
  operands list = {0};
  wf_access_offset offset = wf_select_offset(s, statement, false);
  const wf_opcode *opcode = s->spelling->ops[WF_OP_GLOBAL_DMA];
  uint32_t bits = s->believed->global_dma_opcode ? 0 : WF_BIT_LDS;
  if (access.unit == WF_UNIT_BUFFER) {
    opcode = opcode_of(s, WF_UNIT_BUFFER, statement, false);
    bits = WF_BIT_LDS | add_buffer_address(s, statement, offset, &list);
  } else {
    add(&list, wf_vgprs(offset.vgpr, 1));
    add(&list, wf_base_operand(s, statement));
  }
  wf_set_copy_m0(s, statement);
  wf_machine_instruction *instruction =
      wf_emit(s, WF_MACHINE_ACCESS, opcode, 0, list.items, list.count);
  instruction->code.bits = bits;
  return instruction;
}

static wf_machine_instruction *select_sample(wf_selector *s,
                                             const wf_statement *statement) {
  const wf_argument *sampler = s->arguments.items;
  while (sampler->kind != WF_ARGUMENT_SAMPLER)
    sampler++;
  operands list = {0};
  add(&list, wf_vgprs(result_vgpr(s, statement), 1));
  add(&list, wf_vgprs(WF_ZERO_VGPR, 1));
  add(&list, wf_base_operand(s, statement));
  add(&list, wf_argument_operand(s, sampler));
  wf_machine_instruction *instruction =
      wf_emit(s, WF_MACHINE_ACCESS, s->spelling->ops[WF_OP_SAMPLE], 1,
              list.items, list.count);
  instruction->code.modifiers = s->believed->image_dimension
                                    ? "dmask:0x1 dim:SQ_RSRC_IMG_1D"
                                    : "dmask:0x1";
  return instruction;
}

static wf_machine_instruction *select_bvh(wf_selector *s,
                                          const wf_statement *statement) {
  // The node, the extent, the origin, the direction and its inverse.
  static const int ray_parts[] = {1, 1, 3, 3, 3};
  wf_reserve_vgprs(s, &s->ray_vgprs, RAY_VGPRS);
  operands list = {0};
  add(&list, wf_vgprs(result_vgpr(s, statement), 4));
  if (!s->believed->ray_in_parts)
    add(&list, wf_vgprs(s->ray_vgprs, RAY_VGPRS));
  else
    for (int i = 0, at = 0; i < WF_COUNT(ray_parts); at += ray_parts[i++])
      add(&list, wf_vgprs(s->ray_vgprs + at, ray_parts[i]));
  add(&list, wf_base_operand(s, statement));
  return wf_emit(s, WF_MACHINE_ACCESS, s->spelling->ops[WF_OP_BVH], 1,
                 list.items, list.count);
}

static bool can_be_scalar(const wf_statement *statement, wf_access access) {
  return access.operation == WF_LOAD && access.spaces == WF_GLOBAL &&
         statement->pointer == WF_POINTER_UNIFORM &&
         statement->index.kind == WF_VALUE_NUMBER && !access.is_av &&
         (!statement->width || statement->width > WF_WORD_BYTES);
}

static void select_scalar_load(wf_selector *s, const wf_statement *statement,
                               wf_access access) {
  int base = (int)wf_base_operand(s, statement).number,
      count = wf_statement_words(statement);
  wf_operand words = wf_sgprs(wf_spare_sgpr(s), count);
  uint32_t unit = s->believed->scalar_offsets_in_words ? 1 : WF_WORD_BYTES;
  access.unit = WF_UNIT_SMEM;
  WF_EMIT(s, WF_MACHINE_ACCESS, WF_OP_S_LOAD + __builtin_ctz((unsigned)count),
          1, words, wf_sgprs(base, 2),
          wf_constant(statement->index.number * unit))
      ->access = access;
  hand_out(s, statement, words);
}

static void ask_for_old_value(const wf_selector *s, wf_instruction *code) {
  if (wf_family_has(s->family, WF_HAS_SCOPE))
    code->hint = "TH_ATOMIC_RETURN";
  else
    code->bits |=
        wf_family_has(s->family, WF_HAS_SC_BITS) ? WF_BIT_SC0 : WF_BIT_GLC;
}

static void select_access(wf_selector *s, const wf_statement *statement,
                          wf_access access) {
  wf_machine_instruction *instruction;
  if (access.operation == WF_FENCE)
    instruction = wf_emit(s, WF_MACHINE_FENCE, NULL, 0, NULL, 0);
  else if (wf_does(access.operation, WF_DOES_COPY))
    instruction = select_dma(s, statement, access);
  else if (access.operation == WF_SAMPLE)
    instruction = select_sample(s, statement);
  else if (access.operation == WF_BVH)
    instruction = select_bvh(s, statement);
  else
    instruction = select_by_unit(s, statement, access.unit);
  instruction->access = access;
  if (wf_is_update(access.operation) && access.unit != WF_UNIT_DS &&
      gives_value(statement))
    ask_for_old_value(s, &instruction->code);
}

// Whether LLVM takes `earlier` to change what a load of `location` reads. Only
// two different symbols are known not to alias; fences and barriers write
// nothing; and an ordered load or store counts as a write to everything.
static bool clobbers(const wf_selector *s, const wf_statement *earlier,
                     int location) {
  wf_operation operation = earlier->operation;
  if (wf_copies_out(s->program, earlier))
    return true;
  if (wf_is_load_or_store(operation)) {
    if (earlier->ordering > WF_UNORDERED)
      return true;
    if (operation == WF_LOAD)
      return false;
  } else if (!wf_does(operation, WF_DOES_WRITE)) {
    return false;
  }
  if (earlier->pointer == WF_POINTER_UNIFORM)
    return earlier->location == location;
  return earlier->pointer == WF_POINTER_FLAT || !is_local(s, earlier->location);
}

// Looks at what can run first: all up to here, and the rest of the loops
// around.
static void add_history_facts(const wf_selector *s,
                              const wf_statement *statement, wf_facts *facts) {
  bool clobbered = false, after_acquire = false;
  for (int i = 0, end = s->index; i < end; i++) {
    const wf_statement *earlier = &s->body->statements.items[i];
    if (wf_does(earlier->operation, WF_DOES_LOOP) && end == s->index &&
        wf_matching_end(s->body, i) > end)
      end = wf_matching_end(s->body, i);
    clobbered |= clobbers(s, earlier, statement->location);
    after_acquire |= earlier->operation != WF_STORE &&
                     (wf_acquires(earlier->ordering) ||
                      wf_acquires(earlier->failure_ordering));
  }
  wf_set_fact(facts, WF_FACT_CLOBBERED,
              clobbered && statement->operation != WF_FENCE);
  wf_set_fact(facts, WF_FACT_AFTER_ACQUIRE, after_acquire);
}

static void emit_fences(wf_selector *s, const wf_rule_steps *steps,
                        const wf_facts *facts, wf_access access) {
  for (int i = 0; i < steps->count; i++)
    if (wf_when_holds(&steps->items[i].when, facts))
      wf_emit(s, WF_MACHINE_FENCE, NULL, 0, NULL, 0)->access =
          (wf_access){.operation = WF_FENCE,
                      .ordering = steps->items[i].ordering,
                      .scope = access.ordering ? access.scope : WF_SYSTEM,
                      .one_as = access.one_as,
                      .av_none = access.av_none};
}

static void select_by_rules(wf_selector *s, const wf_statement *statement,
                            wf_access access) {
  wf_facts facts = s->facts;
  wf_set_fact(&facts, WF_FACT_IN_LOOP, s->loops > 0);
  wf_machine_instruction sketch = {.kind = access.operation == WF_FENCE
                                               ? WF_MACHINE_FENCE
                                               : WF_MACHINE_ACCESS,
                                   .write_count = gives_value(statement),
                                   .access = access};
  wf_add_machine_facts(&sketch, &facts);
  wf_set_fact(&facts, WF_FACT_POINTER, statement->pointer);
  add_history_facts(s, statement, &facts);
  unsigned becomes = 0;
  wf_applying applying;
  wf_apply_rules(s->lowering, WF_TABLE_SELECT, WF_AT_INSTRUCTION, &facts,
                 &applying);
  for (int i = 0; i < applying.count; i++) {
    emit_fences(s, &applying.items[i]->before, &facts, access);
    becomes |= applying.items[i]->becomes;
  }
  wf_access changed = access;
  if (becomes & WF_BECOMES_PLAIN) {
    changed.ordering = changed.failure_ordering = WF_PLAIN;
    changed.one_as = false;
  }
  if (becomes & WF_BECOMES_SCALAR && can_be_scalar(statement, access))
    select_scalar_load(s, statement, changed);
  else
    select_access(s, statement, changed);
  for (int i = 0; i < applying.count; i++)
    emit_fences(s, &applying.items[i]->after, &facts, access);
}

void wf_select_instruction(wf_selector *s, const wf_statement *statement) {
  const wf_rules *rules = &s->lowering->design->rules[WF_TABLE_SELECT];
  wf_access access = access_of(s, statement);
  if (s->lowering->scalarize && can_be_scalar(statement, access))
    select_scalar_load(s, statement, access);
  else if (rules->count)
    select_by_rules(s, statement, access);
  else
    select_access(s, statement, access);
}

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

static int lds_array(wf_selector *s, int location) {
  assert(is_local(s, location));
  if (!s->array_of[location]) {
    s->array_of[location] = (uint8_t)++s->array_count;
    s->locals[s->array_count] = (uint8_t)location;
  }
  return s->array_of[location];
}

static wf_unit unit_of(const wf_selector *s, const wf_statement *statement) {
  if (wf_is_image_access(statement->operation))
    return WF_UNIT_IMAGE;
  if (statement->pointer == WF_POINTER_FLAT)
    return WF_UNIT_FLAT;
  if (is_local(s, statement->location))
    return WF_UNIT_DS;
  if (statement->pointer == WF_POINTER_BUFFER ||
      !wf_family_has(s->family, WF_HAS_FLAT))
    return WF_UNIT_BUFFER;
  return wf_family_has(s->family, WF_HAS_GLOBAL) ? WF_UNIT_GLOBAL
                                                 : WF_UNIT_FLAT;
}

static wf_access access_of(wf_selector *s, const wf_statement *statement) {
  wf_access access = {.operation = statement->operation,
                      .ordering = statement->ordering,
                      .failure_ordering = statement->failure_ordering,
                      .scope = statement->scope,
                      .spaces = statement->tag,
                      .one_as = statement->one_as,
                      .is_volatile = statement->is_volatile,
                      .nontemporal = statement->nontemporal};
  if (!wf_accesses_memory(statement))
    return access;
  access.unit = unit_of(s, statement);
  access.spaces = WF_GLOBAL;
  if (wf_takes(statement->operation, WF_TAKES_DESTINATION)) {
    access.spaces = WF_GLOBAL | WF_LOCAL;
    access.array = lds_array(s, statement->destination);
  } else if (statement->pointer == WF_POINTER_FLAT) {
    access.spaces = WF_GLOBAL | WF_LOCAL | WF_PRIVATE;
  } else if (access.unit == WF_UNIT_DS) {
    access.spaces = WF_LOCAL;
    access.array = lds_array(s, statement->location);
  }
  return access;
}

// Two pairs, taken in turn, so that stores overwrite each other's data.
static int temporary_pair(wf_selector *s) {
  if (!s->temporary_vgprs)
    s->temporary_vgprs = wf_take_vgprs(s, 4);
  return s->temporary_vgprs + 2 * (s->temporaries++ % 2);
}

static wf_operand value_in_vgpr(wf_selector *s, wf_program_value value) {
  wf_operand operand = wf_value_operand(s, value);
  if (operand.kind == WF_OPERAND_VGPR)
    return operand;
  int vgpr = temporary_pair(s);
  wf_emit_move(s, vgpr, operand);
  return wf_vgprs(vgpr, 1);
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
  return width > 2 ? wf_take_vgprs(s, width) : temporary_pair(s);
}

static wf_operand lane_offset(const wf_statement *statement) {
  return wf_vgprs(statement->pointer == WF_POINTER_UNIFORM
                      ? WF_ZERO_VGPR
                      : WF_LANE_OFFSET_VGPR,
                  1);
}

static wf_operand base_of(wf_selector *s, const wf_statement *statement) {
  const wf_argument *argument = wf_current_argument(s);
  return argument ? wf_argument_operand(s, argument)
                  : wf_symbol_operand(s, statement->location);
}

static wf_operand flat_address(wf_selector *s, const wf_statement *statement) {
  int base = (int)base_of(s, statement).number;
  if (!s->address_vgprs)
    s->address_vgprs = wf_take_vgprs(s, 2);
  int low = s->address_vgprs;
  wf_operand carry = wf_mask(s, WF_SGPR_VCC), high = wf_vgprs(low + 1, 1);
  wf_emit_move(s, low + 1, wf_sgprs(base + 1, 1));
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_ADD, 2, wf_vgprs(low, 1), carry,
          wf_sgprs(base, 1), lane_offset(statement));
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_ADD_CARRY, 2, high, carry,
          wf_constant(0), high, carry);
  return wf_vgprs(low, 2);
}

// Adds a buffer instruction's address, and returns its addressing bit.
static uint32_t add_buffer_address(wf_selector *s,
                                   const wf_statement *statement,
                                   operands *list) {
  uint32_t bits = WF_BIT_OFFEN;
  wf_operand offset = lane_offset(statement);
  if (statement->pointer == WF_POINTER_DIRECT) {
    bits = WF_BIT_ADDR64;
    offset.width = 2;
  } else if (statement->pointer == WF_POINTER_UNIFORM) {
    bits = 0;
    offset = (wf_operand){.kind = WF_OPERAND_OFF};
  }
  add(list, offset);
  add(list, base_of(s, statement));
  add(list, s->believed->null_buffer_offset ? wf_sgprs(WF_SGPR_NULL, 1)
                                            : wf_constant(0));
  return bits;
}

// What a store or an atomic sends. A cmpxchg sends the new value and then the
// expected one. `vgpr` is where it must be, or 0.
static wf_operand data_of(wf_selector *s, const wf_statement *statement,
                          int vgpr) {
  bool is_pair = wf_takes(statement->operation, WF_TAKES_EXPECTED);
  if (!is_pair && !vgpr)
    return value_in_vgpr(s, statement->value);
  vgpr = vgpr ? vgpr : temporary_pair(s);
  if (is_pair)
    wf_emit_move(s, vgpr + 1, wf_value_operand(s, statement->expected));
  wf_emit_move(s, vgpr, wf_value_operand(s, statement->value));
  return wf_vgprs(vgpr, is_pair ? 2 : 1);
}

static const wf_opcode *opcode_of(const wf_selector *s, wf_unit unit,
                                  const wf_statement *statement, bool returns) {
  wf_operation operation = statement->operation;
  int op = wf_takes(operation, WF_TAKES_RMW)        ? (int)statement->rmw
           : wf_takes(operation, WF_TAKES_EXPECTED) ? WF_OP_CMPXCHG
           : wf_does(operation, WF_DOES_WRITE)      ? WF_OP_STORE
                                                    : WF_OP_LOAD;
  assert(unit <= WF_UNIT_DS && s->spelling->memory[unit][op][returns]);
  return s->spelling->memory[unit][op][returns];
}

static bool gives_value(const wf_statement *statement) {
  return statement->operation == WF_LOAD || statement->result != WF_NO_REGISTER;
}

static wf_machine_instruction *select_ds(wf_selector *s,
                                         const wf_statement *statement) {
  // There is no exchange that does not return.
  bool returns =
      gives_value(statement) ||
      (statement->operation == WF_ATOMICRMW && statement->rmw == WF_RMW_XCHG);
  operands list = {0};
  if (returns)
    add(&list, wf_vgprs(result_vgpr(s, statement), 1));
  add(&list, lane_offset(statement));
  bool compares = wf_takes(statement->operation, WF_TAKES_EXPECTED);
  bool value_first = wf_family_has(s->family, WF_HAS_GFX11_ENCODING);
  if (compares && !value_first)
    add(&list, value_in_vgpr(s, statement->expected));
  if (statement->operation != WF_LOAD)
    add(&list, value_in_vgpr(s, statement->value));
  if (compares && value_first)
    add(&list, value_in_vgpr(s, statement->expected));
  wf_machine_instruction *instruction = wf_emit(
      s, WF_MACHINE_ACCESS, opcode_of(s, WF_UNIT_DS, statement, returns),
      returns, list.items, list.count);
  instruction->code.offset =
      (lds_array(s, statement->location) - 1) * WF_LDS_ARRAY_BYTES;
  return instruction;
}

static wf_machine_instruction *select_buffer(wf_selector *s,
                                             const wf_statement *statement) {
  bool returns = gives_value(statement),
       loads = statement->operation == WF_LOAD;
  int result = returns ? result_vgpr(s, statement) : 0;
  operands list = {0};
  add(&list, loads ? wf_vgprs(result, 1) : data_of(s, statement, result));
  uint32_t bits = add_buffer_address(s, statement, &list);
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
                      wf_unit unit) {
  bool returns = gives_value(statement);
  operands list = {0};
  if (returns)
    add(&list, wf_vgprs(result_vgpr(s, statement), 1));
  add(&list, unit == WF_UNIT_FLAT ? flat_address(s, statement)
                                  : lane_offset(statement));
  if (statement->operation != WF_LOAD)
    add(&list, data_of(s, statement, 0));
  if (unit == WF_UNIT_GLOBAL)
    add(&list, base_of(s, statement));
  return wf_emit(s, WF_MACHINE_ACCESS, opcode_of(s, unit, statement, returns),
                 returns, list.items, list.count);
}

static wf_machine_instruction *
select_by_unit(wf_selector *s, const wf_statement *statement, wf_unit unit) {
  assert(wf_is_load_or_store(statement->operation) ||
         wf_is_update(statement->operation));
  if (unit == WF_UNIT_DS)
    return select_ds(s, statement);
  if (unit == WF_UNIT_BUFFER)
    return select_buffer(s, statement);
  assert(unit == WF_UNIT_FLAT || unit == WF_UNIT_GLOBAL);
  return select_flat_or_global(s, statement, unit);
}

static wf_machine_instruction *
select_dma(wf_selector *s, const wf_statement *statement, wf_access access) {
  operands list = {0};
  const wf_opcode *opcode = s->spelling->ops[WF_OP_GLOBAL_DMA];
  uint32_t bits = s->believed->global_dma_opcode ? 0 : WF_BIT_LDS;
  if (access.unit == WF_UNIT_BUFFER) {
    opcode = opcode_of(s, WF_UNIT_BUFFER, statement, false);
    bits = WF_BIT_LDS | add_buffer_address(s, statement, &list);
  } else {
    add(&list, lane_offset(statement));
    add(&list, base_of(s, statement));
  }
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(WF_SGPR_M0, 1),
          wf_constant((uint32_t)(access.array - 1) * WF_LDS_ARRAY_BYTES));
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
  add(&list, base_of(s, statement));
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
  if (!s->ray_vgprs)
    s->ray_vgprs = wf_take_vgprs(s, RAY_VGPRS);
  operands list = {0};
  add(&list, wf_vgprs(result_vgpr(s, statement), 4));
  if (!s->believed->ray_in_parts)
    add(&list, wf_vgprs(s->ray_vgprs, RAY_VGPRS));
  else
    for (int i = 0, at = 0; i < WF_COUNT(ray_parts); at += ray_parts[i++])
      add(&list, wf_vgprs(s->ray_vgprs + at, ray_parts[i]));
  add(&list, base_of(s, statement));
  return wf_emit(s, WF_MACHINE_ACCESS, s->spelling->ops[WF_OP_BVH], 1,
                 list.items, list.count);
}

static void select_scalar_load(wf_selector *s, const wf_statement *statement,
                               wf_access access) {
  int base = (int)base_of(s, statement).number;
  wf_operand word = wf_sgprs(wf_spare_sgpr(s), 1);
  access.unit = WF_UNIT_SMEM;
  WF_EMIT(s, WF_MACHINE_ACCESS, WF_OP_S_LOAD, 1, word, wf_sgprs(base, 2),
          wf_constant(0))
      ->access = access;
  wf_emit_move(s, result_vgpr(s, statement), word);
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
  else if (access.operation == WF_DMA)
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
    if (earlier->operation == WF_REPEAT && end == s->index &&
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
                      .one_as = access.one_as};
}

static void select_by_rules(wf_selector *s, const wf_statement *statement,
                            wf_access access, const wf_rules *rules) {
  wf_facts facts = s->lowering->facts;
  wf_machine_instruction sketch = {.kind = access.operation == WF_FENCE
                                               ? WF_MACHINE_FENCE
                                               : WF_MACHINE_ACCESS,
                                   .write_count = gives_value(statement),
                                   .access = access};
  wf_add_machine_facts(&sketch, &facts);
  wf_set_fact(&facts, WF_FACT_POINTER, statement->pointer);
  add_history_facts(s, statement, &facts);
  unsigned becomes = 0;
  for (int i = 0; i < rules->count; i++)
    if (wf_use_rule(s->lowering, &rules->items[i], &facts)) {
      emit_fences(s, &rules->items[i].before, &facts, access);
      becomes |= rules->items[i].becomes;
    }
  wf_access changed = access;
  if (becomes & WF_BECOMES_PLAIN) {
    changed.ordering = changed.failure_ordering = WF_PLAIN;
    changed.one_as = false;
  }
  if (becomes & WF_BECOMES_SCALAR && access.operation == WF_LOAD &&
      statement->pointer == WF_POINTER_UNIFORM && access.spaces == WF_GLOBAL)
    select_scalar_load(s, statement, changed);
  else
    select_access(s, statement, changed);
  for (int i = 0; i < rules->count; i++)
    if (wf_when_holds(&rules->items[i].when, &facts))
      emit_fences(s, &rules->items[i].after, &facts, access);
}

void wf_select_memory(wf_selector *s, const wf_statement *statement) {
  const wf_rules *rules = &s->lowering->design->rules[WF_TABLE_SELECT];
  wf_access access = access_of(s, statement);
  if (s->lowering->scalarize && access.operation == WF_LOAD &&
      statement->pointer == WF_POINTER_UNIFORM)
    select_scalar_load(s, statement, access);
  else if (rules->count)
    select_by_rules(s, statement, access, rules);
  else
    select_access(s, statement, access);
}

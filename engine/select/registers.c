// Emits instructions, hands out registers, and brings arguments into them.
#include "select/selector.h"

enum {
  RESIDENT_SGPRS = 64, // arguments past these are loaded at each use
  SPARE_SGPRS = 12,    // for an image descriptor and a sampler
  KERNARG_SGPR = 0,
  // Word 3 of a gfx6 descriptor for raw 32-bit data.
  GFX6_DATA_FORMAT = 0x100f000,
};

wf_machine_instruction *wf_emit(wf_selector *s, wf_machine_kind kind,
                                const wf_opcode *opcode, int writes,
                                const wf_operand *operands, int count) {
  assert(s->function->blocks.count > 0);
  assert(0 <= writes && writes <= count);
  assert(opcode || !count); // or the family lacks it
  wf_machine_block *block =
      &s->function->blocks.items[s->function->blocks.count - 1];
  wf_machine_instruction *instruction =
      wf_append_machine(s->arena, &block->instructions, kind);
  instruction->origin = s->index + 1;
  instruction->code.opcode = opcode;
  if (!count)
    return instruction;
  const wf_operand *copy = WF_COPY(s->arena, operands, count);
  instruction->code.operands = copy;
  instruction->code.operand_count = count;
  instruction->writes = copy;
  instruction->write_count = writes;
  instruction->reads = copy + writes;
  instruction->read_count = count - writes;
  return instruction;
}

static int take(int *next, int width, int widest_alignment) {
  int alignment = width < widest_alignment ? width : widest_alignment;
  int first = (*next + alignment - 1) / alignment * alignment;
  *next = first + width;
  return first;
}

int wf_take_sgprs(wf_selector *s, int width) {
  int first = take(&s->sgprs, width, 4);
  if (!s->calls || first > WF_RETURN_SGPRS + 1 || s->sgprs <= WF_RETURN_SGPRS)
    return first;
  s->sgprs = WF_RETURN_SGPRS + 2;
  return take(&s->sgprs, width, 4);
}

int wf_take_vgprs(wf_selector *s, int width) {
  return take(&s->vgprs, width, 2);
}

int wf_reserve_vgprs(wf_selector *s, int *first, int width) {
  if (!*first)
    *first = wf_take_vgprs(s, width);
  return *first;
}

int wf_temporary_pair(wf_selector *s) {
  return wf_reserve_vgprs(s, &s->temporary_vgprs, 4) +
         2 * (s->temporaries++ % 2);
}

wf_program_value wf_work_register(wf_selector *s, int number) {
  assert(WF_MAX_REGISTERS <= number && number < WF_REGISTER_COUNT);
  if (!s->vgpr_of[number]) // a buffer cmpxchg returns into a pair
    s->vgpr_of[number] =
        (uint16_t)wf_take_vgprs(s, number == WF_OLD_REGISTER ? 2 : 1);
  return (wf_program_value){WF_VALUE_REGISTER, (uint32_t)number};
}

int wf_spare_sgpr(wf_selector *s) {
  if (!s->spare_sgprs)
    s->spare_sgprs = wf_take_sgprs(s, SPARE_SGPRS);
  return s->spare_sgprs;
}

wf_operand wf_mask(const wf_selector *s, int first) {
  return wf_sgprs(first, wf_family_has(s->family, WF_HAS_WAVE32) ? 1 : 2);
}

wf_operand wf_value_operand(const wf_selector *s, wf_program_value value) {
  assert(value.kind != WF_VALUE_REGISTER || s->vgpr_of[value.number]);
  assert(value.kind != WF_VALUE_TRIP || s->trip_sgpr);
  assert(value.kind != WF_VALUE_LANE || s->lane_vgpr);
  if (value.kind == WF_VALUE_LANE)
    return wf_vgprs(s->lane_vgpr, 1);
  if (value.kind == WF_VALUE_REGISTER)
    return wf_vgprs(s->vgpr_of[value.number], 1);
  return value.kind == WF_VALUE_TRIP ? wf_sgprs(s->trip_sgpr, 1)
                                     : wf_constant(value.number);
}

void wf_emit_move(wf_selector *s, int vgpr, wf_operand source) {
  if (source.kind != WF_OPERAND_VGPR || source.number != vgpr)
    WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_MOV, 1, wf_vgprs(vgpr, 1),
            source);
}

void wf_emit_binary(wf_selector *s, wf_op op, int vgpr, wf_operand first,
                    wf_operand second) {
  assert(second.kind == WF_OPERAND_VGPR);
  if (op == WF_OP_V_ADD || op == WF_OP_V_SUB)
    WF_EMIT(s, WF_MACHINE_VECTOR_ALU, op, 2, wf_vgprs(vgpr, 1),
            wf_mask(s, WF_SGPR_VCC), first, second);
  else
    WF_EMIT(s, WF_MACHINE_VECTOR_ALU, op, 1, wf_vgprs(vgpr, 1), first, second);
}

wf_operand wf_value_in_vgpr(wf_selector *s, wf_program_value value) {
  wf_operand operand = wf_value_operand(s, value);
  if (operand.kind == WF_OPERAND_VGPR)
    return operand;
  int vgpr = wf_temporary_pair(s);
  wf_emit_move(s, vgpr, operand);
  return wf_vgprs(vgpr, 1);
}

// gfx6 has only buffer instructions, so an address grows into a descriptor. Its
// size is the largest, since only an addr64 access is not checked against that.
static wf_operand finish_address(wf_selector *s, int first) {
  if (wf_family_has(s->family, WF_HAS_FLAT))
    return wf_sgprs(first, 2);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(first + 2, 1),
          wf_constant(UINT32_MAX));
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(first + 3, 1),
          wf_constant(GFX6_DATA_FORMAT));
  return wf_sgprs(first, 4);
}

static int argument_width(const wf_selector *s, const wf_argument *argument) {
  return !wf_family_has(s->family, WF_HAS_FLAT) &&
                 argument->kind == WF_ARGUMENT_GLOBAL
             ? 4
             : argument->size / 4;
}

static void load_argument(wf_selector *s, const wf_argument *argument,
                          int first) {
  int words = argument->size / 4;
  assert(words == 1 || words == 2 || words == 4 || words == 8);
  uint32_t offset = (uint32_t)argument->offset;
  wf_operand position =
      wf_constant(s->believed->scalar_offsets_in_words ? offset / 4 : offset);
  if (s->believed->scalar_offsets_in_8_bits && position.number > UINT8_MAX) {
    position = wf_sgprs(first, 1);
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, position,
            wf_constant(offset));
  }
  WF_EMIT(s, WF_MACHINE_ACCESS, WF_OP_S_LOAD + __builtin_ctz((unsigned)words),
          1, wf_sgprs(first, words), wf_sgprs(KERNARG_SGPR, 2), position)
      ->access = (wf_access){.operation = WF_LOAD,
                             .unit = WF_UNIT_SMEM,
                             .spaces = WF_GLOBAL,
                             .invariant = true};
  if (argument->kind == WF_ARGUMENT_GLOBAL)
    finish_address(s, first);
}

// The marker makes the wait for the arguments come first, where it cannot stand
// in for a wait that a design has lost.
void wf_load_arguments(wf_selector *s) {
  int count = s->arguments.count, resident = 0;
  s->argument_sgprs = WF_NEW(s->arena, int, count);
  wf_operand *pinned = WF_NEW(s->arena, wf_operand, count);
  for (; resident < count && s->sgprs < RESIDENT_SGPRS; resident++) {
    const wf_argument *argument = &s->arguments.items[resident];
    int first = wf_take_sgprs(s, argument_width(s, argument));
    s->argument_sgprs[resident] = first;
    pinned[resident] = wf_sgprs(first, argument->size / 4);
    load_argument(s, argument, first);
  }
  if (resident)
    wf_emit(s, WF_MACHINE_INLINE, s->spelling->ops[WF_OP_PIN], 0, pinned,
            resident);
}

const wf_argument *wf_current_argument(const wf_selector *s) {
  return wf_statement_argument(&s->arguments, s->program, s->thread, s->index);
}

wf_operand wf_argument_operand(wf_selector *s, const wf_argument *argument) {
  int first = s->argument_sgprs[argument - s->arguments.items];
  if (!first) {
    first = wf_spare_sgpr(s) + (argument->kind == WF_ARGUMENT_SAMPLER ? 8 : 0);
    load_argument(s, argument, first);
  }
  return wf_sgprs(first, argument_width(s, argument));
}

static wf_operand relocation(wf_selector *s, const char *prefix,
                             const char *name, const char *kind) {
  wf_text text = {.arena = s->arena};
  wf_append(&text, prefix);
  wf_append(&text, name);
  wf_append(&text, kind);
  return (wf_operand){.kind = WF_OPERAND_SYMBOL, .text = text.data};
}

// The addends are the distances from the program counter to each literal.
wf_operand wf_address_of(wf_selector *s, const char *prefix, const char *name) {
  const wf_machine_kind alu = WF_MACHINE_SCALAR_ALU;
  int first = wf_spare_sgpr(s);
  wf_operand pair = wf_sgprs(first, 2);
  wf_operand low = wf_sgprs(first, 1), high = wf_sgprs(first + 1, 1);
  WF_EMIT(s, alu, WF_OP_S_GET_PC, 1, pair);
  if (s->believed->pc == WF_PC_WHOLE) {
    WF_EMIT(s, alu, WF_OP_S_ADD_64, 1, pair, pair,
            relocation(s, prefix, name, "@rel64+4"));
    return pair;
  }
  bool extends = s->believed->pc == WF_PC_SIGN_EXTENDED;
  if (extends)
    WF_EMIT(s, alu, WF_OP_S_SIGN_EXTEND, 1, high, high);
  WF_EMIT(s, alu, WF_OP_S_ADD, 1, low, low,
          relocation(s, prefix, name, extends ? "@rel32@lo+8" : "@rel32@lo+4"));
  WF_EMIT(
      s, alu, WF_OP_S_ADD_CARRY, 1, high, high,
      relocation(s, prefix, name, extends ? "@rel32@hi+16" : "@rel32@hi+12"));
  return pair;
}

wf_operand wf_symbol_operand(wf_selector *s, int location) {
  const char *name = s->program->locations.items[location].name;
  return finish_address(s,
                        (int)wf_address_of(s, WF_SYMBOL_PREFIX, name).number);
}

// Executes the scalar and vector ALU instructions of opcodes/meaning.h.
#include "lane/arithmetic.h"

#include "lane/registers.h"
#include "lane/world.h"
#include "opcodes/classes.h"

#include <stdlib.h>
#include <string.h>

typedef struct execution {
  wf_lane_machine *machine;
  const wf_instruction *instruction;
  const wf_meaning *meaning;
  const wf_operand *operands;
  int count;
  wf_type type;
  bool scalar;
  wf_word *mask; // that the lanes run so far have made
} execution;

static const wf_word junk;

// The text after `name` among the modifiers, or NULL.
static const char *modifier(const execution *e, const char *name) {
  const char *all = e->instruction->modifiers;
  const char *found = all ? strstr(all, name) : NULL;
  return found ? found + strlen(name) : NULL;
}

// SDWA selects a byte or a half of each of two sources, which come last but for
// a mask.
static wf_word select_part(const execution *e, int index, wf_word word) {
  int last =
      e->count - 1 - (e->meaning->shape == WF_SHAPE_SELECT || e->count > 4);
  bool is_second = index == last && modifier(e, "src1_sel:");
  const char *part = modifier(e, is_second ? "src1_sel:" : "src0_sel:");
  if (!part || index > last || wf_starts_with(part, "DWORD"))
    return word;
  unsigned bits = *part == 'B' ? 8 : 16;
  unsigned number = (unsigned)strtoul(part + strcspn(part, "0123"), NULL, 10);
  return wf_extract_field(WF_U32, word, wf_known_word((uint64_t)number * bits),
                          wf_known_word(bits));
}

static wf_word source_of_width(const execution *e, int index, unsigned width) {
  if (index < 0 || index >= e->count) {
    wf_not_followed(e->machine);
    return junk;
  }
  if (e->instruction->modifiers && width <= 32)
    return wf_narrow(
        select_part(e, index,
                    wf_read_operand(e->machine, &e->operands[index], 32)),
        width);
  wf_word word = wf_read_operand(e->machine, &e->operands[index], width);
  if (!(e->meaning->traits & WF_TRAIT_SHORT) || index < e->count - 1)
    return word;
  return e->type.is_signed ? wf_compute(WF_ALU_EXTEND_16, WF_U32, word, word)
                           : wf_narrow(word, 16);
}

// This lane's bit of a mask, as the lowest.
static wf_word lane_bit(const execution *e, wf_word mask) {
  mask.bits >>= e->machine->lane;
  mask.known >>= e->machine->lane;
  return wf_narrow(mask, 1);
}

static wf_word source(const execution *e, int index) {
  return source_of_width(e, index, e->type.width);
}

static wf_word apply(const execution *e, wf_type type, wf_word a, wf_word b) {
  if (e->meaning->traits & WF_TRAIT_SWAPPED)
    return wf_compute(e->meaning->first, type, b, a);
  return wf_compute(e->meaning->first, type, a, b);
}

static wf_word scc(const execution *e) {
  return wf_read_sgprs(e->machine, WF_SGPR_SCC, 32);
}

static void set_scc(const execution *e, wf_word bit) {
  wf_write_sgprs(e->machine, WF_SGPR_SCC, 32, wf_narrow(bit, 1));
}

static void set_result(const execution *e, wf_word result) {
  wf_write_operand(e->machine, &e->operands[0], e->type.width, result);
  if (e->scalar && e->meaning->traits & WF_TRAIT_SETS_SCC)
    set_scc(e, wf_compute(WF_ALU_UNEQUAL, e->type, result, wf_known_word(0)));
  if (e->scalar && e->meaning->traits & WF_TRAIT_JUNKS_SCC)
    set_scc(e, junk);
}

// A vector instruction writes 0 to a mask for each lane that is not active.
// Lane 0 runs last, and only then is the mask written.
static wf_word lane_mask(const execution *e, wf_word bit) {
  e->mask->bits |= (bit.bits & 1) << e->machine->lane;
  e->mask->known |= (bit.known & 1) << e->machine->lane;
  return wf_compute(WF_ALU_AND, WF_U64, *e->mask, wf_exec(e->machine));
}

static void set_mask(const execution *e, int index, wf_word mask) {
  if (!e->machine->lane)
    wf_write_operand(e->machine, &e->operands[index],
                     e->machine->kernel->wave_size, mask);
}

static void set_named_mask(const execution *e, int sgpr, wf_word mask) {
  if (!e->machine->lane)
    wf_write_sgprs(e->machine, sgpr, e->machine->kernel->wave_size, mask);
}

static void move(const execution *e) {
  const wf_operand *to = &e->operands[0], *from = &e->operands[e->count - 1];
  if (e->type.width != 32 || !wf_is_vector(to) || !wf_is_vector(from) ||
      e->instruction->modifiers) {
    set_result(e, source(e, 1));
    return;
  }
  if (e->machine->lane)
    return;
  wf_lane_register *registers = e->machine->registers;
  wf_move_active_lanes(e->machine,
                       &registers[wf_register_of(e->machine, to, 0)],
                       registers[wf_register_of(e->machine, from, 0)]);
}

// op_sel picks the word of each source.
static void packed_move(const execution *e) {
  const char *selection = modifier(e, "op_sel:[");
  wf_word result = wf_known_word(0);
  for (int part = 0; part < 2; part++) {
    bool high =
        selection && strlen(selection) > 2 && selection[2 * part] == '1';
    wf_word word =
        wf_extract_field(WF_U64, source_of_width(e, 1 + part, 64),
                         wf_known_word(high ? 32 : 0), wf_known_word(32));
    word = wf_compute(WF_ALU_SHIFT_LEFT, WF_U64, word,
                      wf_known_word(part ? 32 : 0));
    result = wf_compute(WF_ALU_OR, WF_U64, result, word);
  }
  wf_write_operand(e->machine, &e->operands[0], 64, result);
}

static void choose(const execution *e) {
  if (e->scalar) {
    set_result(e, wf_select_word(scc(e), source(e, 1), source(e, 2)));
    return;
  }
  wf_word mask = e->count > 3 ? source_of_width(e, 3, 32)
                              : wf_read_sgprs(e->machine, WF_SGPR_VCC, 32);
  set_result(e, wf_select_word(lane_bit(e, mask), source(e, 2), source(e, 1)));
}

static void compute(const execution *e) {
  bool unary = e->meaning->first < WF_ALU_AND;
  wf_word result =
      apply(e, e->type, source(e, 1), unary ? wf_known_word(0) : source(e, 2));
  if (e->machine->lane &&
      wf_has_trait(e->instruction, WF_CLASS_COUNTS_LOW_LANES))
    result = wf_compute(WF_ALU_ADD, WF_U32, result,
                        wf_compute(WF_ALU_COUNT_ONES, WF_U32,
                                   wf_narrow(source(e, 1), e->machine->lane),
                                   wf_known_word(0)));
  if (modifier(e, "clamp"))
    result = wf_compute(WF_ALU_SUBTRACT_TO_ZERO, e->type, source(e, 1),
                        source(e, 2));
  if (e->meaning->second)
    result = wf_compute(e->meaning->second, e->type, result, source(e, 3));
  set_result(e, result);
}

// A vector sum names its carries, if it has any: d, [out,] a, b [, in].
static void sum(const execution *e) {
  int first = e->count > 3 ? 2 : 1;
  wf_word total = apply(e, WF_U64, source(e, first), source(e, first + 1));
  if (e->count > 4 || e->meaning->traits & WF_TRAIT_CARRY_IN) {
    wf_word carry = e->scalar ? scc(e) : lane_bit(e, source_of_width(e, 4, 32));
    total = wf_compute(e->meaning->first, WF_U64, total, wf_narrow(carry, 1));
  }
  wf_word carry = wf_compute(WF_ALU_BIT_IS_1, WF_U64, total, wf_known_word(32));
  if (modifier(e, "clamp"))
    total = wf_select_word(carry, wf_known_word(0), total);
  set_result(e, total);
  if (first == 2)
    set_mask(e, 1, lane_mask(e, carry));
  else if (!e->scalar &&
           wf_roles_of(e->machine->family, e->instruction).writes &
               WF_IMPLICIT_VCC)
    set_named_mask(e, WF_SGPR_VCC, lane_mask(e, carry));
  else if (e->scalar && e->type.width == 32) // signed overflow is not followed
    set_scc(e, e->type.is_signed ? junk : carry);
}

static void wide_multiply_add(const execution *e) {
  int first = e->count - 3;
  wf_word product = wf_compute(WF_ALU_MULTIPLY, WF_U64, source(e, first),
                               source(e, first + 1));
  wf_write_operand(e->machine, &e->operands[0], 64,
                   wf_compute(WF_ALU_ADD, WF_U64, product,
                              source_of_width(e, first + 2, 64)));
  if (first == 2)
    set_mask(e, 1, lane_mask(e, junk));
}

// The scalar form packs the offset and the width in one operand.
static void field(const execution *e) {
  wf_word offset = source(e, 2);
  wf_word width = e->scalar
                      ? wf_extract_field(WF_U32, offset, wf_known_word(16),
                                         wf_known_word(7))
                      : wf_narrow(source(e, 3), 5);
  set_result(e, wf_extract_field(e->type, source(e, 1), offset, width));
}

static void truth_table(const execution *e) {
  enum { BITFIELD_INSERT = 0xca };
  const char *given = modifier(e, "bitop3:");
  unsigned table = given ? (unsigned)strtoul(given, NULL, 0) : 0;
  if (strstr(e->instruction->opcode->stem, "bfi"))
    table = BITFIELD_INSERT;
  set_result(e,
             wf_look_up_bits(table, source(e, 1), source(e, 2),
                             e->count > 3 ? source(e, 3) : wf_known_word(0)));
}

static void compare(const execution *e) {
  wf_word bit =
      apply(e, e->type, source(e, e->count - 2), source(e, e->count - 1));
  if (e->scalar) {
    set_scc(e, bit);
    return;
  }
  wf_word mask = lane_mask(e, bit);
  if (e->count > 2)
    set_mask(e, 0, mask);
  if (e->meaning->shape == WF_SHAPE_COMPARE_TO_EXEC)
    set_named_mask(e, WF_SGPR_EXEC, mask);
  else if (e->count == 2)
    set_named_mask(e, WF_SGPR_VCC, mask);
}

static void save_exec(const execution *e) {
  wf_word old = wf_read_sgprs(e->machine, WF_SGPR_EXEC, e->type.width);
  wf_word exec = apply(e, e->type, source(e, 1), old);
  wf_write_operand(e->machine, &e->operands[0], e->type.width, old);
  wf_write_sgprs(e->machine, WF_SGPR_EXEC, e->type.width, exec);
  set_scc(e, wf_compute(WF_ALU_UNEQUAL, e->type, exec, wf_known_word(0)));
}

// v_readfirstlane takes the lowest active lane, or lane 0 if there is none.
static void access_lane(const execution *e) {
  wf_lane_machine *machine = e->machine;
  bool reads = e->meaning->shape == WF_SHAPE_READ_LANE;
  wf_word number = wf_known_word(0);
  if (e->count > 2)
    number = source(e, 2);
  else if (!(wf_active_lanes(machine) & 1) && wf_exec(machine).bits)
    number = wf_compute(WF_ALU_FIRST_ONE, WF_U64, wf_exec(machine), number);
  if (e->count < 2 || !wf_is_vector(&e->operands[reads])) {
    wf_not_followed(machine);
    return;
  }
  if (!wf_require_known(machine, number, "the lane number"))
    return;
  unsigned lane = (unsigned)number.bits & (machine->kernel->wave_size - 1);
  wf_lane_register *held =
      &machine->registers[wf_register_of(machine, &e->operands[reads], 0)];
  if (reads)
    set_result(e, wf_register_word(wf_read_lane(machine, *held, lane)));
  else
    wf_write_lane(machine, held, lane, source(e, 1));
}

// SH_MEM_BASES holds the top 16 bits of the two apertures. The other hardware
// registers that kernels read give a wave's place in its grid, which is 0.
static void get_register(const execution *e) {
  const char *text = e->count > 1 ? e->operands[1].text : NULL;
  wf_word value = junk;
  if (text && strstr(text, "MEM_BASES, 16, 16"))
    value = wf_known_word(WF_REGION_LDS_APERTURE >> 16);
  else if (text && strstr(text, "MEM_BASES, 0, 16"))
    value = wf_known_word(WF_REGION_SCRATCH_APERTURE >> 16);
  else if (text && strstr(text, "IB_STS2"))
    value = wf_known_word(0);
  set_result(e, value);
}

static void update(const execution *e) {
  set_result(e, apply(e, e->type, source(e, 0), source(e, 1)));
}

// Symbols are taken relative to this one address (world.c).
static void get_pc(const execution *e) {
  wf_write_operand(e->machine, &e->operands[0], 64,
                   wf_known_word(wf_address_in(WF_REGION_CODE, 0)));
}

static void (*const handlers[])(const execution *) = {
    [WF_SHAPE_MOVE] = move,
    [WF_SHAPE_PACKED_MOVE] = packed_move,
    [WF_SHAPE_SELECT] = choose,
    [WF_SHAPE_COMPUTE] = compute,
    [WF_SHAPE_UPDATE] = update,
    [WF_SHAPE_SUM] = sum,
    [WF_SHAPE_WIDE_MULTIPLY_ADD] = wide_multiply_add,
    [WF_SHAPE_FIELD] = field,
    [WF_SHAPE_TRUTH_TABLE] = truth_table,
    [WF_SHAPE_COMPARE] = compare,
    [WF_SHAPE_COMPARE_TO_EXEC] = compare,
    [WF_SHAPE_SAVE_EXEC] = save_exec,
    [WF_SHAPE_READ_LANE] = access_lane,
    [WF_SHAPE_WRITE_LANE] = access_lane,
    [WF_SHAPE_GET_PC] = get_pc,
    [WF_SHAPE_GET_REGISTER] = get_register,
};

// Of SDWA, only the selection of sources is followed; and of clamps, only that
// of an unsigned difference.
static bool follows_modifiers(const wf_instruction *instruction,
                              const wf_meaning *meaning) {
  wf_shape shape = meaning->shape;
  if (strcmp(instruction->modifiers, "clamp") == 0)
    return (shape == WF_SHAPE_SUM || shape == WF_SHAPE_COMPUTE) &&
           meaning->first == WF_ALU_SUBTRACT && !meaning->type.is_signed &&
           meaning->type.width == 32 && !(meaning->traits & WF_TRAIT_CARRY_IN);
  if (!strstr(instruction->opcode->name, "_sdwa"))
    return shape == WF_SHAPE_PACKED_MOVE || shape == WF_SHAPE_TRUTH_TABLE;
  for (const char *at = instruction->modifiers; at && *(at += strspn(at, " "));
       at += strcspn(at, " "))
    if (!wf_starts_with(at, "src") && !wf_starts_with(at, "dst_unused:") &&
        !wf_starts_with(at, "dst_sel:DWORD"))
      return false;
  return true;
}

bool wf_execute_arithmetic(wf_lane_machine *machine,
                           const wf_instruction *instruction,
                           const wf_meaning *meaning) {
  wf_shape shape = meaning->shape;
  if ((int)shape >= WF_COUNT(handlers) || !handlers[shape] ||
      instruction->operand_count < 1 ||
      (instruction->modifiers && !follows_modifiers(instruction, meaning)))
    return wf_not_followed(machine);
  wf_word mask = junk;
  execution e = {machine,
                 instruction,
                 meaning,
                 instruction->operands,
                 instruction->operand_count,
                 meaning->type,
                 instruction->opcode->name[0] == 's',
                 &mask};
  bool runs_once =
      e.scalar || shape == WF_SHAPE_READ_LANE || shape == WF_SHAPE_WRITE_LANE;
  for (unsigned left = runs_once ? 1 : machine->kernel->lanes; left > 0;
       left--) {
    machine->lane = left - 1;
    handlers[shape](&e);
  }
  return !wf_failed(machine);
}

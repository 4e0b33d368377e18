// Reading and writing operands. The launch's lanes are computed; the others of
// a vector register only keep what v_writelane put there, through moves and
// spills.
#include "lane/registers.h"

#include "lane/world.h"

#include <stdlib.h>
#include <string.h>

bool wf_is_vector(const wf_operand *operand) {
  return operand->kind == WF_OPERAND_VGPR || operand->kind == WF_OPERAND_AGPR;
}

int wf_register_of(const wf_lane_machine *machine, const wf_operand *operand,
                   int word) {
  if (word >= operand->width)
    return -1;
  int number = (int)operand->number + word;
  if (operand->kind == WF_OPERAND_SGPR)
    return operand->number == WF_SGPR_NULL ? -1 : number;
  if (operand->kind == WF_OPERAND_VGPR)
    return WF_SGPR_COUNT + number;
  return operand->kind == WF_OPERAND_AGPR ? machine->kernel->first_agpr + number
                                          : -1;
}

wf_word wf_register_word(wf_lane_register held) {
  return wf_narrow((wf_word){held.bits, held.known, held.history}, 32);
}

void wf_set_register(wf_lane_register *held, wf_word word) {
  held->bits = (uint32_t)word.bits;
  held->known = (uint32_t)word.known;
  held->history = word.history;
}

static wf_word high_part(wf_word word) {
  word.bits >>= 32;
  word.known >>= 32;
  return word;
}

static wf_word read_registers(const wf_lane_register *registers,
                              unsigned width) {
  if (width <= 32)
    return wf_register_word(registers[0]);
  return (wf_word){
      (uint64_t)registers[1].bits << 32 | registers[0].bits,
      (uint64_t)registers[1].known << 32 | registers[0].known,
      wf_join_histories(registers[0].history, registers[1].history)};
}

wf_word wf_read_sgprs(const wf_lane_machine *machine, int first,
                      unsigned width) {
  return read_registers(&machine->registers[first], width);
}

void wf_write_sgprs(wf_lane_machine *machine, int first, unsigned width,
                    wf_word word) {
  wf_set_register(&machine->registers[first], word);
  if (width > 32)
    wf_set_register(&machine->registers[first + 1], high_part(word));
}

wf_word wf_exec(const wf_lane_machine *machine) {
  return wf_read_sgprs(machine, WF_SGPR_EXEC, machine->kernel->wave_size);
}

uint32_t wf_active_lanes(const wf_lane_machine *machine) {
  return machine->registers[WF_SGPR_EXEC].bits &
         (uint32_t)wf_low_bits(machine->kernel->lanes);
}

// An inline constant such as 1.0 stands for its bits.
static uint64_t number_value(const wf_operand *operand, unsigned width) {
  if (!operand->text || !strchr(operand->text, '.'))
    return (uint64_t)operand->number;
  union {
    double real;
    uint64_t bits;
  } wide = {strtod(operand->text, NULL)};
  union {
    float real;
    uint32_t bits;
  } narrow = {(float)wide.real};
  return width > 32 ? wide.bits : narrow.bits;
}

static wf_word read_constant(wf_lane_machine *machine,
                             const wf_operand *operand, unsigned width) {
  uint64_t value = 0;
  if (operand->kind == WF_OPERAND_NUMBER)
    value = number_value(operand, width);
  else if (operand->kind == WF_OPERAND_LABEL ||
           (operand->kind == WF_OPERAND_SYMBOL &&
            !wf_symbol_value(machine, operand->text, &value)))
    wf_give_up(machine, "the value of '%s' is not known",
               operand->text ? operand->text : "a label");
  return wf_narrow(wf_known_word(value), width);
}

wf_word wf_read_operand(wf_lane_machine *machine, const wf_operand *operand,
                        unsigned width) {
  int held = wf_register_of(machine, operand, 0);
  if (held < 0)
    return read_constant(machine, operand, width);
  const wf_lane_register *registers = &machine->registers[held];
  wf_lane_register of_lane[2] = {0};
  if (machine->lane && wf_is_vector(operand)) {
    for (int part = 0; part < 2 && part < operand->width; part++)
      of_lane[part] = wf_read_lane(machine, registers[part], machine->lane);
    registers = of_lane;
  }
  wf_word word = read_registers(registers, operand->width > 1 ? width : 32);
  if (operand->half == WF_HIGH_HALF) {
    word.bits >>= 16;
    word.known >>= 16;
  }
  return wf_narrow(word, operand->half ? 16 : width);
}

wf_lane_register wf_read_lane(const wf_lane_machine *machine,
                              wf_lane_register held, unsigned lane) {
  if (lane == 0)
    return held;
  if (!held.other_lanes)
    return (wf_lane_register){0};
  return machine->lanes.items[held.other_lanes - 1].registers[lane];
}

// Gives the register a copy of its other lanes, which the caller may change.
static wf_lane_register *own_lanes(wf_lane_machine *machine,
                                   wf_lane_register *held) {
  wf_lane_set copy = {0};
  if (held->other_lanes)
    copy = machine->lanes.items[held->other_lanes - 1];
  machine->lanes.count = machine->state.lane_set_count;
  wf_lane_set *fresh = WF_PUSH(machine->arena, &machine->lanes);
  *fresh = copy;
  if (machine->lanes.count == WF_MAX_STEPS)
    wf_give_up(machine, "a run writes more than %d single lanes", WF_MAX_STEPS);
  machine->state.lane_set_count = machine->lanes.count;
  held->other_lanes = (uint16_t)machine->lanes.count;
  return fresh->registers;
}

void wf_write_lane(wf_lane_machine *machine, wf_lane_register *held,
                   unsigned lane, wf_word word) {
  wf_set_register(lane ? &own_lanes(machine, held)[lane] : held, word);
}

// The active lanes from `first` on, which is not 0.
static void move_other_lanes(wf_lane_machine *machine, wf_lane_register *to,
                             wf_lane_register from, unsigned first) {
  wf_word exec = wf_exec(machine);
  uint64_t all = wf_low_bits(machine->kernel->wave_size);
  uint64_t touched = (exec.bits | ~exec.known) & all & ~wf_low_bits(first);
  if (!touched || to->other_lanes == from.other_lanes)
    return;
  if ((exec.bits & touched) == all - 1) {
    to->other_lanes = from.other_lanes;
    return;
  }
  wf_lane_register *lanes = own_lanes(machine, to);
  for (unsigned lane = first; lane < WF_LANES; lane++)
    if (touched >> lane & 1)
      lanes[lane] = exec.bits >> lane & 1 ? wf_read_lane(machine, from, lane)
                                          : (wf_lane_register){0};
}

static bool is_active(wf_lane_machine *machine, unsigned lane) {
  wf_lane_register exec = machine->registers[WF_SGPR_EXEC];
  if (!(exec.known >> lane & 1))
    wf_require_known(machine, wf_exec(machine), "EXEC");
  return exec.bits >> lane & 1;
}

void wf_move_active_lanes(wf_lane_machine *machine, wf_lane_register *to,
                          wf_lane_register from) {
  if (is_active(machine, 0))
    wf_set_register(to, wf_register_word(from));
  move_other_lanes(machine, to, from, 1);
}

// What a 16-bit result leaves in the rest of a whole register depends on the
// generation, so it is junk.
static wf_word place_half(wf_lane_register old, wf_half half, wf_word word) {
  unsigned shift = half == WF_HIGH_HALF ? 16 : 0;
  uint32_t kept = half == WF_WHOLE ? 0 : ~(UINT32_C(0xffff) << shift);
  word.bits = (word.bits & 0xffff) << shift | (old.bits & kept);
  word.known = (word.known & 0xffff) << shift | (old.known & kept);
  return word;
}

void wf_fill_register(wf_lane_machine *machine, int index, unsigned lane,
                      wf_half half, wf_word word) {
  wf_lane_register *held = &machine->registers[index];
  if (half != WF_WHOLE)
    word = place_half(wf_read_lane(machine, *held, lane), half, word);
  wf_write_lane(machine, held, lane, word);
}

// Lane 0 also stands for the lanes that are not computed, which get junk.
void wf_write_operand(wf_lane_machine *machine, const wf_operand *operand,
                      unsigned width, wf_word word) {
  unsigned lane = machine->lane;
  for (int part = 0; part < (width > 32 ? 2 : 1); part++) {
    int index = wf_register_of(machine, operand, part);
    if (index < 0)
      return;
    wf_lane_register *held = &machine->registers[index];
    if (width == 16)
      word =
          place_half(wf_read_lane(machine, *held, lane), operand->half, word);
    wf_word value = part ? high_part(word) : word;
    if (!wf_is_vector(operand)) {
      *held = (wf_lane_register){0};
      wf_set_register(held, value);
      continue;
    }
    if (is_active(machine, lane))
      wf_write_lane(machine, held, lane, value);
    if (!lane)
      move_other_lanes(machine, held, (wf_lane_register){0},
                       machine->kernel->lanes);
  }
}

void wf_number_lanes(wf_lane_machine *machine) {
  for (unsigned lane = 1; lane < machine->kernel->lanes; lane++)
    for (int axis = 0; axis < 3; axis++)
      wf_write_lane(machine, &machine->registers[WF_SGPR_COUNT + axis], lane,
                    wf_known_word(axis ? 0 : lane));
}

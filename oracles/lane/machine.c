// The machine's main loop: control flow, barriers, markers, and how it fails.
#include "lane/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool stop(wf_lane_machine *machine, bool wrong, const char *reason) {
  if (wf_failed(machine))
    return false;
  wf_traces *traces = machine->traces;
  const wf_decoded *at = machine->current;
  traces->status = wrong ? WF_TRACE_WRONG_CODE : WF_TRACE_INCONCLUSIVE;
  traces->reason = wf_copy_text(machine->arena, reason, strlen(reason));
  traces->thread = machine->kernel->thread;
  traces->function = at ? at->function : 0;
  traces->instruction = at ? at->index - (at->index && !at->instruction) : 0;
  return false;
}

static WF_PRINTF(3, 0) bool stop_with(wf_lane_machine *machine, bool wrong,
                                      const char *format, va_list arguments) {
  char reason[512];
  vsnprintf(reason, sizeof reason, format, arguments);
  return stop(machine, wrong, reason);
}

bool wf_give_up(wf_lane_machine *machine, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  stop_with(machine, false, format, arguments);
  va_end(arguments);
  return false;
}

bool wf_wrong_code(wf_lane_machine *machine, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  stop_with(machine, true, format, arguments);
  va_end(arguments);
  return false;
}

bool wf_not_followed(wf_lane_machine *machine) {
  if (!machine->current->instruction)
    return wf_wrong_code(machine, "the code runs past the end of its function");
  wf_text text = {.arena = machine->arena};
  wf_print_instruction(&text, machine->current->instruction);
  return wf_give_up(machine, "unknown instruction '%s'", wf_text_string(&text));
}

bool wf_require_known(wf_lane_machine *machine, wf_word word,
                      const char *what) {
  if (wf_is_known(word))
    return true;
  if (!machine->state.missed_spill)
    return wf_give_up(machine, "%s depends on an undefined register", what);
  machine->current =
      &machine->kernel->instructions[machine->state.missed_spill - 1];
  return wf_wrong_code(machine,
                       "spill with EXEC = 0: it runs at a join before EXEC is "
                       "restored, and %s is lost",
                       what);
}

wf_step wf_plain_step(const wf_lane_machine *machine, wf_step_kind kind) {
  return (wf_step){.kind = kind,
                   .function = machine->current->function,
                   .instruction = machine->current->index,
                   .location = -1,
                   .destination = -1,
                   .inactive = !wf_lane_is_active(machine)};
}

bool wf_add_step(wf_lane_machine *machine, wf_step step) {
  if (machine->state.step_count == WF_MAX_STEPS)
    return wf_give_up(machine, "a run takes more than %d memory steps",
                      WF_MAX_STEPS);
  machine->steps[machine->state.step_count++] = step;
  return true;
}

static bool add_plain_step(wf_lane_machine *machine, wf_step_kind kind) {
  return wf_add_step(machine, wf_plain_step(machine, kind));
}

static bool branch(wf_lane_machine *machine) {
  const wf_meaning *meaning = machine->current->meaning;
  if (meaning->first) {
    unsigned width =
        meaning->tested == WF_SGPR_SCC ? 32 : machine->kernel->wave_size;
    wf_word taken = wf_compute(meaning->first, WF_U64,
                               wf_read_sgprs(machine, meaning->tested, width),
                               wf_known_word(0));
    if (!wf_require_known(machine, taken, "the branch condition"))
      return false;
    if (!taken.bits)
      return true;
    if (meaning->tested == WF_SGPR_EXEC && meaning->first == WF_ALU_EQUAL)
      machine->state.skipping = true;
  }
  machine->state.next = machine->current->target;
  return true;
}

static bool jump(wf_lane_machine *machine, bool calls) {
  const wf_instruction *instruction = machine->current->instruction;
  const wf_kernel *kernel = machine->kernel;
  if (instruction->operand_count != 1 + calls)
    return wf_not_followed(machine);
  wf_word target = wf_read_operand(machine, &instruction->operands[calls], 64);
  if (!wf_require_known(machine, target, "the jump's target"))
    return false;
  uint64_t index = target.bits - wf_address_in(WF_REGION_CODE, 0);
  if (index >= (uint64_t)kernel->entries[kernel->code->count])
    return wf_wrong_code(machine, "wild address: the jump leaves the code");
  if (calls)
    wf_write_operand(machine, &instruction->operands[0], 64,
                     wf_known_word(wf_address_in(
                         WF_REGION_CODE, (uint32_t)machine->state.next)));
  machine->state.next = (int)index;
  return true;
}

// Barrier -1 is the workgroup's; named and cluster barriers are not followed.
static bool split_barrier(wf_lane_machine *machine, wf_step_kind kind) {
  const wf_instruction *instruction = machine->current->instruction;
  if (instruction->operand_count != 1 ||
      instruction->operands[0].kind != WF_OPERAND_NUMBER ||
      (uint16_t)instruction->operands[0].number != UINT16_MAX)
    return wf_not_followed(machine);
  if (machine->current->meaning->traits & WF_TRAIT_JUNKS_SCC)
    wf_write_sgprs(machine, WF_SGPR_SCC, 32, wf_narrow((wf_word){0}, 1));
  return add_plain_step(machine, kind);
}

// "; out rN REGISTER" and "; lds NAME REGISTER".
static bool marker(wf_lane_machine *machine, bool is_output) {
  const wf_instruction *instruction = machine->current->instruction;
  if (instruction->operand_count != 2 || !instruction->operands[0].text)
    return wf_not_followed(machine);
  const char *name = instruction->operands[0].text;
  wf_word value = wf_read_operand(machine, &instruction->operands[1], 32);
  if (!wf_require_known(machine, value, name))
    return false;
  if (is_output) {
    char *end = NULL;
    unsigned long number = name[0] == 'r' ? strtoul(name + 1, &end, 10) : 0;
    if (!end || end == name + 1 || *end || number >= WF_MAX_REGISTERS)
      return wf_give_up(machine, "'%s' is no register of the program", name);
    machine->state.outputs[number] = (uint32_t)value.bits;
    machine->state.reported[number / 64] |= UINT64_C(1) << number % 64;
  } else if (machine->scouting) {
    int location = wf_location_named(machine->program, name, strlen(name));
    if (location < 0 ||
        machine->program->locations.items[location].space != WF_LOCAL)
      return wf_give_up(machine, "'%s' is no local of the program", name);
    machine->kernel->placed_locals |= UINT64_C(1) << location;
    machine->kernel->lds_address[location] = (uint32_t)value.bits;
  }
  return true;
}

// Both halves of a dual instruction read their sources before either writes.
static bool arithmetic(wf_lane_machine *machine) {
  const wf_decoded *current = machine->current;
  const wf_instruction *first = current->instruction;
  if (!current->dual)
    return wf_execute_arithmetic(machine, first, current->meaning);
  if (first->operand_count < 1 || !wf_is_vector(&first->operands[0]))
    return wf_not_followed(machine);
  wf_cell *result = &machine->cells[wf_cell_of(machine, first->operands, 0)];
  wf_cell before = *result;
  wf_execute_arithmetic(machine, first, current->meaning);
  wf_cell after = *result;
  *result = before;
  wf_execute_arithmetic(machine, first->dual, current->dual);
  *result = after;
  return !wf_failed(machine);
}

static bool execute(wf_lane_machine *machine, wf_shape shape) {
  switch (shape) {
  case WF_SHAPE_UNKNOWN:
    return wf_not_followed(machine);
  case WF_SHAPE_NOTHING:
  case WF_SHAPE_MESSAGE:
  case WF_SHAPE_SET_REGISTER:
    return true;
  case WF_SHAPE_BRANCH:
    return branch(machine);
  case WF_SHAPE_JUMP:
  case WF_SHAPE_CALL:
    return jump(machine, shape == WF_SHAPE_CALL);
  case WF_SHAPE_BARRIER:
    return add_plain_step(machine, WF_STEP_SIGNAL) &&
           add_plain_step(machine, WF_STEP_LEAVE);
  case WF_SHAPE_SIGNAL:
    return split_barrier(machine, WF_STEP_SIGNAL);
  case WF_SHAPE_LEAVE:
    return split_barrier(machine, WF_STEP_LEAVE);
  case WF_SHAPE_WAIT:
    return add_plain_step(machine, WF_STEP_WAIT);
  case WF_SHAPE_CACHE:
    return add_plain_step(machine, WF_STEP_CACHE);
  case WF_SHAPE_OUT:
  case WF_SHAPE_LDS_ADDRESS:
    return marker(machine, shape == WF_SHAPE_OUT);
  default:
    return shape >= WF_SHAPE_LOAD ? wf_execute_memory(machine)
                                  : arithmetic(machine);
  }
}

wf_pause wf_run_machine(wf_lane_machine *machine) {
  wf_machine_state *state = &machine->state;
  while (!state->pending_count) {
    int at = state->next++;
    machine->current = &machine->kernel->instructions[at];
    state->executed++;
    if (state->skipping && wf_lane_is_active(machine))
      state->skipping = false;
    wf_shape shape = machine->current->meaning->shape;
    if (shape == WF_SHAPE_END)
      return WF_PAUSE_END;
    if (!execute(machine, shape))
      return WF_PAUSE_FAILED;
    if (state->next <= at)
      return WF_PAUSE_LOOP;
  }
  return WF_PAUSE_ACCESS;
}

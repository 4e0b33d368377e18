// The machine's main loop: control flow and markers.
#include "lane/machine.h"

#include "lane/arithmetic.h"
#include "lane/barrier.h"
#include "lane/explained.h"
#include "lane/liveness.h"
#include "lane/memory.h"
#include "lane/registers.h"
#include "lane/world.h"
#include "opcodes/classes.h"

#include <assert.h>

#include <stdlib.h>
#include <string.h>

static bool add_plain_step(wf_lane_machine *machine, wf_lane_step_kind kind) {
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
    taken.bits ^= machine->state.defied_branch == 1;
    machine->state.defied_branch -= machine->state.defied_branch > 0;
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
    return wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                         "wild address: the jump leaves the code");
  if (calls)
    wf_write_operand(machine, &instruction->operands[0], 64,
                     wf_known_word(wf_address_in(
                         WF_REGION_CODE, (uint32_t)machine->state.next)));
  machine->state.next = (int)index;
  return true;
}

static bool report_output(wf_lane_machine *machine, const char *name) {
  char *end = NULL;
  unsigned long number = name[0] == 'r' ? strtoul(name + 1, &end, 10) : 0;
  if (!end || end == name + 1 || *end || number >= WF_MAX_OUTPUTS)
    return wf_give_up(machine, "'%s' is no register of the program", name);
  for (unsigned left = machine->kernel->lanes; left > 0; left--) {
    machine->lane = left - 1;
    wf_word value = wf_read_operand(
        machine, &machine->current->instruction->operands[1], 32);
    if (!machine->kernel->has_open_reads)
      wf_require_known(machine, value, name);
    machine->junk_outputs[machine->lane][number] = !wf_is_known(value);
    machine->outputs[machine->lane][number] = (uint32_t)value.bits;
  }
  machine->state.reported[number / 64] |= UINT64_C(1) << number % 64;
  return !wf_failed(machine);
}

// "; out rN REGISTER" and "; lds NAME REGISTER".
static bool marker(wf_lane_machine *machine, bool is_output) {
  const wf_instruction *instruction = machine->current->instruction;
  if (instruction->operand_count != 2 || !instruction->operands[0].text)
    return wf_not_followed(machine);
  const char *name = instruction->operands[0].text;
  if (is_output)
    return report_output(machine, name);
  wf_word value = wf_read_operand(machine, &instruction->operands[1], 32);
  if (!wf_require_known(machine, value, name))
    return false;
  if (machine->finding_lds) {
    const wf_graph *graph = machine->launch->graph;
    int object = wf_object_named(graph, name, strlen(name));
    if (object < 0 || graph->objects.items[object].space != WF_LOCAL)
      return wf_give_up(machine, "'%s' is no local of the program", name);
    machine->kernel->has_placed_locals = true;
    machine->kernel->lds_address[object] = (uint32_t)value.bits;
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
  wf_lane_register *result =
      &machine->registers[wf_register_of(machine, first->operands, 0)];
  wf_lane_register before = *result;
  wf_execute_arithmetic(machine, first, current->meaning);
  wf_lane_register after = *result;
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
    return true;
  case WF_SHAPE_MESSAGE:
    // The wait checker judges what a wave does without its registers.
    return wf_frees_vgprs(machine->family, machine->current->instruction) ||
           wf_not_followed(machine);
  case WF_SHAPE_SET_REGISTER:
    return wf_is_harmless_setting(machine->family,
                                  machine->current->instruction) ||
           wf_not_followed(machine);
  case WF_SHAPE_BRANCH:
    return branch(machine);
  case WF_SHAPE_JUMP:
  case WF_SHAPE_CALL:
    return jump(machine, shape == WF_SHAPE_CALL);
  case WF_SHAPE_BARRIER:
    return add_plain_step(machine, WF_STEP_SIGNAL) &&
           add_plain_step(machine, WF_STEP_LEAVE);
  case WF_SHAPE_SIGNAL:
  case WF_SHAPE_LEAVE:
  case WF_SHAPE_INIT_BARRIER:
  case WF_SHAPE_JOIN_BARRIER:
    return wf_execute_barrier(machine, shape);
  case WF_SHAPE_WAIT:
    return add_plain_step(machine, WF_STEP_WAIT);
  case WF_SHAPE_CACHE:
    return wf_explains_modifiers(machine->current->instruction, true)
               ? add_plain_step(machine, WF_STEP_CACHE)
               : wf_not_followed(machine);
  case WF_SHAPE_OUT:
  case WF_SHAPE_LDS_ADDRESS:
    return marker(machine, shape == WF_SHAPE_OUT);
  case WF_SHAPE_END:
    assert(false && "the caller ends the run");
    return false;
  case WF_SHAPE_LOAD:
  case WF_SHAPE_STORE:
  case WF_SHAPE_ATOMIC:
  case WF_SHAPE_COMPARE_SWAP:
  case WF_SHAPE_DMA:
    return wf_execute_memory(machine);
  case WF_SHAPE_MOVE:
  case WF_SHAPE_PACKED_MOVE:
  case WF_SHAPE_SELECT:
  case WF_SHAPE_COMPUTE:
  case WF_SHAPE_UPDATE:
  case WF_SHAPE_SUM:
  case WF_SHAPE_WIDE_MULTIPLY_ADD:
  case WF_SHAPE_FIELD:
  case WF_SHAPE_TRUTH_TABLE:
  case WF_SHAPE_COMPARE:
  case WF_SHAPE_COMPARE_TO_EXEC:
  case WF_SHAPE_SAVE_EXEC:
  case WF_SHAPE_READ_LANE:
  case WF_SHAPE_WRITE_LANE:
  case WF_SHAPE_GET_PC:
  case WF_SHAPE_GET_REGISTER:
    break;
  }
  return arithmetic(machine);
}

wf_pause wf_run_machine(wf_lane_machine *machine) {
  wf_machine_state *state = &machine->state;
  if (state->served == state->pending_count)
    state->served = state->pending_count = 0;
  while (!state->pending_count) {
    if (machine->liveness) {
      const wf_decoded *next = &machine->kernel->instructions[state->next];
      state->at_loop = next->loop && !state->at_loop;
      if (state->at_loop)
        return WF_PAUSE_CHECKPOINT;
      wf_note_uses(machine, next);
    }
    int at = state->next++;
    machine->current = &machine->kernel->instructions[at];
    state->executed++;
    if (state->skipping && wf_active_lanes(machine))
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

// A barrier's operand is a number, or M0 with the number in its low bits and a
// count of members from bit 16.
#include "lane/barrier.h"

#include "lane/registers.h"

enum { NUMBER_MASK = 63, COUNT_SHIFT = 16, COUNT_MASK = 127 };

// Barrier -1 is the workgroup's, and -3 the cluster's. Any wave may be the
// first to signal, and here it is the one with the lowest number.
static bool split_barrier(wf_lane_machine *machine, wf_lane_step_kind kind) {
  const wf_instruction *instruction = machine->current->instruction;
  int number = (int16_t)instruction->operands[0].number;
  bool asks = machine->current->meaning->traits & WF_TRAIT_IS_FIRST;
  if (number != -1 && (number != -3 || asks ||
                       !wf_family_has(machine->family, WF_HAS_CLUSTERS)))
    return wf_not_followed(machine);
  int thread = machine->kernel->thread;
  if (asks)
    wf_write_sgprs(machine, WF_SGPR_SCC, 32,
                   wf_known_word(wf_first_of_workgroup(machine->launch,
                                                       thread) == thread));
  wf_step step = wf_plain_step(machine, kind);
  step.barrier = number == -1 ? WF_WORKGROUP_BARRIER : WF_CLUSTER_BARRIER;
  return wf_add_step(machine, step);
}

static bool add_named_step(wf_lane_machine *machine, wf_lane_step_kind kind) {
  wf_step step = wf_plain_step(machine, kind);
  step.barrier = (uint8_t)machine->state.joined_barrier;
  return wf_add_step(machine, step);
}

static bool check_count(wf_lane_machine *machine, int barrier, int count) {
  int members = 0;
  for (int other = 0; other < machine->launch->thread_count; other++)
    members += wf_is_barrier_member(machine->launch, barrier,
                                    machine->kernel->thread, other);
  return count == members ||
         wf_wrong_code(machine, WF_OBLIGATION_PROGRESS,
                       "named barrier %d is told to count %d waves, but has %d",
                       barrier - WF_FIRST_NAMED_BARRIER + 1, count, members);
}

static bool use_named_barrier(wf_lane_machine *machine, wf_shape shape) {
  const wf_operand *operand = machine->current->instruction->operands;
  bool has_count =
      shape == WF_SHAPE_INIT_BARRIER ||
      (shape == WF_SHAPE_SIGNAL && operand->kind != WF_OPERAND_NUMBER);
  wf_word name = wf_read_operand(machine, operand, 32);
  wf_word m0 = has_count ? wf_read_sgprs(machine, WF_SGPR_M0, 32) : name;
  if (!wf_require_known(machine, name, "the barrier's number") ||
      !wf_require_known(machine, m0, "M0"))
    return false;
  int barrier = WF_FIRST_NAMED_BARRIER + (int)(name.bits & NUMBER_MASK) - 1;
  int count = has_count ? (int)(m0.bits >> COUNT_SHIFT & COUNT_MASK) : 0;
  if (barrier < WF_FIRST_NAMED_BARRIER || barrier >= WF_MAX_BARRIERS)
    return wf_not_followed(machine);
  if ((count || shape == WF_SHAPE_INIT_BARRIER) &&
      !check_count(machine, barrier, count))
    return false;
  wf_machine_state *state = &machine->state;
  if (shape == WF_SHAPE_INIT_BARRIER && !state->joined_barrier) {
    state->initialized_barriers |= 1U << barrier;
    return true;
  }
  if (shape == WF_SHAPE_JOIN_BARRIER)
    state->joined_barrier = barrier;
  if (shape == WF_SHAPE_INIT_BARRIER || state->joined_barrier != barrier ||
      !(state->initialized_barriers >> barrier & 1))
    return wf_give_up(machine, "the wave does not initialize, join and signal "
                               "a named barrier in that order");
  return shape == WF_SHAPE_JOIN_BARRIER ||
         add_named_step(machine, WF_STEP_SIGNAL);
}

// A wait for a named barrier is for the one joined last, whatever its number.
bool wf_execute_barrier(wf_lane_machine *machine, wf_shape shape) {
  const wf_instruction *instruction = machine->current->instruction;
  if (instruction->operand_count != 1)
    return wf_not_followed(machine);
  const wf_operand *operand = instruction->operands;
  bool is_named =
      operand->kind != WF_OPERAND_NUMBER || (int16_t)operand->number > 0;
  if (!is_named && (shape == WF_SHAPE_SIGNAL || shape == WF_SHAPE_LEAVE))
    return split_barrier(machine, shape == WF_SHAPE_SIGNAL ? WF_STEP_SIGNAL
                                                           : WF_STEP_LEAVE);
  if (!wf_family_has(machine->family, WF_HAS_NAMED_BARRIERS) ||
      machine->current->meaning->traits & WF_TRAIT_IS_FIRST)
    return wf_not_followed(machine);
  if (shape != WF_SHAPE_LEAVE)
    return use_named_barrier(machine, shape);
  return machine->state.joined_barrier
             ? add_named_step(machine, WF_STEP_LEAVE)
             : wf_wrong_code(
                   machine, WF_OBLIGATION_PROGRESS,
                   "the wave waits for a named barrier, and has joined none");
}

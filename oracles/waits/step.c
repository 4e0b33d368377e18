// The effect of one instruction: it waits, runs into the claims of earlier
// instructions, and makes claims of its own.
#include "waits/step.h"

#include "waits/barriers.h"
#include "waits/claims.h"
#include "waits/conflicts.h"
#include "waits/deallocation.h"
#include "waits/expert.h"
#include "waits/hazards.h"
#include "waits/lds_claims.h"
#include "waits/modes.h"

#include <assert.h>

// Every vector access holds EXEC, so that claim stands for the youngest.
static bool replays_atomic(wf_checker *checker, const wf_wait_claim *claim,
                           int at) {
  if (claim->key.queue != WF_QUEUE_VECTOR_ADDRESS)
    return false;
  bool is_run = claim->key.order &&
                wf_has_trait(&checker->code[at], WF_CLASS_UNREPLAYABLE) &&
                wf_rule_holds(checker->device, WF_COUNTER_ATOMIC_RUNS_ARE_SAFE);
  if (claim->key.halves.first == 2 * WF_SGPR_EXEC && claim->younger == 0 &&
      !is_run)
    wf_note_hazard(checker, claim, at, WF_HAZARD_REPLAY, (wf_halves){0});
  return false;
}

// Whether the claim is the result of a signal to the barrier that `at` awaits.
static bool is_awaited_signal(wf_checker *checker, const wf_wait_claim *claim,
                              int at) {
  if (claim->key.halves.first != 2 * WF_SGPR_SCC || claim->producer < 0)
    return false;
  const wf_instruction *signal = &checker->code[claim->producer];
  const wf_instruction *wait = &checker->code[at];
  return signal->operand_count && wait->operand_count &&
         signal->operands[0].kind == WF_OPERAND_NUMBER &&
         (int16_t)signal->operands[0].number ==
             (int16_t)wait->operands[0].number;
}

// Only stores and cache actions may outlive a function (AMDGPUUsage, "Calling
// Conventions"; #169647). The asynchronous counters are the programmer's.
static const wf_queues outliving_queues =
    WF_IN(STORE) | WF_IN(ASYNC_LOAD) | WF_IN(ASYNC_STORE) | WF_IN(TENSOR);

static bool outlives_function(wf_checker *checker, const wf_wait_claim *claim,
                              int at) {
  if (!((outliving_queues | WF_SOURCE_QUEUES | WF_ALU_QUEUES) >>
            claim->key.queue &
        1) &&
      (claim->key.kind <= WF_CLAIM_ACCESS || claim->key.kind == WF_CLAIM_FREED))
    wf_note_hazard(checker, claim, at, WF_HAZARD_PENDING_AT_RETURN,
                   claim->producer < 0 ? (wf_halves){0} : claim->key.halves);
  return true;
}

static void check_lds(wf_checker *checker, int at, wf_queues joins) {
  unsigned use =
      joins && !checker->registers_only ? wf_lds_use_of(&checker->code[at]) : 0;
  if (use & WF_COPIES_LDS || (use && joins & WF_IN(LDS)))
    wf_check_lds(checker, at, joins);
}

static void check_access(wf_checker *checker, int at, unsigned traits,
                         wf_queues joins) {
  check_lds(checker, at, joins);
  wf_check_write_backs(checker, at);
  bool unreplayable = traits & WF_CLASS_UNREPLAYABLE ||
                      (checker->facts && checker->facts[at].unreplayable);
  if (joins & WF_IN(VECTOR_ADDRESS) && unreplayable &&
      wf_rule_holds(checker->device, WF_COUNTER_ATOMICS_AWAIT_XCNT))
    wf_end_claims(checker, at, replays_atomic);
}

static wf_wait_effect effect_of_ending(wf_claim_kind kind) {
  switch (kind) {
  case WF_CLAIM_RESULT:
    return WF_WAIT_BRINGS_RESULTS;
  case WF_CLAIM_SOURCE:
    return WF_WAIT_FREES_SOURCES;
  case WF_CLAIM_ACCESS:
  case WF_CLAIM_LDS:
  case WF_CLAIM_LDS_MAYBE:
  case WF_CLAIM_SCRATCH:
  case WF_CLAIM_SCRATCH_MAYBE:
  case WF_CLAIM_UNDRAINED:
  case WF_CLAIM_WRITE_BACK:
    return WF_WAIT_ORDERS_MEMORY;
  case WF_CLAIM_SIGNALLED:
  case WF_CLAIM_UNSIGNALLED:
  case WF_CLAIM_FREED:
    break;
  }
  return WF_WAIT_IS_IDLE;
}

static void note_effect(wf_checker *checker, wf_wait wait) {
  for (int c = 0; c < checker->pending.count; c++) {
    const wf_wait_claim *held = &checker->pending.items[c];
    wf_wait_effect effect = effect_of_ending(held->key.kind);
    if (effect > checker->effect &&
        wf_wait_ends_claim(checker->device, wait, held))
      checker->effect = effect;
  }
}

// All that the instruction waits for before it issues.
static void await(wf_checker *checker, int at, const wf_opcode_class *row,
                  wf_queues joins) {
  const wf_device *device = checker->device;
  wf_wait wait = wf_awaited_by(device, &checker->code[at]);
  if (&checker->code[at] == checker->probe)
    note_effect(checker, wait);
  if (checker->modes & WF_MODE_EXPERT)
    wf_await_in_expert_mode(checker, at, wait);
  if (wait.counters)
    wf_apply_wait(&checker->pending, device, wait);
  if (row->meaning.shape == WF_SHAPE_LEAVE &&
      wf_rule_holds(device, WF_COUNTER_BARRIER_AWAITS_SIGNAL))
    wf_end_claims(checker, at, is_awaited_signal);
  if (joins & WF_ADDRESS_QUEUES &&
      wf_rule_holds(device, WF_COUNTER_CHANGE_OF_UNIT_DRAINS_XCNT))
    wf_drop_queues(&checker->pending, WF_ADDRESS_QUEUES & ~joins);
}

void wf_step_checker(wf_checker *checker, int at) {
  const wf_instruction *instruction = &checker->code[at];
  if (!(checker->modes & WF_MODE_REPLAYS_MANY_GROUPS))
    wf_end_replay_group(checker, at);
  // Most instructions are arithmetic, which neither waits nor joins a queue.
  if (instruction->opcode->unit < WF_UNIT_CONTROL) {
    if (checker->pending.count)
      wf_check_registers(checker, at);
    if (instruction->opcode->unit == WF_UNIT_SALU &&
        instruction->operand_count == 2)
      wf_set_modes(checker, at);
    if (checker->modes & WF_MODE_EXPERT)
      wf_issue_in_expert_mode(checker, at, 0);
    return;
  }
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  assert(row->control != WF_CONTROL_UNEXPLAINED);
  wf_counting counting =
      row->traffic ? wf_counting_at(checker, at) : (wf_counting){0};
  assert(!row->traffic == !counting.joins);
  if (checker->pending.count)
    await(checker, at, row, counting.joins);
  if (row->traits & WF_CLASS_SETS_BANKS && instruction->operand_count)
    checker->banks = (unsigned)instruction->operands[0].number & 0xff;

  if (checker->pending.count && row->meaning.shape != WF_SHAPE_WAIT) {
    check_access(checker, at, row->traits, counting.joins);
    wf_check_registers(checker, at);
    wf_age_claims(&checker->pending, checker->device, counting);
  }
  if (checker->modes & WF_MODE_EXPERT)
    wf_issue_in_expert_mode(checker, at, counting.joins);
  if (checker->audits || checker->must_drain)
    wf_step_barriers(checker, at, counting.joins);
  if (!checker->registers_only)
    wf_step_lds(checker, at, counting.joins);
  if (!counting.joins)
    return;
  wf_make_claims(checker, at, counting.joins);
  if (checker->frees_vgprs)
    wf_step_deallocation(checker, at);
}

void wf_step_wave(wf_checker *checker, int at) {
  const wf_instruction *instruction = &checker->code[at];
  wf_unit unit = instruction->opcode->unit;
  const wf_lds_site *site =
      &checker->wave->unfolding.sites.items[checker->site];
  bool is_site =
      checker->site <
          checker->wave->unfolding.copies[checker->block + 1].first_site &&
      site->instruction == at;
  if (unit == WF_UNIT_WAIT) {
    wf_apply_wait(&checker->pending, checker->device,
                  wf_awaited_by(checker->device, instruction));
  } else if (is_site || (unit > WF_UNIT_WAIT && checker->pending.count)) {
    wf_counting counting = wf_class_of(instruction->opcode)->traffic
                               ? wf_counting_at(checker, at)
                               : (wf_counting){0};
    check_lds(checker, at, counting.joins);
    wf_age_claims(&checker->pending, checker->device, counting);
    wf_step_lds(checker, at, counting.joins);
  }
  checker->site += is_site;
}

static void cross_call(wf_checker *checker, int at) {
  wf_drop_queues(&checker->pending, ~outliving_queues);
  checker->banks = 0;
  if (checker->frees_vgprs)
    wf_claim_for_callee(checker, at);
}

void wf_leave_block(wf_checker *checker, const wf_block *block) {
  int at = block->end - 1;
  if (checker->frees_vgprs &&
      (block->how == WF_BLOCK_CALLS || block->how == WF_BLOCK_RETURNS ||
       block->how == WF_BLOCK_TAIL_CALLS))
    wf_hand_over_registers(checker, at);
  if (block->how == WF_BLOCK_RETURNS)
    wf_end_claims(checker, at, outlives_function);
  else if (block->how == WF_BLOCK_CALLS)
    cross_call(checker, at);
}

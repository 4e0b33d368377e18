// Runs the dataflow to its fixed point, then goes over the blocks that had a
// hazard once more to describe each.
#include "waits/waits.h"

#include "waits/claims.h"
#include "waits/deallocation.h"
#include "waits/step.h"
#include "waits/worklist.h"

#include <assert.h>

// Real code has at most a few claims for each register. The limit keeps endless
// DMAs with no wait from taking quadratic time.
enum { CLAIM_LIMIT = 8192 };

static bool run_block(wf_checker *checker, int index) {
  const wf_block *block = &checker->flow.blocks.items[index];
  const wf_block_state *state = &checker->states[index];
  assert(block->reachable && state->visited);
  assert(block->how != WF_BLOCK_GOES_NOWHERE);
  checker->block = index;
  checker->banks = state->banks;
  checker->pending.count = 0;
  for (int i = 0; i < state->pending.count; i++)
    *WF_PUSH(checker->arena, &checker->pending) = state->pending.items[i];
  for (int at = block->first; at < block->end; at++) {
    wf_step_checker(checker, at);
    if (checker->pending.count > CLAIM_LIMIT) {
      checker->report->not_checked = "thousands of accesses may be in flight "
                                     "here, which is over the limit";
      checker->report->not_checked_at = at;
      return false;
    }
  }
  wf_leave_block(checker, block);
  return true;
}

// False if the successor is reached with two settings of s_set_vgpr_msb.
static bool pass_on(wf_checker *checker, int to, wf_worklist *work) {
  if (to < 0)
    return true;
  wf_block_state *state = &checker->states[to];
  if (state->visited && state->banks != checker->banks) {
    checker->report->not_checked =
        "paths meet here with different settings of s_set_vgpr_msb";
    checker->report->not_checked_at = checker->flow.blocks.items[to].first;
    return false;
  }
  if (wf_merge_pending(checker->arena, &state->pending, &checker->pending,
                       checker->block) ||
      !state->visited)
    wf_add_work(work, to);
  state->visited = true;
  state->banks = checker->banks;
  return true;
}

static void check(wf_checker *checker) {
  *checker->report = (wf_wait_report){0};
  checker->target = &checker->device->target;
  checker->code = checker->function->instructions.items;
  if (!wf_find_flow(checker->arena, checker->target, checker->function,
                    &checker->flow, checker->report) ||
      !checker->flow.blocks.count)
    return;
  int count = checker->flow.blocks.count;
  checker->states = WF_NEW(checker->arena, wf_block_state, count);
  wf_find_deallocation(checker);
  if (checker->flow.callable) {
    wf_claim_for_caller(checker);
    checker->states[0].pending = checker->pending;
    checker->pending = (wf_pending){0};
  }
  checker->states[0].visited = true;
  wf_worklist work = wf_new_worklist(checker->arena, count);
  for (int b = 0; b >= 0; b = wf_take_work(&work)) {
    if (!run_block(checker, b) ||
        !pass_on(checker, checker->flow.blocks.items[b].next, &work) ||
        !pass_on(checker, checker->flow.blocks.items[b].taken, &work))
      return;
  }
  checker->reporting = true;
  for (int b = 0; b < count; b++)
    if (checker->states[b].has_hazard)
      run_block(checker, b);
}

void wf_check_waits(wf_arena *arena, const wf_device *device,
                    const wf_function *function, wf_wait_report *report) {
  check(&(wf_checker){.arena = arena,
                      .device = device,
                      .function = function,
                      .report = report});
}

void wf_check_register_waits(wf_arena *arena, const wf_device *device,
                             const wf_function *function,
                             const wf_access_facts *facts,
                             wf_wait_report *report) {
  check(&(wf_checker){.arena = arena,
                      .device = device,
                      .function = function,
                      .registers_only = true,
                      .facts = facts,
                      .report = report});
}

void wf_check_compiled_waits(wf_arena *arena, const wf_device *device,
                             const wf_function *function,
                             const wf_access_facts *facts,
                             wf_overlap_source overlaps,
                             wf_wait_report *report) {
  check(&(wf_checker){.arena = arena,
                      .device = device,
                      .function = function,
                      .facts = facts,
                      .overlaps = overlaps,
                      .report = report});
}

wf_wait_effect wf_effect_of_wait(wf_arena *arena, const wf_device *device,
                                 const wf_function *function, int at) {
  assert(at >= 0 && at < function->instructions.count);
  wf_wait_report report;
  wf_checker checker = {.arena = arena,
                        .device = device,
                        .function = function,
                        .report = &report,
                        .probe = &function->instructions.items[at]};
  check(&checker);
  return checker.effect;
}

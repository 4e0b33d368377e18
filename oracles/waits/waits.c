// Runs the dataflow to its fixed point, then goes over the blocks that had a
// hazard once more to describe each. Most code is cleared by one such pass. The
// rest is unfolded, to drop the paths that cannot be taken and to learn each
// wave's addresses in LDS.
#include "waits/waits.h"

#include "waits/barriers.h"
#include "waits/claims.h"
#include "waits/deallocation.h"
#include "waits/entry.h"
#include "waits/modes.h"
#include "waits/rivals.h"
#include "waits/step.h"
#include "waits/worklist.h"

#include <assert.h>
#include <stdlib.h>

// Real code has at most a few claims for each register. The limit keeps endless
// inline assembly with no wait from taking quadratic time.
enum { CLAIM_LIMIT = 8192 };

static bool give_up(wf_checker *checker, int at, const char *reason) {
  checker->report->not_checked = reason;
  checker->report->not_checked_at = at;
  return false;
}

static bool names_unknown_bank(const wf_checker *checker, int at) {
  wf_touch one[WF_TOUCH_LIMIT], other[WF_TOUCH_LIMIT];
  int count = wf_named_registers_of(&checker->code[at], checker->banks, one);
  wf_named_registers_of(&checker->code[at],
                        checker->banks ^ checker->banks >> 8, other);
  for (int i = 0; i < count; i++)
    if (one[i].halves.first != other[i].halves.first)
      return true;
  return false;
}

static bool run_block(wf_checker *checker, int index) {
  const wf_block *block = &checker->flow.blocks.items[index];
  const wf_block_state *state = &checker->states[index];
  assert(block->reachable && state->visited);
  assert(block->how != WF_BLOCK_GOES_NOWHERE);
  checker->block = index;
  checker->banks = state->banks;
  checker->modes = state->modes;
  checker->pending.count = 0;
  for (int i = 0; i < state->pending.count; i++)
    *WF_PUSH(checker->arena, &checker->pending) = state->pending.items[i];
  if (checker->wave)
    checker->site = checker->wave->unfolding.copies[index].first_site;
  for (int at = block->first; at < block->end; at++) {
    if (checker->banks >> 8 && names_unknown_bank(checker, at))
      return give_up(
          checker, at,
          "paths meet before this with different settings of s_set_vgpr_msb");
    if (checker->wave)
      wf_step_wave(checker, at);
    else
      wf_step_checker(checker, at);
    if (checker->pending.count > CLAIM_LIMIT)
      return give_up(checker, at,
                     "thousands of accesses may be in flight here, which is "
                     "over the limit");
  }
  wf_leave_block(checker, block);
  return true;
}

static void pass_on(wf_checker *checker, int to, wf_worklist *work) {
  if (to < 0)
    return;
  wf_block_state *state = &checker->states[to];
  unsigned banks = checker->banks;
  if (state->visited)
    banks = state->banks | (banks >> 8 << 8) |
            ((banks ^ state->banks) & UINT8_MAX) << 8;
  if (wf_merge_pending(checker->arena, &state->pending, &checker->pending,
                       checker->block) ||
      !state->visited || checker->modes & ~state->modes ||
      banks != state->banks)
    wf_add_work(work, to);
  state->visited = true;
  state->banks = banks;
  state->modes |= checker->modes;
}

// One pass over the checker's flow. False if the function is not checked.
static bool run_pass(wf_checker *checker) {
  int count = checker->flow.blocks.count;
  checker->states = WF_NEW(checker->arena, wf_block_state, count);
  checker->pending = (wf_pending){0};
  checker->reporting = false;
  if (!checker->wave) {
    if (checker->flow.callable)
      wf_claim_for_caller(checker);
    wf_start_barriers(checker);
  }
  checker->states[0] = (wf_block_state){
      checker->pending, .modes = wf_entry_modes(checker), .visited = true};
  checker->pending = (wf_pending){0};
  wf_worklist work = wf_new_worklist(checker->arena, count);
  for (int b = 0; b >= 0; b = wf_take_work(&work)) {
    if (!run_block(checker, b))
      return false;
    pass_on(checker, checker->flow.blocks.items[b].next, &work);
    pass_on(checker, checker->flow.blocks.items[b].taken, &work);
  }
  return true;
}

static void report_pass(wf_checker *checker) {
  checker->reporting = true;
  for (int b = 0; b < checker->flow.blocks.count; b++)
    if (checker->states[b].has_hazard)
      run_block(checker, b);
}

static wf_slice slice_of(const wf_checker *checker, bool with_addresses) {
  uint8_t *banks = WF_NEW(checker->arena, uint8_t, checker->flow.blocks.count);
  for (int b = 0; b < checker->flow.blocks.count; b++)
    banks[b] = (uint8_t)checker->states[b].banks;
  return wf_find_slice(checker->arena, checker->device, checker->function,
                       &checker->flow, banks, with_addresses);
}

// A compiler waits on every path, but an author only on those that can be
// taken.
static void report_feasible_paths(wf_checker *checker) {
  bool has_hazard = false, branches = false;
  for (int b = 0; b < checker->flow.blocks.count; b++) {
    has_hazard |= checker->states[b].has_hazard;
    branches |= checker->flow.blocks.items[b].how == WF_BLOCK_BRANCHES;
  }
  if (!checker->audits || !has_hazard || !branches) {
    report_pass(checker);
    return;
  }
  wf_slice slice = slice_of(checker, false);
  wf_lds_reaches reaches = wf_new_lds_reaches(checker->arena, slice.lane_count);
  wf_checker unfolded = *checker;
  unfolded.flow = wf_unfold(checker->arena, &slice, &reaches, -1).flow;
  if (run_pass(&unfolded))
    report_pass(&unfolded);
}

// The default limit of a workgroup's size says nothing. A long kernel that is
// written for four waves, as most are, would send any others astray.
static int waves_to_run(const wf_checker *checker, wf_wave_count waves) {
  enum { USUAL_WAVES = 4, SHORT_FUNCTION = 500 };
  return checker->audits && !waves.is_stated &&
                 checker->function->instructions.count > SHORT_FUNCTION
             ? USUAL_WAVES
             : waves.most;
}

static void check_waves(const wf_checker *checker) {
  wf_arena *arena = checker->arena;
  wf_slice slice = slice_of(checker, true);
  wf_lds_reaches reaches = wf_new_lds_reaches(arena, slice.lane_count);
  wf_wave_count waves = wf_count_waves(checker->function, slice.lane_count);
  int count = wf_waves_differ(&slice, &reaches.numbers)
                  ? waves_to_run(checker, waves)
                  : 1;
  wf_checker *checkers = WF_NEW(arena, wf_checker, count);
  for (int w = 0; w < count; w++) {
    wf_wave_run *wave = WF_NEW(arena, wf_wave_run, 1);
    wave->unfolding = wf_unfold(arena, &slice, &reaches, w);
    wave->in_flight =
        WF_NEW(arena, wf_pending, wave->unfolding.sites.count + 1);
    wave->exists = w < waves.least;
    checkers[w] = *checker;
    checkers[w].flow = wave->unfolding.flow;
    checkers[w].frees_vgprs = false;
    checkers[w].wave = wave;
    checkers[w].reaches = &reaches;
    if (!run_pass(&checkers[w]))
      return;
    report_pass(&checkers[w]);
  }
  if (checker->audits && waves.most > 1 && !wf_find_rivals(checkers, count))
    checker->report->not_checked =
        "its waves can meet at barriers in too many ways";
}

static int compare_hazards(const void *a, const void *b) {
  const wf_hazard *x = a, *y = b;
  if (x->consumer != y->consumer)
    return x->consumer - y->consumer;
  return x->producer != y->producer ? x->producer - y->producer
                                    : (int)x->kind - (int)y->kind;
}

static void check(wf_checker *checker) {
  wf_wait_report *report = checker->report;
  *report = (wf_wait_report){0};
  checker->target = &checker->device->target;
  checker->code = checker->function->instructions.items;
  checker->noted = WF_NEW(checker->arena, wf_map, 1);
  if (!wf_find_flow(checker->arena, checker->target, checker->function,
                    &checker->flow, report) ||
      !checker->flow.blocks.count)
    return;
  checker->starts_wave = wf_starts_wave(checker->function, &checker->flow);
  wf_find_deallocation(checker);
  if (!run_pass(checker))
    return;
  report_feasible_paths(checker);
  if (checker->needs_addresses && !checker->probe && !report->not_checked)
    check_waves(checker);
  if (report->hazards.count > 1)
    qsort(report->hazards.items, (size_t)report->hazards.count,
          sizeof(wf_hazard), compare_hazards);
}

void wf_check_waits(wf_arena *arena, const wf_device *device,
                    const wf_function *function, wf_wait_report *report) {
  check(&(wf_checker){.arena = arena,
                      .device = device,
                      .function = function,
                      .audits = true,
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

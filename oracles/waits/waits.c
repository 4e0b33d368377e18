// Runs the dataflow to its fixed point, then goes over the blocks that had a
// hazard once more to describe each: its producer, a path and the repair.
#include "waits/waits.h"

#include "waits/checker.h"

// The longest path that is written out, in branches.
enum { PATH_LIMIT = 1000 };
// Real code has at most a few claims for each register. The limit keeps endless
// DMAs with no wait from taking quadratic time.
enum { CLAIM_LIMIT = 8192 };

static const char *class_of(const wf_checker *checker, int producer) {
  static const char *const verbs[] = {
      [WF_VERB_NONE] = "message",  [WF_VERB_LOAD] = "load",
      [WF_VERB_STORE] = "store",   [WF_VERB_ATOMIC] = "atomic",
      [WF_VERB_SAMPLE] = "sample", [WF_VERB_BVH] = "bvh",
      [WF_VERB_CACHE] = "cache",   [WF_VERB_OTHER] = "load"};
  static const char *const units[WF_UNIT_INTERPOLATE + 1] = {
      [WF_UNIT_SMEM] = "scalar",
      [WF_UNIT_FLAT] = "flat",
      [WF_UNIT_DS] = "lds",
      [WF_UNIT_EXPORT] = "export",
      [WF_UNIT_INTERPOLATE] = "parameter"};
  if (producer < 0)
    return "caller";
  const wf_instruction *instruction = &checker->code[producer];
  if (wf_is_lds_dma(instruction))
    return "dma";
  if (wf_uses_sampler(instruction->opcode))
    return "sample";
  if (instruction->opcode->unit == WF_UNIT_CONTROL &&
      !wf_starts_with(instruction->opcode->name, "s_sendmsg"))
    return "barrier";
  return units[instruction->opcode->unit] ? units[instruction->opcode->unit]
                                          : verbs[instruction->opcode->verb];
}

// Follows the claim back through the blocks that it came from. Where paths with
// equal counts met, it takes the producer at the end of the path that it found.
static void trace_path(wf_checker *checker, const wf_claim *claim,
                       wf_hazard *hazard) {
  WF_LIST(int) branches = {0};
  int block = checker->block;
  for (int steps = 0; claim->from >= 0 && steps < PATH_LIMIT; steps++) {
    const wf_block *from = &checker->flow.blocks.items[claim->from];
    if (from->taken == block && from->next != block)
      *WF_PUSH(checker->arena, &branches) = from->end - 1;
    block = claim->from;
    const wf_claim *earlier =
        wf_find_claim(&checker->states[block].pending, &claim->key);
    if (claim->born_there || !earlier)
      break;
    claim = earlier;
  }
  hazard->producer = claim->producer;
  if (hazard->producer >= 0)
    *WF_PUSH(checker->arena, &hazard->path) = hazard->producer;
  while (branches.count) {
    branches.count--;
    *WF_PUSH(checker->arena, &hazard->path) = branches.items[branches.count];
  }
  *WF_PUSH(checker->arena, &hazard->path) = hazard->consumer;
}

void wf_note_hazard(wf_checker *checker, const wf_claim *claim, int consumer,
                    wf_hazard_kind kind, wf_halves halves) {
  checker->states[checker->block].has_hazard = true;
  if (!checker->reporting)
    return;
  wf_hazard hazard = {.kind = kind,
                      .consumer = consumer,
                      .repair =
                          wf_wait_to_leave(checker->target->family,
                                           claim->key.queue, claim->younger)};
  trace_path(checker, claim, &hazard);
  // One pair of instructions is one hazard, on however many counters.
  wf_hazard *known = checker->report->hazards.items;
  for (int i = checker->report->hazards.count - 1;
       i >= 0 && known[i].consumer == consumer; i--)
    if (known[i].producer == hazard.producer) {
      known[i].repair = wf_both_waits(known[i].repair, hazard.repair);
      return;
    }
  hazard.possible =
      claim->key.kind == WF_CLAIM_LDS_MAYBE ||
      (hazard.producer >= 0 && checker->code[hazard.producer].inline_assembly);
  hazard.resource = halves.end ? wf_register_name(checker->arena, halves)
                    : kind == WF_HAZARD_LDS_AFTER_DMA ? "LDS"
                                                      : "memory";
  hazard.producer_class = class_of(checker, hazard.producer);
  *WF_PUSH(checker->arena, &checker->report->hazards) = hazard;
}

static bool run_block(wf_checker *checker, int index) {
  const wf_block *block = &checker->flow.blocks.items[index];
  const wf_block_state *state = &checker->states[index];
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

wf_wait_effect wf_effect_of_wait(wf_arena *arena, const wf_device *device,
                                 const wf_function *function, int at) {
  wf_wait_report report;
  wf_checker checker = {.arena = arena,
                        .device = device,
                        .function = function,
                        .report = &report,
                        .probe = &function->instructions.items[at]};
  check(&checker);
  return checker.effect;
}

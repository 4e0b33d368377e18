// Sets an instruction's registers against the pending claims. A claim that has
// caused a hazard is dropped, so that each is reported at its first consumer on
// a path.
#include "waits/conflicts.h"

#include "waits/claims.h"
#include "waits/expert.h"
#include "waits/hazards.h"

#include <assert.h>

static wf_write_order plain_if_flat(wf_write_order order) {
  return order == WF_WRITES_FLAT ? WF_WRITES_PLAIN : order;
}

// Whether the instruction at `at` writes its result after the claim's.
static bool writes_in_order(const wf_checker *checker,
                            const wf_wait_claim *claim, int at) {
  wf_write_order earlier = claim->key.order;
  if (earlier == WF_WRITES_UNORDERED)
    return false;
  wf_queues joins = wf_counting_at(checker, at).joins & WF_COMPLETION_QUEUES;
  if (joins != (wf_queues)1 << claim->key.queue)
    return false;
  if (earlier == WF_WRITES_FLAT &&
      checker->code[at].opcode->unit == WF_UNIT_IMAGE &&
      wf_rule_holds(checker->device, WF_COUNTER_FLAT_RESULTS_IN_ORDER))
    return true;
  return plain_if_flat(earlier) ==
         plain_if_flat(wf_write_order_at(checker, at, claim->key.queue));
}

// What the claim holds, as far as this consumer can tell.
static wf_halves felt_halves(const wf_checker *checker,
                             const wf_wait_claim *claim, int at,
                             wf_touch touch) {
  wf_halves halves = claim->key.halves;
  if (claim->key.kind != WF_CLAIM_RESULT || !((halves.first | halves.end) & 1))
    return halves;
  wf_unit unit = checker->code[at].opcode->unit;
  bool whole =
      unit == WF_UNIT_VALU || unit == WF_UNIT_INTERPOLATE
          ? wf_rule_holds(checker->device, WF_COUNTER_ALU_FEELS_BOTH_HALVES)
          : touch.writes && wf_rule_holds(checker->device,
                                          WF_COUNTER_LOADS_FEEL_BOTH_HALVES);
  return whole ? wf_widen_halves(halves) : halves;
}

// In expert scheduling mode the ALU still guards itself, and accesses of one
// kind read their sources before a later one writes its result.
static bool is_guarded(const wf_checker *checker, const wf_wait_claim *claim,
                       int at) {
  wf_unit unit = checker->code[at].opcode->unit;
  if (WF_ALU_QUEUES >> claim->key.queue & 1)
    return unit < WF_UNIT_BUFFER || unit == WF_UNIT_INTERPOLATE ||
           wf_traffic_of(&checker->code[at]) == WF_TRAFFIC_PARAMETER_LOAD;
  return WF_SOURCE_QUEUES >> claim->key.queue & 1 &&
         (unit == WF_UNIT_MARKER ||
          wf_source_queue_of(unit) == claim->key.queue);
}

// Reports a conflict between the claim and one touch, if there is one.
static bool runs_into(wf_checker *checker, const wf_wait_claim *claim, int at,
                      wf_touch touch) {
  assert(touch.reads || touch.writes);
  wf_halves held = felt_halves(checker, claim, at, touch);
  if (!wf_halves_overlap(held, touch.halves) || is_guarded(checker, claim, at))
    return false;
  wf_hazard_kind kind = WF_HAZARD_READ_AFTER_WRITE;
  if (claim->key.kind == WF_CLAIM_FREED) {
    kind = WF_HAZARD_USE_AFTER_DEALLOC;
  } else if (claim->key.kind == WF_CLAIM_SOURCE) {
    if (!touch.writes)
      return false;
    kind = WF_HAZARD_WRITE_AFTER_READ;
  } else if (!touch.reads) {
    assert(claim->key.kind == WF_CLAIM_RESULT);
    if (writes_in_order(checker, claim, at))
      return false;
    kind = WF_HAZARD_WRITE_AFTER_WRITE;
  }
  wf_halves both = {held.first > touch.halves.first ? held.first
                                                    : touch.halves.first,
                    held.end < touch.halves.end ? held.end : touch.halves.end};
  wf_note_hazard(checker, claim, at, kind, both);
  return true;
}

// A quick test that is right whenever it says no.
static bool may_conflict(const wf_checker *checker, int at) {
  wf_touch named[WF_TOUCH_LIMIT];
  int count = -1;
  wf_queues guarded =
      checker->code[at].opcode->unit < WF_UNIT_BUFFER ? WF_ALU_QUEUES : 0;
  for (int c = 0; c < checker->pending.count; c++) {
    if (guarded >> checker->pending.items[c].key.queue & 1)
      continue;
    wf_halves held = checker->pending.items[c].key.halves;
    if (held.end > 2 * WF_SGPR_VCC && held.first < 2 * WF_FILE_VGPR)
      return true; // These may be touched without being named.
    if (held.end && count < 0)
      count = wf_named_registers_of(&checker->code[at], checker->banks, named);
    for (int t = 0; t < count; t++)
      if (wf_halves_overlap(wf_widen_halves(held), named[t].halves))
        return true;
  }
  return false;
}

// Waits for the translation of the accesses whose sources `result` overwrites.
static void await_overwritten(wf_checker *checker, wf_touch result) {
  wf_wait wait = {0};
  for (int c = 0; c < checker->pending.count; c++) {
    const wf_wait_claim *claim = &checker->pending.items[c];
    if (claim->key.queue == WF_QUEUE_VECTOR_ADDRESS &&
        wf_halves_overlap(claim->key.halves, wf_widen_halves(result.halves)))
      wait = wf_both_waits(wait, wf_wait_to_leave(checker->target->family,
                                                  WF_QUEUE_VECTOR_ADDRESS,
                                                  claim->younger));
  }
  wf_apply_wait(&checker->pending, checker->device, wait);
}

void wf_check_registers(wf_checker *checker, int at) {
  if (!may_conflict(checker, at))
    return;
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = wf_touches_of(checker->device, &checker->code[at], checker->banks,
                            touches);
  // Within one group, a flat access may not (rocm-libraries#10104).
  if (count && touches[0].writes &&
      (checker->modes & WF_MODE_REPLAYS_MANY_GROUPS ||
       checker->code[at].opcode->unit != WF_UNIT_FLAT) &&
      wf_rule_holds(checker->device, WF_COUNTER_OVERWRITE_AWAITS_XCNT) &&
      wf_counting_at(checker, at).joins & WF_IN(VECTOR_ADDRESS))
    await_overwritten(checker, touches[0]);
  wf_pending *pending = &checker->pending;
  int kept = 0;
  for (int c = 0; c < pending->count; c++) {
    bool hit = false;
    // Sources come last, and a read is the better account of a hazard.
    for (int t = count - 1; t >= 0 && !hit; t--)
      hit = runs_into(checker, &pending->items[c], at, touches[t]);
    if (!hit)
      pending->items[kept++] = pending->items[c];
  }
  pending->count = kept;
}

// Two accesses of a wave to one byte of LDS keep their order only if they are
// in one queue. The first pass over a function knows no addresses, and only
// finds out whether they are needed.
#include "waits/lds_claims.h"

#include "waits/claims.h"
#include "waits/hazards.h"

#include <assert.h>

// With more in flight, the addresses of the oldest are forgotten.
enum { LDS_CLAIM_LIMIT = 160 };

static bool holds_lds(const wf_wait_claim *claim) {
  return claim->key.kind == WF_CLAIM_LDS ||
         claim->key.kind == WF_CLAIM_LDS_MAYBE;
}

static int32_t reach_here(const wf_checker *checker, int at) {
  if (!checker->wave)
    return 0;
  const wf_lds_site *site =
      &checker->wave->unfolding.sites.items[checker->site];
  assert(site->instruction == at);
  (void)at;
  return site->reach;
}

// A compiler owes only that an access comes after the DMA before it. A flat
// access is not taken to reach LDS on no more evidence than a DMA that reads
// it.
static bool may_be_reordered(const wf_checker *checker,
                             const wf_wait_claim *claim, int at,
                             wf_queues joins) {
  unsigned earlier = claim->key.order,
           later = wf_lds_use_of(&checker->code[at]);
  bool after_dma = claim->key.queue != WF_QUEUE_LDS;
  if (!((earlier | later) & WF_WRITES_TO_LDS))
    return false;
  if (!(later & WF_COPIES_LDS))
    return after_dma && (earlier & WF_WRITES_TO_LDS ||
                         checker->code[at].opcode->unit == WF_UNIT_DS);
  return checker->audits && !(joins >> claim->key.queue & 1) &&
         (after_dma ||
          !wf_device_assumes(checker->device, WF_ASSUME_LDS_IN_ORDER));
}

static wf_overlap overlap_with(const wf_checker *checker,
                               const wf_wait_claim *claim, int at) {
  wf_overlap seen = wf_lds_overlap(checker->reaches, claim->key.owner,
                                   reach_here(checker, at), true);
  if (seen == WF_OVERLAP_CERTAIN &&
      (!checker->wave->exists ||
       (checker->polls_lds && claim->key.queue == WF_QUEUE_ASYNC_LOAD)))
    seen = WF_OVERLAP_POSSIBLE;
  // Compilers issue a synchronous DMA with any ds instruction in flight.
  if (seen == WF_OVERLAP_POSSIBLE && claim->key.queue == WF_QUEUE_LDS &&
      wf_wave_facts_of(checker->target->family)->has_lds_bit)
    return WF_OVERLAP_NEVER;
  return checker->overlaps.ask && claim->key.owner
             ? checker->overlaps.ask(checker->overlaps.context, claim->producer,
                                     at, seen)
             : seen;
}

static wf_hazard_kind kind_after(const wf_wait_claim *claim) {
  if (!(claim->key.order & WF_WRITES_TO_LDS))
    return WF_HAZARD_LDS_AFTER_READ;
  return claim->key.order & WF_COPIES_LDS ? WF_HAZARD_LDS_AFTER_DMA
                                          : WF_HAZARD_LDS_AFTER_WRITE;
}

// A certain overlap ends the claim. After a possible one, only a certain one is
// worth another report.
void wf_check_lds(wf_checker *checker, int at, wf_queues joins) {
  wf_pending *pending = &checker->pending;
  int kept = 0;
  for (int c = 0; c < pending->count; c++) {
    wf_wait_claim claim = pending->items[c];
    wf_overlap overlap = WF_OVERLAP_NEVER;
    if (holds_lds(&claim) && may_be_reordered(checker, &claim, at, joins)) {
      checker->needs_addresses = true;
      overlap =
          checker->wave ? overlap_with(checker, &claim, at) : WF_OVERLAP_NEVER;
    }
    if (overlap == WF_OVERLAP_CERTAIN ||
        (overlap && claim.key.kind == WF_CLAIM_LDS_MAYBE))
      wf_note_lds_hazard(checker, &claim,
                         (wf_hazard){kind_after(&claim),
                                     overlap != WF_OVERLAP_CERTAIN,
                                     .consumer = at});
    if (overlap)
      claim.key.kind = WF_CLAIM_LDS;
    if (overlap != WF_OVERLAP_CERTAIN)
      pending->items[kept++] = claim;
  }
  pending->count = kept;
}

// False if there are not too many.
static bool forget_oldest_address(wf_checker *checker) {
  wf_pending *pending = &checker->pending;
  int count = 0, oldest = -1;
  for (int c = 0; c < pending->count; c++) {
    const wf_wait_claim *claim = &pending->items[c];
    if (!holds_lds(claim) || !claim->key.owner)
      continue;
    count++;
    if (oldest < 0 || claim->younger > pending->items[oldest].younger ||
        (claim->younger == pending->items[oldest].younger &&
         claim->key.owner < pending->items[oldest].key.owner))
      oldest = c;
  }
  if (count < LDS_CLAIM_LIMIT)
    return false;
  wf_wait_claim folded = pending->items[oldest];
  pending->items[oldest] = pending->items[--pending->count];
  folded.key.owner = 0;
  wf_merge_claim(checker->arena, pending, folded);
  return true;
}

static void note_barrier(wf_checker *checker, int at) {
  for (int c = 0; c < checker->pending.count; c++) {
    if (!holds_lds(&checker->pending.items[c]))
      continue;
    checker->needs_addresses = true;
    if (!checker->wave)
      return;
    assert(!reach_here(checker, at));
    (void)at;
    checker->states[checker->block].has_hazard = true;
    if (checker->reporting)
      *WF_PUSH(checker->arena, &checker->wave->in_flight[checker->site]) =
          checker->pending.items[c];
  }
}

void wf_step_lds(wf_checker *checker, int at, wf_queues joins) {
  const wf_instruction *instruction = &checker->code[at];
  unsigned use = joins ? wf_lds_use_of(instruction) : 0;
  if (!use) {
    checker->polls_lds |=
        joins && wf_traffic_of(instruction) == WF_TRAFFIC_ASYNC_ARRIVE;
    if (checker->audits &&
        wf_barrier_of(instruction) == WF_WORKGROUP_BARRIER_ID &&
        wf_class_of(instruction->opcode)->meaning.shape != WF_SHAPE_LEAVE)
      note_barrier(checker, at);
    return;
  }
  if (checker->audits ? instruction->opcode->unit == WF_UNIT_FLAT
                      : use != (WF_COPIES_LDS | WF_WRITES_TO_LDS))
    return;
  while (checker->pending.count >= LDS_CLAIM_LIMIT &&
         forget_oldest_address(checker))
    continue;
  uint8_t queue = (uint8_t)__builtin_ctz(joins);
  wf_add_claim(checker->arena, &checker->pending,
               (wf_wait_claim){.key = {.kind = WF_CLAIM_LDS_MAYBE,
                                       .queue = queue,
                                       .completion = queue,
                                       .order = (uint8_t)use,
                                       .owner = reach_here(checker, at)},
                               .producer = at});
}

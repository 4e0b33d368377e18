// Which changes of order matter, and what follows where an end was not found.
#include "pairs/motion.h"

#include "pairs/aliasing.h"
#include "pairs/partners.h"
#include "pairs/reversals.h"

static void note_crossing(wf_inquiry *q, int effect, int fence, bool overtook) {
  for (int i = 0; i < q->sites.of_effect[effect].count; i++) {
    wf_code_site *site =
        &q->sites.all.items[q->sites.of_effect[effect].items[i]];
    wf_indexes *crossed = overtook ? &site->overtaken : &site->outlasted;
    *WF_PUSH(q->arena, crossed) = fence;
  }
}

static void doubt_order(wf_inquiry *q, wf_obligation_kind kind, int owner,
                        int first, int second) {
  wf_doubt(q, kind, owner,
           "%s has moved ahead of %s, unless that path cannot be taken or does "
           "not need it",
           wf_name_effect(q, second), wf_name_effect(q, first));
}

static void report_order(wf_inquiry *q, wf_obligation_kind kind, int owner,
                         int first, int second) {
  if (wf_may_only_seem_reversed(q, first, second)) {
    doubt_order(q, kind, owner, first, second);
    return;
  }
  wf_add_wrong_code(
      q, kind, owner, (int[]){first, second}, wf_site_of(q, second, 0),
      wf_site_of(q, first, 0), "order",
      wf_format(q->arena,
                "The %s has moved ahead of the %s, which it must follow.",
                wf_describe_effect(q->arena, &q->effects[second]),
                wf_describe_effect(q->arena, &q->effects[first])));
}

static bool is_missing(const wf_inquiry *q, int effect) {
  return !q->sites.of_effect[effect].count && !q->sites.covered[effect] &&
         !q->effects[effect].optional &&
         q->effects[effect].kind != WF_EFFECT_RETURN;
}

// A load of the same address that the code has before the flag, or -1.
static int reused_load(const wf_inquiry *q, int flag, int load) {
  for (int e = 0;
       q->effects[load].kind == WF_EFFECT_LOAD && e < q->effect_count; e++)
    if (q->effects[e].kind == WF_EFFECT_LOAD && q->sites.of_effect[e].count &&
        wf_have_same_address(q->effects[e].pointee, q->effects[load].pointee) &&
        wf_is_ahead_in_code(q, e, flag) && !wf_is_ahead_in_code(q, flag, e))
      return e;
  return WF_NO_EFFECT;
}

// Whether the code still has something of the effect's block.
static bool block_remains(const wf_inquiry *q, int effect) {
  const wf_open_block *block =
      &q->source.function->blocks.items[q->source.spots[effect].block];
  for (int e = block->first; e < block->end; e++)
    if (q->sites.of_effect[e].count)
      return true;
  return false;
}

static void check_missing(wf_inquiry *q, wf_obligation_kind kind, int first,
                          int second) {
  int owner = wf_owner_of_pair(kind, first, second),
      missing = is_missing(q, first) ? first : second;
  int reused = kind == WF_OBLIGATION_ACQUIRE && missing == second &&
                       q->sites.of_effect[first].count &&
                       block_remains(q, second) &&
                       !q->effects[second].may_be_unused &&
                       !wf_path_may_be_dead(&q->source, -1, second)
                   ? reused_load(q, first, second)
                   : WF_NO_EFFECT;
  if (reused == WF_NO_EFFECT)
    wf_doubt(q, kind, owner, "no instruction was found for %s",
             wf_name_effect(q, missing));
  else
    wf_add_wrong_code(
        q, kind, owner, (int[]){first, second}, wf_site_of(q, reused, 0),
        wf_site_of(q, first, 0), "lost-load",
        wf_format(q->arena,
                  "The %s is gone: it takes the value of a load that comes "
                  "before the %s.",
                  wf_describe_effect(q->arena, &q->effects[second]),
                  wf_describe_effect(q->arena, &q->effects[first])));
}

static bool is_scalar(const wf_inquiry *q, int effect) {
  return q->sites.of_effect[effect].count &&
         wf_site_of(q, effect, 0)->end.route == WF_ROUTE_SCALAR;
}

// The widest of any side.
static wf_demand_of_pair demand_at(const wf_inquiry *q,
                                   const wf_arrival *arrival, int second) {
  wf_demand_of_pair widest = {0};
  for (wf_side_of_pair side = 0; side < WF_SIDE_COUNT; side++) {
    wf_demand_of_pair demand = wf_demand_between(
        &q->source.rules, &arrival->fencing, &q->effects[second], side);
    widest = demand.scope > widest.scope && demand.kind != WF_OBLIGATION_DMA
                 ? demand
                 : widest;
  }
  return widest;
}

// Two that are in one block with nothing that orders them may still have a
// demand between them, but only from one trip of a loop to the next.
static bool is_unordered_within_trip(const wf_inquiry *q, int first,
                                     int second) {
  if (first > second ||
      q->source.spots[first].block != q->source.spots[second].block)
    return false;
  for (int e = first; e <= second; e++)
    if (!wf_is_access(&q->effects[e]) ||
        q->effects[e].ordering > WF_MONOTONIC ||
        q->effects[e].failure_ordering > WF_MONOTONIC)
      return false;
  return true;
}

static void check_fenced_pair(wf_inquiry *q, int first, int second) {
  const wf_arrivals *arrivals = &q->demands.at[second];
  for (const wf_arrival *each = arrivals->items;
       each < arrivals->items + arrivals->count; each++) {
    wf_demand_of_pair demand = demand_at(q, each, second);
    bool acquires = demand.kind == WF_OBLIGATION_ACQUIRE;
    int data = acquires ? second : first, flag = acquires ? first : second;
    if (demand.scope && wf_has_bit(each->firsts, q->sites.names[first]) &&
        (demand.scope > WF_WORKGROUP || !is_scalar(q, data) ||
         wf_workgroup_may_write(q, data, flag, acquires)))
      report_order(q, demand.kind, flag, first, second);
  }
}

static void check_missing_ends(wf_inquiry *q) {
  wf_bits missing = {0};
  for (int e = 0; e < q->effect_count; e++)
    if (is_missing(q, e))
      missing = wf_bits_with(q->arena, missing, wf_one_bit(q->arena, e));
  for (int second = 0; missing.count && second < q->effect_count; second++)
    for (int i = 0; i < q->demands.at[second].count; i++) {
      const wf_arrival *arrival = &q->demands.at[second].items[i];
      wf_demand_of_pair demand = demand_at(q, arrival, second);
      WF_EACH_BIT (first, is_missing(q, second) ? arrival->firsts : missing)
        if (demand.scope && wf_has_bit(arrival->firsts, first))
          check_missing(q, demand.kind, first, second);
    }
}

static bool may_write(const wf_effect *effect, unsigned space) {
  return effect->kind == WF_EFFECT_COPY ? space == WF_LOCAL
                                        : effect->kind != WF_EFFECT_LOAD;
}

static wf_overlap conflict_between(const wf_inquiry *q, int first, int second) {
  wf_overlap worst = WF_OVERLAP_NEVER;
  for (unsigned space = WF_GLOBAL; space <= WF_LOCAL; space++) {
    wf_overlap each = may_write(&q->effects[first], space) ||
                              may_write(&q->effects[second], space)
                          ? wf_effects_overlap(q, first, second, space)
                          : WF_OVERLAP_NEVER;
    worst = each > worst ? each : worst;
  }
  return worst;
}

// Which switch of the source model orders a DMA with this other access.
static bool dma_is_ordered(const wf_inquiry *q, const wf_effect *first,
                           const wf_effect *second) {
  wf_assumptions assumptions = q->subject->assumptions;
  if (first->asynchronous || second->asynchronous)
    return false;
  if (first->kind == second->kind)
    return wf_assumes(assumptions, WF_ASSUME_DMA_AFTER_DMA);
  if (first->kind == WF_EFFECT_COPY)
    return second->spaces & WF_LOCAL ||
           wf_assumes(assumptions, WF_ASSUME_DMA_BEFORE_STORE);
  return wf_assumes(assumptions, first->spaces == WF_GLOBAL
                                     ? WF_ASSUME_DMA_AFTER_STORE
                                     : WF_ASSUME_DMA_AFTER_LDS_PO);
}

// Within one wave, with no fence, and as far as it is the obligation of
// `owner`, which is one of the two.
static void check_own_pair(wf_inquiry *q, int owner, int first, int second) {
  const wf_effect *a = &q->effects[first], *b = &q->effects[second];
  bool copies = q->effects[owner].kind == WF_EFFECT_COPY;
  if (a->is_volatile && b->is_volatile) {
    if (owner == second)
      report_order(q, WF_OBLIGATION_VOLATILE_ORDER, second, first, second);
  } else if (wf_is_atomic_access(a) && wf_is_atomic_access(b)) {
    if (owner == second && wf_have_same_address(a->pointee, b->pointee))
      report_order(q, WF_OBLIGATION_SCOPE, second, first, second);
  } else if ((copies ? dma_is_ordered(q, a, b) : is_scalar(q, owner))) {
    wf_obligation_kind kind =
        copies ? WF_OBLIGATION_DMA : WF_OBLIGATION_SCALAR_LOAD;
    wf_overlap overlap = conflict_between(q, first, second);
    if (!copies)
      overlap = wf_overlap_as_scalar(q, wf_site_of(q, owner, 0),
                                     first + second - owner, overlap);
    if (overlap == WF_OVERLAP_CERTAIN)
      report_order(q, kind, owner, first, second);
    else if (overlap == WF_OVERLAP_POSSIBLE)
      wf_doubt(q, kind, owner,
               "it has changed places with %s, which it may or may not overlap",
               wf_name_effect(q, first + second - owner));
  }
}

// An LDS access must stay behind the wait that its author put after a copy.
static void check_awaited_copy(wf_inquiry *q, int wait, int access) {
  if (!(q->effects[access].spaces & WF_LOCAL) ||
      q->effects[access].kind == WF_EFFECT_COPY)
    return;
  for (int copy = 0; copy < q->effect_count; copy++) {
    wf_overlap overlap =
        q->effects[copy].asynchronous &&
                wf_reaches(&q->source.order, q->source.spots[copy],
                           q->source.spots[wait])
            ? wf_effects_overlap(q, copy, access, WF_LOCAL)
            : WF_OVERLAP_NEVER;
    if (overlap == WF_OVERLAP_CERTAIN)
      report_order(q, WF_OBLIGATION_WAIT, wait, wait, access);
    else if (overlap == WF_OVERLAP_POSSIBLE)
      wf_doubt(q, WF_OBLIGATION_WAIT, wait,
               "%s has moved ahead of it, and may or may not overlap %s",
               wf_name_effect(q, access), wf_name_effect(q, copy));
  }
}

void wf_check_motion(wf_inquiry *q) {
  wf_reversals reversals = wf_find_reversals(q);
  for (int i = 0; i < reversals.count; i++) {
    int first = reversals.items[i].first, second = reversals.items[i].second;
    const wf_effect *a = &q->effects[first], *b = &q->effects[second];
    bool crosses = (a->kind == WF_EFFECT_FENCE) != (b->kind == WF_EFFECT_FENCE);
    if (crosses && wf_may_only_seem_reversed(q, first, second))
      doubt_order(q, WF_OBLIGATION_MEANING, WF_NO_EFFECT, first, second);
    else if (crosses)
      note_crossing(q, a->kind == WF_EFFECT_FENCE ? second : first,
                    a->kind == WF_EFFECT_FENCE ? first : second,
                    a->kind == WF_EFFECT_FENCE);
    if (!is_unordered_within_trip(q, first, second))
      check_fenced_pair(q, first, second);
    if (a->asynchronous && b->is_async_mark)
      wf_doubt(q, WF_OBLIGATION_WAIT, second, "%s has moved behind it",
               wf_name_effect(q, first));
    if (a->kind == WF_EFFECT_WAIT && !a->is_async_mark && wf_is_access(b))
      check_awaited_copy(q, first, second);
    if (wf_is_access(a) && wf_is_access(b)) {
      check_own_pair(q, first, first, second);
      check_own_pair(q, second, first, second);
    }
  }
  check_missing_ends(q);
}

// The plain control-flow graph has more paths than any lane takes. So motion is
// inferred only from a path that the source has and the code lacks.
#include "pairs/motion.h"

#include "pairs/aliasing.h"
#include "pairs/partners.h"

static const wf_site *site_of(const wf_inquiry *q, int effect, int index) {
  return &q->sites.all.items[q->sites.of_effect[effect].items[index]];
}

// What holds of some site of the one and some site of the other.
typedef struct placing {
  bool ahead, behind, comes_back;
  int shared_loops;
  int loops[2]; // around each
} placing;

static placing placing_of(const wf_inquiry *q, int first, int second) {
  const wf_block_order *order = &q->layout.order;
  placing found = {0};
  for (int i = 0; i < q->sites.of_effect[first].count; i++)
    for (int j = 0; j < q->sites.of_effect[second].count; j++) {
      wf_spot a = site_of(q, first, i)->spot, b = site_of(q, second, j)->spot;
      found.ahead |= order->irreducible ? wf_reaches(order, a, b)
                                        : wf_is_ahead(order, a, b);
      found.behind |= wf_is_ahead(order, b, a);
      if (found.ahead)
        return found;
      int shared = wf_loops_around(order, a, b);
      found.comes_back |= wf_reaches(order, a, b);
      found.shared_loops =
          shared > found.shared_loops ? shared : found.shared_loops;
      found.loops[0] = wf_loops_around(order, a, a);
      found.loops[1] = wf_loops_around(order, b, b);
    }
  return found;
}

// A site with several effects may be any of them.
static bool is_surely_ahead(const wf_inquiry *q, int first, int second) {
  const wf_indexes *firsts = &site_of(q, first, 0)->effects,
                   *seconds = &site_of(q, second, 0)->effects;
  for (int i = 0; i < firsts->count; i++)
    for (int j = 0; j < seconds->count; j++)
      if (!wf_is_ahead(&q->source.order, q->source.spots[firsts->items[i]],
                       q->source.spots[seconds->items[j]]))
        return false;
  return true;
}

// In the source, `second` follows `first` on a later trip. In the code, it has
// been lifted out of that loop, or `first`, which writes, has sunk out of it.
static bool has_left_loop(const wf_inquiry *q, int first, int second,
                          placing code) {
  const wf_block_order *order = &q->source.order;
  wf_spot a = q->source.spots[first], b = q->source.spots[second];
  int shared = wf_loops_around(order, a, b);
  if (code.shared_loops >= shared || site_of(q, first, 0)->effects.count > 1 ||
      site_of(q, second, 0)->effects.count > 1)
    return false;
  bool lifted =
      code.loops[0] - code.shared_loops > wf_loops_around(order, a, a) - shared;
  bool sunk =
      code.loops[1] - code.shared_loops > wf_loops_around(order, b, b) - shared;
  return (lifted && q->effects[second].kind == WF_EFFECT_LOAD) ||
         (sunk && q->effects[first].kind == WF_EFFECT_STORE);
}

static bool have_changed_places(const wf_inquiry *q, int first, int second) {
  placing code = placing_of(q, first, second);
  if (code.ahead || !code.behind)
    return false;
  if (is_surely_ahead(q, first, second))
    return !q->source.order.irreducible || !code.comes_back;
  return !q->source.order.irreducible && !q->layout.order.irreducible &&
         has_left_loop(q, first, second, code);
}

static void note_crossing(wf_inquiry *q, int effect, int fence) {
  bool overtook = have_changed_places(q, fence, effect),
       outlasted = have_changed_places(q, effect, fence);
  for (int i = 0;
       (overtook || outlasted) && i < q->sites.of_effect[effect].count; i++) {
    wf_site *site = &q->sites.all.items[q->sites.of_effect[effect].items[i]];
    wf_indexes *crossed = overtook ? &site->overtaken : &site->outlasted;
    *WF_PUSH(q->arena, crossed) = fence;
  }
}

void wf_find_crossed_fences(wf_inquiry *q) {
  for (int fence = 0; fence < q->effect_count; fence++)
    for (int e = 0;
         q->effects[fence].kind == WF_EFFECT_FENCE && e < q->effect_count; e++)
      if (wf_is_access(&q->effects[e]) ||
          q->effects[e].kind == WF_EFFECT_BARRIER)
        note_crossing(q, e, fence);
}

static void report_order(wf_inquiry *q, wf_obligation_kind kind, int owner,
                         int first, int second) {
  wf_add_wrong_code(
      q, kind, owner, (int[]){first, second}, site_of(q, second, 0),
      site_of(q, first, 0), "order",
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
        placing_of(q, e, flag).ahead && !placing_of(q, flag, e).ahead)
      return e;
  return WF_NO_EFFECT;
}

static void check_missing(wf_inquiry *q, wf_obligation_kind kind, int first,
                          int second) {
  int owner = wf_owner_of_pair(kind, first, second),
      missing = is_missing(q, first) ? first : second;
  int reused = kind == WF_OBLIGATION_ACQUIRE && missing == second &&
                       q->sites.of_effect[first].count
                   ? reused_load(q, first, second)
                   : WF_NO_EFFECT;
  if (reused == WF_NO_EFFECT)
    wf_doubt(q, kind, owner, "no instruction was found for %s",
             wf_name_effect(q, missing));
  else
    wf_add_wrong_code(
        q, kind, owner, (int[]){first, second}, site_of(q, reused, 0),
        site_of(q, first, 0), "lost-load",
        wf_format(q->arena,
                  "The %s is gone: it takes the value of a load that comes "
                  "before the %s.",
                  wf_describe_effect(q->arena, &q->effects[second]),
                  wf_describe_effect(q->arena, &q->effects[first])));
}

static bool is_scalar(const wf_inquiry *q, int effect) {
  return q->sites.of_effect[effect].count &&
         site_of(q, effect, 0)->end.route == WF_ROUTE_SCALAR;
}

static void check_pair(wf_inquiry *q, wf_demand_of_pair demand, int first,
                       int second) {
  bool acquires = demand.kind == WF_OBLIGATION_ACQUIRE;
  int data = acquires ? second : first, flag = acquires ? first : second;
  if (is_missing(q, first) || is_missing(q, second))
    check_missing(q, demand.kind, first, second);
  else if (have_changed_places(q, first, second) &&
           (demand.scope > WF_WORKGROUP || !is_scalar(q, data) ||
            wf_workgroup_may_write(q, data, flag, acquires)))
    report_order(q, demand.kind, wf_owner_of_pair(demand.kind, first, second),
                 first, second);
}

static void check_fenced_pairs(wf_inquiry *q, int second) {
  const wf_arrivals *arrivals = &q->demands.at[second];
  for (const wf_arrival *each = arrivals->items;
       each < arrivals->items + arrivals->count; each++) {
    wf_demand_of_pair widest = {0};
    for (wf_side_of_pair side = 0; side < WF_SIDE_COUNT; side++) {
      wf_demand_of_pair demand = wf_demand_between(
          &q->source.rules, &each->fencing, &q->effects[second], side);
      widest = demand.scope > widest.scope ? demand : widest;
    }
    if (!widest.scope || widest.kind == WF_OBLIGATION_DMA)
      continue;
    WF_EACH_BIT (first, each->firsts)
      check_pair(q, widest, first, second);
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

// Within one wave, with no fence: `owner` is a DMA, a scalar load, an atomic or
// a volatile access, and one of the two.
static void check_own_pair(wf_inquiry *q, int owner, int first, int second) {
  const wf_effect *a = &q->effects[first], *b = &q->effects[second];
  bool copies = q->effects[owner].kind == WF_EFFECT_COPY;
  if (a->is_volatile && b->is_volatile) {
    if (owner == second && have_changed_places(q, first, second))
      report_order(q, WF_OBLIGATION_VOLATILE_ORDER, second, first, second);
  } else if (wf_is_atomic_access(a) && wf_is_atomic_access(b)) {
    if (owner == second && wf_have_same_address(a->pointee, b->pointee) &&
        have_changed_places(q, first, second))
      report_order(q, WF_OBLIGATION_SCOPE, second, first, second);
  } else if ((copies ? dma_is_ordered(q, a, b) : is_scalar(q, owner)) &&
             have_changed_places(q, first, second)) {
    wf_obligation_kind kind =
        copies ? WF_OBLIGATION_DMA : WF_OBLIGATION_SCALAR_LOAD;
    wf_overlap overlap = conflict_between(q, first, second);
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
      q->effects[access].kind == WF_EFFECT_COPY ||
      !have_changed_places(q, wait, access))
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
  for (int e = 0; e < q->effect_count; e++) {
    const wf_effect *effect = &q->effects[e];
    check_fenced_pairs(q, e);
    bool owns = effect->kind == WF_EFFECT_COPY || effect->is_volatile ||
                wf_is_atomic_access(effect) || is_scalar(q, e);
    for (int other = 0;
         (owns || effect->kind == WF_EFFECT_WAIT) && other < q->effect_count;
         other++) {
      if (other == e || !wf_is_access(&q->effects[other]))
        continue;
      if (!owns) {
        check_awaited_copy(q, e, other);
        continue;
      }
      check_own_pair(q, e, e, other);
      check_own_pair(q, e, other, e);
    }
  }
}

// The plain control-flow graph has more paths than any lane takes. So motion is
// inferred only from a path that the source has and the code lacks.
#include "pairs/reversals.h"

#include "pairs/journeys.h"

#include <stdlib.h>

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
      wf_flow_spot a = wf_site_of(q, first, i)->spot,
                   b = wf_site_of(q, second, j)->spot;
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
  const wf_indexes *firsts = &wf_site_of(q, first, 0)->effects,
                   *seconds = &wf_site_of(q, second, 0)->effects;
  for (int i = 0; i < firsts->count; i++)
    for (int j = 0; j < seconds->count; j++)
      if (!wf_is_ahead(&q->source.order, q->source.spots[firsts->items[i]],
                       q->source.spots[seconds->items[j]]))
        return false;
  return true;
}

// In the source, `second` follows `first` on a later trip. In the code, it has
// been lifted out of that loop, or `first`, which writes, has sunk out of it.
static bool has_left_loop(wf_inquiry *q, int first, int second, placing code) {
  const wf_block_order *order = &q->source.order;
  wf_flow_spot a = q->source.spots[first], b = q->source.spots[second];
  int shared = wf_loops_around(order, a, b);
  if (code.shared_loops >= shared ||
      wf_site_of(q, first, 0)->effects.count > 1 ||
      wf_site_of(q, second, 0)->effects.count > 1)
    return false;
  bool lifted =
      code.loops[0] - code.shared_loops > wf_loops_around(order, a, a) - shared;
  bool sunk =
      code.loops[1] - code.shared_loops > wf_loops_around(order, b, b) - shared;
  // A waterfall is a loop too, but each lane takes one trip of it.
  return (lifted && q->effects[second].kind == WF_EFFECT_LOAD &&
          wf_lane_may_go(q, first, first, second)) ||
         (sunk && q->effects[first].kind == WF_EFFECT_STORE &&
          wf_lane_may_go(q, second, second, first));
}

static bool have_changed_places(wf_inquiry *q, int first, int second) {
  placing code = placing_of(q, first, second);
  if (code.ahead || !code.behind)
    return false;
  if (is_surely_ahead(q, first, second))
    return !q->source.order.irreducible || !code.comes_back;
  return !q->source.order.irreducible && !q->layout.order.irreducible &&
         has_left_loop(q, first, second, code);
}

static bool is_plain(const wf_effect *effect) {
  return wf_is_access(effect) && effect->ordering < WF_MONOTONIC &&
         !effect->is_volatile;
}

// The arms of a divergent branch lie one after the other in the code.
static bool no_lane_reverses(wf_inquiry *q, int first, int second) {
  for (int i = 0; i < q->sites.of_effect[first].count; i++)
    for (int j = 0; j < q->sites.of_effect[second].count; j++)
      if (wf_site_of(q, first, i)->spot.block ==
          wf_site_of(q, second, j)->spot.block)
        return false;
  return !wf_lane_may_go(q, second, first, WF_NO_EFFECT);
}

bool wf_may_only_seem_reversed(wf_inquiry *q, int first, int second) {
  wf_flow_spot a = q->source.spots[first], b = q->source.spots[second];
  if (a.block == b.block && a.index < b.index)
    return false;
  // A load may be kept only for the last trip, which nothing comes after.
  bool of_last_trip = q->effects[first].kind == WF_EFFECT_LOAD &&
                      is_plain(&q->effects[first]) && a.block != b.block &&
                      wf_reaches(&q->source.order, b, a) &&
                      !placing_of(q, first, second).comes_back;
  return of_last_trip || wf_path_may_be_dead(&q->source, first, second) ||
         no_lane_reverses(q, first, second);
}

// Through `noalias` arguments alone, whose memory nothing else may write.
static bool is_restricted(const wf_effect *effect) {
  const wf_pointee *pointee = is_plain(effect) ? effect->pointee : NULL;
  for (int i = 0; pointee && i < pointee->base_count; i++)
    if (pointee->bases[i].kind != WF_BASE_RESTRICTED)
      return false;
  return pointee && pointee->base_count && effect->kind != WF_EFFECT_COPY;
}

bool wf_is_ahead_in_code(const wf_inquiry *q, int first, int second) {
  return placing_of(q, first, second).ahead;
}

// An effect's place when each graph's blocks are laid out in reverse postorder.
typedef struct ranked {
  int effect;
  int64_t in_source, earliest, latest; // the last two of its sites
  bool left_loop;
} ranked;

static int64_t rank_of(const wf_block_order *order, wf_flow_spot spot) {
  return (int64_t)order->rank[spot.block] * INT32_MAX + spot.index;
}

static int by_source(const void *a, const void *b) {
  int64_t x = ((const ranked *)a)->in_source,
          y = ((const ranked *)b)->in_source;
  return (x > y) - (x < y);
}

static ranked rank_effect(const wf_inquiry *q, int effect) {
  wf_flow_spot spot = q->source.spots[effect];
  ranked each = {effect, rank_of(&q->source.order, spot), INT64_MAX, 0, false};
  for (int i = 0; i < q->sites.of_effect[effect].count; i++) {
    wf_flow_spot site = wf_site_of(q, effect, i)->spot;
    int64_t rank = rank_of(&q->layout.order, site);
    each.earliest = rank < each.earliest ? rank : each.earliest;
    each.latest = rank > each.latest ? rank : each.latest;
    each.left_loop |= wf_loops_around(&q->layout.order, site, site) <
                      wf_loops_around(&q->source.order, spot, spot);
  }
  return each;
}

// A plain load may sink into the one arm that uses it, or pass a callee that
// cannot reach its memory.
static bool is_free_to_move(wf_inquiry *q, int first, int second) {
  const wf_effect *a = &q->effects[first], *b = &q->effects[second];
  if ((a->kind == WF_EFFECT_CALL && is_restricted(b)) ||
      (b->kind == WF_EFFECT_CALL && is_restricted(a)))
    return true;
  return a->kind == WF_EFFECT_LOAD && is_plain(a) &&
         q->source.spots[first].block != q->source.spots[second].block &&
         no_lane_reverses(q, first, second);
}

static void try_pair(wf_inquiry *q, int first, int second,
                     wf_reversals *found) {
  if (first != second && have_changed_places(q, first, second) &&
      !is_free_to_move(q, first, second))
    *WF_PUSH(q->arena, found) = (wf_reversal){first, second};
}

// An insertion sort from the source's order into the code's meets each pair
// that is out of order, and no other.
wf_reversals wf_find_reversals(wf_inquiry *q) {
  WF_LIST(ranked) all = {0};
  wf_reversals found = {0};
  for (int e = 0; e < q->effect_count; e++)
    if (q->sites.of_effect[e].count && q->effects[e].kind != WF_EFFECT_ENTRY &&
        q->effects[e].kind != WF_EFFECT_RETURN)
      *WF_PUSH(q->arena, &all) = rank_effect(q, e);
  if (all.count)
    qsort(all.items, (size_t)all.count, sizeof(ranked), by_source);
  for (int i = 0; i < all.count; i++)
    for (int j = 0; all.items[i].left_loop && j < all.count; j++)
      try_pair(q, all.items[i > j ? i : j].effect,
               all.items[i > j ? j : i].effect, &found);
  for (int i = 1; i < all.count; i++) {
    ranked later = all.items[i];
    for (int j = i - 1; j >= 0 && all.items[j].latest > later.earliest; j--)
      try_pair(q, all.items[j].effect, later.effect, &found);
    int slot = i;
    for (; slot && all.items[slot - 1].latest > later.latest; slot--)
      all.items[slot] = all.items[slot - 1];
    all.items[slot] = later;
  }
  return found;
}

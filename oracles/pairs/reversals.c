// The plain control-flow graph has more paths than any lane takes. So motion is
// inferred only from a path that the source has and the code lacks.
#include "pairs/reversals.h"

#include "pairs/lanes.h"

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
static bool has_left_loop(const wf_inquiry *q, int first, int second,
                          placing code) {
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

bool wf_may_only_seem_reversed(const wf_inquiry *q, int first, int second) {
  wf_flow_spot a = q->source.spots[first], b = q->source.spots[second];
  return (a.block != b.block || a.index > b.index) &&
         wf_path_may_be_dead(&q->source, first, second);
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

typedef struct search {
  const wf_inquiry *q;
  wf_reversals found;
  bool asked, followed; // of the lanes
  wf_lane_graph lanes;
} search;

static bool performs(const search *s, int visit, int effect) {
  const wf_visit *there = &s->lanes.visits.items[visit];
  for (int i = 0; there->active && i < s->q->sites.of_effect[effect].count; i++)
    if (wf_site_of(s->q, effect, i)->spot.block == there->stretch)
      return true;
  return false;
}

// Whether a lane may perform `before`, and then `after`.
static bool lane_may_go(search *s, int before, int after) {
  const wf_inquiry *q = s->q;
  if (!s->asked)
    s->followed = wf_follow_lane(q->arena, &q->machine.device, &q->layout,
                                 q->subject->labels, &s->lanes);
  s->asked = true;
  if (!s->followed)
    return true;
  bool *met = WF_NEW(q->arena, bool, s->lanes.visits.count);
  wf_indexes work = {0};
  for (int v = 0; v < s->lanes.visits.count; v++)
    if (performs(s, v, before))
      *WF_PUSH(q->arena, &work) = v;
  while (work.count) {
    int visit = work.items[--work.count];
    if (performs(s, visit, after))
      return true;
    const wf_indexes *next = &s->lanes.order.successors[visit];
    for (int i = 0; !met[visit] && i < next->count; i++)
      *WF_PUSH(q->arena, &work) = next->items[i];
    met[visit] = true;
  }
  return false;
}

// A plain load may sink into the one arm that uses it. The other arm may be
// laid out before that one, and yet no lane takes both.
static bool is_in_other_arm(search *s, int load, int other) {
  const wf_inquiry *q = s->q;
  const wf_effect *effect = &q->effects[load];
  return effect->kind == WF_EFFECT_LOAD && effect->ordering < WF_MONOTONIC &&
         !effect->is_volatile &&
         q->source.spots[load].block != q->source.spots[other].block &&
         !lane_may_go(s, other, load);
}

static void try_pair(search *s, int first, int second) {
  if (first != second && have_changed_places(s->q, first, second) &&
      !is_in_other_arm(s, first, second))
    *WF_PUSH(s->q->arena, &s->found) = (wf_reversal){first, second};
}

// An insertion sort from the source's order into the code's meets each pair
// that is out of order, and no other.
wf_reversals wf_find_reversals(const wf_inquiry *q) {
  WF_LIST(ranked) all = {0};
  search s = {.q = q};
  for (int e = 0; e < q->effect_count; e++)
    if (q->sites.of_effect[e].count && q->effects[e].kind != WF_EFFECT_ENTRY &&
        q->effects[e].kind != WF_EFFECT_RETURN)
      *WF_PUSH(q->arena, &all) = rank_effect(q, e);
  if (all.count)
    qsort(all.items, (size_t)all.count, sizeof(ranked), by_source);
  for (int i = 0; i < all.count; i++)
    for (int j = 0; all.items[i].left_loop && j < all.count; j++)
      try_pair(&s, all.items[i > j ? i : j].effect,
               all.items[i > j ? j : i].effect);
  for (int i = 1; i < all.count; i++) {
    ranked later = all.items[i];
    for (int j = i - 1; j >= 0 && all.items[j].latest > later.earliest; j--)
      try_pair(&s, all.items[j].effect, later.effect);
    int slot = i;
    for (; slot && all.items[slot - 1].latest > later.latest; slot--)
      all.items[slot] = all.items[slot - 1];
    all.items[slot] = later;
  }
  return s.found;
}

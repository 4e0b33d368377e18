// A search of the lane graph, stretch by stretch.
#include "pairs/journeys.h"

const wf_lane_graph *wf_lanes_of(wf_inquiry *q) {
  if (!q->lanes.asked)
    q->lanes.followed = wf_follow_lane(q->arena, &q->machine.device, &q->layout,
                                       q->subject->labels, &q->lanes.graph);
  q->lanes.asked = true;
  return q->lanes.followed ? &q->lanes.graph : NULL;
}

static bool performs(const wf_inquiry *q, const wf_visit *visit, int effect) {
  if (!visit->active || effect == WF_NO_EFFECT)
    return false;
  const wf_indexes *sites = &q->sites.of_effect[effect];
  for (int i = 0; i < sites->count; i++)
    if (q->sites.all.items[sites->items[i]].spot.block == visit->stretch)
      return true;
  return false;
}

bool wf_lane_may_go(wf_inquiry *q, int before, int after, int avoided) {
  const wf_lane_graph *lanes = wf_lanes_of(q);
  if (!lanes)
    return true;
  wf_arena *arena = wf_arena_new();
  bool *met = WF_NEW(arena, bool, lanes->visits.count), found = false;
  wf_indexes work = {0};
  for (int v = 0; v < lanes->visits.count; v++)
    if (performs(q, &lanes->visits.items[v], before))
      *WF_PUSH(arena, &work) = v;
  while (work.count && !found) {
    const wf_indexes *next = &lanes->order.successors[work.items[--work.count]];
    for (int i = 0; i < next->count; i++) {
      const wf_visit *visit = &lanes->visits.items[next->items[i]];
      found |= performs(q, visit, after);
      if (!met[next->items[i]] && !performs(q, visit, avoided))
        *WF_PUSH(arena, &work) = next->items[i];
      met[next->items[i]] = true;
    }
  }
  wf_arena_free(arena);
  return found;
}

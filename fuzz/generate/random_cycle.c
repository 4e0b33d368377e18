// A random forbidden cycle, with a random spelling at each end of each edge.
#include "generate/cycle.h"
#include "generate/shapes.h"

static void pick_distances(wf_picker picker, wf_cycle *cycle) {
  // The data of a workgroup needs all its threads in one; a relay that widens
  // the scope has nothing in flight of its own.
  int weights[] = {[WF_SAME_WORKGROUP] = 45,
                   [WF_SAME_AGENT] = 33,
                   [WF_OTHER_AGENT] = 22,
                   [WF_FIRST_WORKGROUP] = 0};
  bool mixed = wf_picks(picker, WF_FEATURE_MIXED_SCOPES, 90);
  for (int i = 0; i < cycle->threads - 1; i++) {
    cycle->edges[i].distance =
        i && !mixed
            ? cycle->edges[0].distance
            : (wf_distance)wf_pick_weighted(picker, weights, WF_COUNT(weights));
    if (cycle->edges[i].distance == WF_SAME_WORKGROUP)
      weights[WF_SAME_WORKGROUP] = 20;
    else
      weights[WF_FIRST_WORKGROUP] = 8;
  }
}

static void pick_chain(wf_picker picker, wf_cycle *cycle) {
  static const int weights[WF_LINK_COUNT] = {15, 70, 15};
  wf_edge *data = &cycle->edges[cycle->threads - 1];
  data->link = (wf_link)wf_pick_weighted(picker, weights, WF_LINK_COUNT);
  if (cycle->threads == 2)
    return;
  if (data->link != WF_LINK_READS_FROM && wf_random_percent(picker.random, 12))
    data->passes_on = true;
  else if (wf_picks(picker, WF_FEATURE_RMW, 12)) // A release sequence.
    cycle->edges[wf_random_below(picker.random, cycle->threads - 2)].passes_on =
        true;
}

// At least two links that are not reads-from, or the cycle is a chain.
static void pick_total_order(wf_picker picker, wf_cycle *cycle) {
  static const int weights[WF_LINK_COUNT] = {35, 45, 20};
  int threads = cycle->threads;
  for (int i = 0; i < threads; i++)
    cycle->edges[i].link =
        (wf_link)wf_pick_weighted(picker, weights, WF_LINK_COUNT);
  if (cycle->edges[threads - 1].link == WF_LINK_READS_FROM)
    cycle->edges[threads - 1].link = WF_LINK_FROM_READ;
  if (wf_is_chain(cycle))
    cycle->edges[threads / 2 - 1].link = WF_LINK_FROM_READ;
  for (int i = 0; i < threads && threads > 2; i++)
    cycle->edges[i].passes_on =
        cycle->edges[i].link != WF_LINK_READS_FROM &&
        cycle->edges[(i + 1) % threads].link == WF_LINK_READS_FROM &&
        wf_random_percent(picker.random, 70);
}

// Coherence; with one access in each thread, atomicity and prompt visibility.
static void pick_one_location(wf_picker picker, wf_cycle *cycle) {
  cycle->one_location = true;
  for (int i = 0; i < cycle->threads; i++) {
    cycle->edges[i].link =
        (wf_link)wf_random_below(picker.random, WF_LINK_COUNT);
    cycle->edges[i].passes_on = wf_random_percent(picker.random, 60);
  }
  cycle->edges[cycle->threads - 1].link = WF_LINK_FROM_READ;
}

static void pick_spaces(wf_picker picker, wf_cycle *cycle, bool tile) {
  unsigned space = WF_GLOBAL;
  for (int i = 0; i < cycle->threads; i++) {
    bool same = i && (cycle->one_location || cycle->edges[i - 1].passes_on);
    if (!same)
      space = wf_edge_is_local(cycle, i) && wf_picks(picker, WF_FEATURE_LDS, 55)
                  ? WF_LOCAL
                  : WF_GLOBAL;
    if (i == cycle->threads - 1 && cycle->edges[i].passes_on)
      space = cycle->edges[0].from.space;
    else if (i == cycle->threads - 1 && tile)
      space = WF_LOCAL;
    cycle->edges[i].from.space = cycle->edges[i].to.space = space;
  }
}

// A one-as scope or a tag that still orders the space of the data.
static void narrow_to_space(wf_picker picker, wf_action *action,
                            unsigned space) {
  if (action->operation != WF_BARRIER && action->space == space)
    action->one_as = wf_picks(picker, WF_FEATURE_ONE_AS, 45);
  if (action->fenced && wf_picks(picker, WF_FEATURE_TAG, 55))
    action->tag = space;
}

static void make_barrier(wf_picker picker, wf_action *action,
                         wf_ordering least) {
  *action = (wf_action){.operation = WF_BARRIER,
                        .space = WF_GLOBAL,
                        .fenced = true,
                        .ordering = wf_pick_ordering(picker, WF_FENCE, least),
                        .scope = action->scope};
}

static void relay_with_one_fence(wf_picker picker, wf_action *in,
                                 wf_action *out) {
  if (!wf_acquires(in->ordering) || !wf_releases(out->ordering))
    return;
  in->fenced = out->fenced = true;
  in->ordering = out->ordering = wf_pick_ordering(picker, WF_FENCE, WF_ACQ_REL);
  in->one_as = out->one_as = in->one_as && out->one_as;
  in->tag = out->tag;
}

static void style_chain(wf_picker picker, wf_cycle *cycle) {
  wf_edge *data = &cycle->edges[cycle->threads - 1];
  if (data->from.ordering == WF_PLAIN && wf_random_percent(picker.random, 25))
    data->from.ordering = data->to.ordering =
        wf_picks(picker, WF_FEATURE_UNORDERED, 50) ? WF_UNORDERED
                                                   : WF_MONOTONIC;
  for (int i = 0; i < cycle->threads; i++) {
    wf_edge *edge = &cycle->edges[i];
    bool hands_over = edge->from.ordering == WF_RELEASE;
    bool alone = !edge->passes_on && !(i && cycle->edges[i - 1].passes_on);
    edge->from = wf_restyle(picker, edge->from);
    edge->to = wf_restyle(picker, edge->to);
    if (!hands_over)
      continue;
    if (edge->passes_on)
      edge->to = (wf_action){.operation = WF_ATOMICRMW,
                             .space = edge->to.space,
                             .ordering = WF_MONOTONIC,
                             .rmw = WF_RMW_ADD};
    if (alone && wf_edge_is_local(cycle, i) &&
        wf_picks(picker, WF_FEATURE_BARRIER, 40)) {
      make_barrier(picker, &edge->from, WF_RELEASE);
      make_barrier(picker, &edge->to, WF_ACQUIRE);
    }
    narrow_to_space(picker, &edge->from, data->from.space);
    narrow_to_space(picker, &edge->to, data->from.space);
  }
  for (int i = 1; i < cycle->threads - 1; i++)
    if (wf_picks(picker, WF_FEATURE_FENCE, 25))
      relay_with_one_fence(picker, &cycle->edges[i - 1].to,
                           &cycle->edges[i].from);
}

static void style_peers(wf_picker picker, wf_cycle *cycle) {
  bool one_space = true;
  for (int i = 1; i < cycle->threads; i++)
    one_space &= cycle->edges[i].from.space == cycle->edges[0].from.space;
  for (int i = 0; i < cycle->threads; i++) {
    wf_edge *in = &cycle->edges[i];
    wf_action *actions[] = {&in->to,
                            &cycle->edges[(i + 1) % cycle->threads].from};
    for (int side = 0; side < 2; side++) {
      wf_action *action = actions[side];
      if (cycle->one_location && wf_random_percent(picker.random, 35))
        action->ordering =
            action->operation == WF_LOAD ? WF_ACQUIRE : WF_RELEASE;
      *action = wf_restyle(picker, *action);
      if (one_space)
        narrow_to_space(picker, action, action->space);
    }
    if (cycle->one_location)
      continue;
    // One fence between the two accesses stands for the ordering of both.
    in->to.fenced &= !in->passes_on;
    if (actions[0]->fenced || actions[1]->fenced)
      actions[0]->fenced = actions[1]->fenced = !in->passes_on;
  }
}

wf_cursor wf_random_cycle(wf_arena *arena, wf_picker picker, int threads) {
  static void (*const shapes[])(wf_picker, wf_cycle *) = {
      pick_chain, pick_total_order, pick_one_location};
  const int weights[] = {70, wf_weight_if(picker, WF_FEATURE_SEQ_CST, 25),
                         threads == 2   ? 18
                         : threads == 3 ? 3
                                        : 0};
  wf_cycle cycle = {.threads = threads};
  shapes[wf_pick_weighted(picker, weights, WF_COUNT(weights))](picker, &cycle);
  // A workgroup that shares a tile is the only place where a DMA is published.
  bool tile = wf_is_chain(&cycle) && wf_picks(picker, WF_FEATURE_DMA, 25);
  if (!tile)
    pick_distances(picker, &cycle);
  wf_choose_plain_actions(&cycle);
  pick_spaces(picker, &cycle, tile);
  if (wf_is_chain(&cycle))
    style_chain(picker, &cycle);
  else
    style_peers(picker, &cycle);

  int middles[WF_CYCLE_THREADS];
  wf_sketch sketch = wf_write_cycle(arena, &cycle, middles);
  int thread = wf_random_below(picker.random, threads);
  return (wf_cursor){sketch, thread, middles[thread]};
}

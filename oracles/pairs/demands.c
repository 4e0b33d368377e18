// A forward dataflow. All first ends are followed at once, as sets.
#include "pairs/demands.h"

#include <limits.h>

#include <string.h>

wf_source_flow wf_find_source_flow(wf_arena *arena,
                                   const wf_open_function *function,
                                   wf_fence_rules rules) {
  wf_indexes *successors = WF_NEW(arena, wf_indexes, function->blocks.count);
  wf_flow_spot *spots = WF_NEW(arena, wf_flow_spot, function->effects.count);
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_open_block *block = &function->blocks.items[b];
    successors[b] = block->successors;
    for (int e = block->first; e < block->end; e++)
      spots[e] = (wf_flow_spot){b, e};
  }
  return (wf_source_flow){
      function, rules,
      wf_sort_blocks(arena, successors, function->blocks.count), spots};
}

typedef struct finder {
  wf_arena *arena;
  const wf_source_flow *source;
  const int *names;
  wf_arrivals now, spare;
  wf_demands demands;
} finder;

// Returns whether that is news.
static bool add_arrival(wf_arena *arena, wf_arrivals *list, wf_arrival added) {
  for (wf_arrival *each = list->items; each < list->items + list->count;
       each++) {
    if (memcmp(&each->fencing, &added.fencing, sizeof added.fencing) != 0)
      continue;
    const uint64_t *before = each->firsts.words;
    each->firsts = wf_bits_with(arena, each->firsts, added.firsts);
    return each->firsts.words != before;
  }
  *WF_PUSH(arena, list) = added;
  return true;
}

static void record(finder *f, int index) {
  const wf_effect *effect = &f->source->function->effects.items[index];
  unsigned roles = 0;
  for (int i = 0; i < f->now.count; i++)
    for (wf_side_of_pair side = 0; side < WF_SIDE_COUNT; side++) {
      const wf_arrival *arrival = &f->now.items[i];
      if (!wf_demand_between(&f->source->rules, &arrival->fencing, effect, side)
               .scope)
        continue;
      wf_bits *wanted = &f->demands.wanted[arrival->fencing.role];
      *wanted = wf_bits_with(f->arena, *wanted, arrival->firsts);
      roles |= 1U << arrival->fencing.role;
    }
  for (int i = 0; i < f->now.count; i++)
    if (roles >> f->now.items[i].fencing.role & 1)
      *WF_PUSH(f->arena, &f->demands.at[index]) = f->now.items[i];
}

static void step(finder *f, int index) {
  const wf_effect *effect = &f->source->function->effects.items[index];
  if (wf_effect_orders(effect)) {
    wf_arrivals before = f->now;
    f->now = f->spare;
    f->now.count = 0;
    for (int i = 0; i < before.count; i++) {
      wf_pass_effect(&f->source->rules, effect, &before.items[i].fencing);
      add_arrival(f->arena, &f->now, before.items[i]);
    }
    f->spare = before;
  }
  wf_fencing started[WF_MOST_FENCINGS];
  int count = wf_start_fencings(&f->source->rules, effect, started);
  for (int i = 0; i < count; i++)
    add_arrival(
        f->arena, &f->now,
        (wf_arrival){started[i], wf_one_bit(f->arena, f->names[index])});
}

static void run_block(finder *f, int index, const wf_arrivals *entering,
                      bool records) {
  const wf_open_block *block = &f->source->function->blocks.items[index];
  f->now.count = 0;
  for (int i = 0; i < entering->count; i++)
    *WF_PUSH(f->arena, &f->now) = entering->items[i];
  for (int e = block->first; e < block->end; e++) {
    if (records)
      record(f, e);
    step(f, e);
  }
}

wf_demands wf_find_demands(wf_arena *arena, const wf_source_flow *source,
                           const int *names) {
  const wf_block_order *order = &source->order;
  finder f = {.arena = arena,
              .source = source,
              .names = names,
              .demands.at =
                  WF_NEW(arena, wf_arrivals, source->function->effects.count)};
  wf_arrivals *entering = WF_NEW(arena, wf_arrivals, order->count);
  bool *settled = WF_NEW(arena, bool, order->count);
  for (bool again = true; again;) {
    again = false;
    for (int i = 0; i < order->sorted.count; i++) {
      int block = order->sorted.items[i];
      if (settled[block])
        continue;
      again = settled[block] = true;
      run_block(&f, block, &entering[block], false);
      for (int s = 0; s < order->successors[block].count; s++)
        for (int a = 0, next = order->successors[block].items[s];
             a < f.now.count; a++)
          settled[next] &= !add_arrival(arena, &entering[next], f.now.items[a]);
    }
  }
  for (int i = 0; i < order->sorted.count; i++)
    run_block(&f, order->sorted.items[i], &entering[order->sorted.items[i]],
              true);
  return f.demands;
}

bool wf_path_may_be_dead(const wf_source_flow *flow, int first, int second) {
  for (int b = 0; b < flow->function->blocks.count; b++) {
    wf_flow_spot end = {b, INT_MAX};
    if (flow->function->blocks.items[b].foregone &&
        (first < 0 || wf_reaches(&flow->order, flow->spots[first], end)) &&
        wf_reaches(&flow->order, end, flow->spots[second]))
      return true;
  }
  return false;
}

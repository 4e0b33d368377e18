// Keeps the sets of lane/values.h.
#include "lane/values.h"

// Each cell that several threads reach and that an atomicrmw computes on
// has a group of its own, while they last. Any grouping would be sound.
static void assign_groups(wf_value_sets *sets, const wf_launch *launch) {
  uint32_t *threads = WF_NEW(sets->arena, uint32_t, launch->slots.count);
  bool *computed = WF_NEW(sets->arena, bool, launch->slots.count);
  for (int t = 0; t < launch->thread_count; t++) {
    const wf_graph_thread *thread = &launch->graph->threads.items[t];
    for (int i = 0; i < thread->nodes.count; i++) {
      const wf_node *node = &thread->nodes.items[i];
      if (!wf_node_accesses(node))
        continue;
      for (int cell = wf_cell_at(launch, t, node->address);
           wf_may_access_cell(launch, t, node, cell); cell++) {
        threads[cell] |= 1U << t;
        computed[cell] |=
            node->kind == WF_NODE_UPDATE && node->rmw != WF_RMW_XCHG;
      }
    }
  }
  for (int cell = 0, next = 0; cell < launch->slots.count; cell++)
    if (computed[cell] && threads[cell] & (threads[cell] - 1))
      sets->of[cell].group = 1 + next++ % (WF_CHAIN_GROUPS - 1);
}

void wf_start_value_sets(wf_value_sets *sets, wf_arena *arena,
                         const wf_launch *launch) {
  *sets = (wf_value_sets){
      .arena = arena, .of = WF_NEW(arena, wf_cell_values, launch->slots.count)};
  assign_groups(sets, launch);
}

// Keeps the shorter chains, and says whether `kept` changed.
static bool shorten(wf_history *kept, wf_history other) {
  bool changed = false;
  for (int group = 0; group < WF_CHAIN_GROUPS; group++)
    if (other.chain[group] < kept->chain[group]) {
      kept->chain[group] = other.chain[group];
      changed = true;
    }
  return changed;
}

wf_news wf_note_write(wf_value_sets *sets, int cell, wf_written write) {
  for (int i = 0; i < sets->of[cell].writes.count; i++) {
    wf_written *old = &sets->of[cell].writes.items[i];
    if (old->thread != write.thread || old->value != write.value)
      continue;
    bool wider = write.last_step > old->last_step ||
                 write.by_dma > old->by_dma ||
                 write.history.computed < old->history.computed;
    if (write.last_step > old->last_step)
      old->last_step = write.last_step;
    old->by_dma |= write.by_dma;
    old->history.computed &= write.history.computed;
    if (shorten(&old->history, write.history))
      return WF_NEWS_FOR_ALL;
    return wider ? WF_NEWS_FOR_WRITER : WF_NO_NEWS;
  }
  *WF_PUSH(sets->arena, &sets->of[cell].writes) = write;
  return WF_NEWS_FOR_ALL;
}

void wf_add_candidate(wf_candidates *candidates, uint32_t value,
                      wf_history history) {
  for (int i = 0; i < candidates->count; i++)
    if (candidates->items[i].value == value) {
      shorten(&candidates->items[i].history, history);
      return;
    }
  if (candidates->count == WF_MAX_VALUES) {
    candidates->overflowed = true;
    return;
  }
  history.loaded = true;
  history.computed = false;
  candidates->items[candidates->count].value = value;
  candidates->items[candidates->count++].history = history;
}

// Keeps the sets of lane/values.h.
#include "lane/values.h"

#include <string.h>

// Each location that several threads reach and that an atomicrmw computes on
// has a group of its own, while they last. Any grouping would be sound.
static void assign_groups(wf_value_sets *sets) {
  const wf_program *program = sets->program;
  uint64_t reached = 0, shared = 0, computed = 0;
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    uint64_t own = 0;
    for (int i = 0; i < thread->statements.count; i++) {
      const wf_statement *statement = &thread->statements.items[i];
      if (wf_accesses_memory(statement))
        own |= UINT64_C(1) << statement->location;
      if (statement->operation == WF_ATOMICRMW && statement->rmw != WF_RMW_XCHG)
        computed |= UINT64_C(1) << statement->location;
    }
    shared |= reached & own;
    reached |= own;
  }
  int next = 0;
  for (int i = 0; i < program->locations.count; i++)
    sets->group[i] = (shared & computed) >> i & 1
                         ? (uint8_t)(1 + next++ % (WF_CHAIN_GROUPS - 1))
                         : 0;
}

void wf_start_value_sets(wf_value_sets *sets, wf_arena *arena,
                         const wf_program *program) {
  memset(sets, 0, sizeof *sets);
  sets->arena = arena;
  sets->program = program;
  assign_groups(sets);
}

bool wf_share_location(const wf_program *program, int location, int a, int b) {
  return program->locations.items[location].space == WF_GLOBAL ||
         wf_scope_holds(program, WF_WORKGROUP, a, b);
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

wf_news wf_note_write(wf_value_sets *sets, int location, wf_written write) {
  for (int i = 0; i < sets->of[location].count; i++) {
    wf_written *old = &sets->of[location].items[i];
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
  *WF_PUSH(sets->arena, &sets->of[location]) = write;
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

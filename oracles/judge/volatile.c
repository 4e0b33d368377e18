// An instruction does not say that it is volatile, so only those locations
// count that a thread reaches by volatile loads and stores alone.
#include "judge/volatile.h"

static uint64_t volatile_locations(const wf_thread *thread) {
  uint64_t some = 0, other = 0;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (!wf_accesses_memory(statement))
      continue;
    bool counts = statement->is_volatile && statement->ordering == WF_PLAIN &&
                  statement->operation != WF_DMA;
    *(counts ? &some : &other) |= (uint64_t)1 << statement->location;
  }
  return some & ~other;
}

void wf_ask_for_volatile_order(wf_arena *arena,
                               const wf_traced_program *subject,
                               const wf_events *events,
                               wf_questions *questions) {
  const wf_cell_access *accesses = events->accesses.items;
  uint64_t locations = 0;
  for (int i = 0, last = -1, thread = -1; i < events->accesses.count; i++) {
    if (events->events.items[accesses[i].event].thread != thread) {
      thread = events->events.items[accesses[i].event].thread;
      locations = volatile_locations(&subject->program->threads.items[thread]);
      last = -1;
    }
    if (accesses[i].lds || !(locations >> accesses[i].location & 1))
      continue;
    if (last >= 0 && accesses[last].cell != accesses[i].cell) {
      int done = events->events.items[accesses[last].event].done;
      if (done == WF_NO_EVENT || done > accesses[i].event)
        wf_ask_for_claim(arena, (wf_claim){WF_CLAIM_OVERTAKES, i, last},
                         questions);
    }
    last = i;
  }
}

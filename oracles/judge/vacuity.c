// Finding a defined read of a location that the same thread writes.
#include "judge/vacuity.h"

static uint64_t written_locations(const wf_thread *thread) {
  uint64_t written = 0;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    wf_operation operation = statement->operation;
    if (operation == WF_DMA)
      written |= (uint64_t)1 << statement->destination;
    else if (operation == WF_STORE || operation == WF_ATOMICRMW ||
             operation == WF_CMPXCHG)
      written |= (uint64_t)1 << statement->location;
  }
  return written;
}

static bool reads_own_location(const wf_thread *thread, int result) {
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (statement->result == result && wf_accesses_memory(statement) &&
        written_locations(thread) >> statement->location & 1)
      return true;
  }
  return false;
}

static bool copies_own_location(const wf_program *program, int location) {
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++)
      if (thread->statements.items[i].operation == WF_DMA &&
          thread->statements.items[i].destination == location &&
          written_locations(thread) >> thread->statements.items[i].location & 1)
        return true;
  }
  return false;
}

static bool is_always_defined(const wf_outcomes *allowed, int slot) {
  for (int i = 0; i < allowed->count; i++)
    if (allowed->items[i].undefined && allowed->items[i].undefined[slot])
      return false;
  return true;
}

bool wf_orders_own_accesses(const wf_program *program, const wf_layout *layout,
                            const wf_outcomes *allowed) {
  for (int i = 0; i < layout->slots.count; i++) {
    const wf_slot *slot = &layout->slots.items[i];
    if (slot->kind == WF_SLOT_CHOICE || !is_always_defined(allowed, i))
      continue;
    if (slot->kind == WF_SLOT_MEMORY
            ? copies_own_location(program, slot->index)
            : reads_own_location(&program->threads.items[slot->thread],
                                 slot->index))
      return true;
  }
  return false;
}

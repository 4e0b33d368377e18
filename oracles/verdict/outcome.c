// Laying out and printing outcomes.
#include "verdict/outcome.h"

#include <assert.h>

static int first_of_workgroup(const wf_program *program, int thread) {
  const wf_thread *threads = program->threads.items;
  int first = 0;
  while (threads[first].agent != threads[thread].agent ||
         threads[first].workgroup != threads[thread].workgroup)
    first++;
  return first;
}

static void add_thread_slots(wf_arena *arena, wf_layout *layout,
                             const wf_thread *thread, int index) {
  bool assigned[WF_MAX_REGISTERS] = {0};
  int choices = 0, registers = 0;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (statement->operation == WF_IF_CHOICE)
      *WF_PUSH(arena, &layout->slots) =
          (wf_slot){WF_SLOT_CHOICE, index, choices++};
    if (statement->result != WF_NO_REGISTER)
      assigned[statement->result] = true;
    if (statement->result >= registers)
      registers = statement->result + 1;
  }
  for (int i = 0; i < registers; i++)
    if (assigned[i])
      *WF_PUSH(arena, &layout->slots) = (wf_slot){WF_SLOT_REGISTER, index, i};
}

wf_layout wf_outcome_layout(wf_arena *arena, const wf_program *program) {
  wf_layout layout = {0};
  int threads = program->threads.count;
  for (int thread = 0; thread < threads; thread++) {
    add_thread_slots(arena, &layout, &program->threads.items[thread], thread);
    layout.first_slot[thread + 1] = layout.slots.count;
  }
  for (int location = 0; location < program->locations.count; location++) {
    if (program->locations.items[location].space == WF_GLOBAL) {
      *WF_PUSH(arena, &layout.slots) = (wf_slot){WF_SLOT_MEMORY, -1, location};
      continue;
    }
    for (int thread = 0; thread < threads; thread++)
      if (first_of_workgroup(program, thread) == thread)
        *WF_PUSH(arena, &layout.slots) =
            (wf_slot){WF_SLOT_MEMORY, thread, location};
  }
  return layout;
}

int wf_memory_slot(const wf_layout *layout, const wf_program *program,
                   int thread, int location) {
  int owner = program->locations.items[location].space == WF_GLOBAL
                  ? -1
                  : first_of_workgroup(program, thread);
  // Each earlier location has at least one slot.
  int slot = layout->first_slot[program->threads.count] + location;
  while (layout->slots.items[slot].index != location ||
         layout->slots.items[slot].thread != owner) {
    slot++;
    assert(slot < layout->slots.count);
  }
  return slot;
}

static bool covers(int slots, wf_outcome outcome, wf_outcome other) {
  for (int i = 0; i < slots; i++) {
    if (outcome.undefined && outcome.undefined[i])
      continue;
    if ((other.undefined && other.undefined[i]) ||
        outcome.values[i] != other.values[i])
      return false;
  }
  return true;
}

bool wf_covers_outcomes(const wf_layout *layout, const wf_outcomes *outcomes,
                        const wf_outcomes *others) {
  for (int i = 0; i < others->count; i++) {
    int j = 0;
    while (j < outcomes->count &&
           !covers(layout->slots.count, outcomes->items[j], others->items[i]))
      j++;
    if (j == outcomes->count)
      return false;
  }
  return true;
}

static bool has_twin(const wf_layout *layout, const wf_slot *slot) {
  for (int i = 0; i < layout->slots.count; i++) {
    const wf_slot *other = &layout->slots.items[i];
    if (other != slot && other->kind == slot->kind &&
        other->index == slot->index)
      return true;
  }
  return false;
}

void wf_print_slot(wf_text *text, const wf_program *program,
                   const wf_layout *layout, int index) {
  const wf_slot *slot = &layout->slots.items[index];
  if (slot->kind != WF_SLOT_MEMORY) {
    wf_appendf(text, "%d:%s%d", slot->thread,
               slot->kind == WF_SLOT_CHOICE ? "choice" : "r", slot->index);
    return;
  }
  if (has_twin(layout, slot))
    wf_appendf(text, "%d:", slot->thread);
  wf_appendf(text, "[%s]", program->locations.items[slot->index].name);
}

void wf_print_outcome(wf_text *text, const wf_program *program,
                      const wf_layout *layout, wf_outcome outcome) {
  for (int i = 0; i < layout->slots.count; i++) {
    wf_append(text, i ? " " : "");
    wf_print_slot(text, program, layout, i);
    if (outcome.undefined && outcome.undefined[i])
      wf_append(text, "=undef;");
    else
      wf_appendf(text, "=%d;", (int32_t)outcome.values[i]);
  }
}

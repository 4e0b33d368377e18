// Comparing and printing outcomes.
#include "graph/outcome.h"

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

bool wf_covers_outcomes(const wf_launch *launch, const wf_outcomes *outcomes,
                        const wf_outcomes *others) {
  for (int i = 0; i < others->count; i++) {
    int j = 0;
    while (j < outcomes->count &&
           !covers(launch->slots.count, outcomes->items[j], others->items[i]))
      j++;
    if (j == outcomes->count)
      return false;
  }
  return true;
}

static bool has_twin(const wf_launch *launch, const wf_slot *slot) {
  for (int i = 0; i < launch->slots.count; i++) {
    const wf_slot *other = &launch->slots.items[i];
    if (other != slot && other->kind == slot->kind &&
        other->index == slot->index && other->offset == slot->offset)
      return true;
  }
  return false;
}

void wf_print_slot(wf_text *text, const wf_launch *launch, int index) {
  const wf_slot *slot = &launch->slots.items[index];
  if (slot->kind != WF_SLOT_MEMORY) {
    wf_appendf(text, "%d", slot->thread);
    if (slot->kind == WF_SLOT_REGISTER &&
        wf_lane_count(launch, slot->thread) > 1)
      wf_appendf(text, ".%d", slot->lane);
    wf_appendf(text, ":%s%d", slot->kind == WF_SLOT_CHOICE ? "choice" : "r",
               slot->index);
    return;
  }
  if (has_twin(launch, slot))
    wf_appendf(text, "%d:", slot->thread);
  const wf_object *object = wf_object_of_cell(launch, index);
  if (object->is_array)
    wf_appendf(text, "%s[%d]", object->name, slot->offset / WF_WORD_BYTES);
  else
    wf_appendf(text, "[%s]", object->name);
}

void wf_print_outcome(wf_text *text, const wf_launch *launch,
                      wf_outcome outcome) {
  for (int i = 0; i < launch->slots.count; i++) {
    wf_append(text, i ? " " : "");
    wf_print_slot(text, launch, i);
    if (outcome.undefined && outcome.undefined[i])
      wf_append(text, "=undef;");
    else
      wf_appendf(text, "=%d;", (int32_t)outcome.values[i]);
  }
}

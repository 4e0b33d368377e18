// Naming faults and applying repairs.
#include "verdict/verdict.h"

const char *wf_fault_kind_name(wf_fault_kind kind) {
  static const char *const names[] = {
      [WF_FAULT_FORBIDDEN_OUTCOME] = "forbidden-outcome",
      [WF_FAULT_INVISIBLE_WRITE] = "invisible-write",
      [WF_FAULT_WAIT_HAZARD] = "wait-hazard",
      [WF_FAULT_WRONG_CODE] = "wrong-code",
      [WF_FAULT_REACHED_CONDITION] = "reached-condition",
      [WF_FAULT_BROKEN_PROMISE] = "broken-promise",
  };
  return names[kind];
}

void wf_insert_wait(wf_arena *arena, wf_family family, wf_place place,
                    wf_wait wait, wf_edits *edits) {
  wf_instruction waits[WF_COUNTER_COUNT];
  int count = wait.counters ? wf_spell_wait(arena, family, wait, waits) : 0;
  for (int i = 0; i < count; i++)
    *WF_PUSH(arena, edits) = (wf_edit){WF_EDIT_INSERT_BEFORE, place, waits[i]};
}

static wf_instructions edit_function(wf_arena *arena,
                                     const wf_instructions *old, wf_place place,
                                     const wf_edits *edits) {
  wf_instructions edited = {.capacity = old->count + edits->count};
  edited.items = WF_NEW(arena, wf_instruction, edited.capacity);
  for (int i = 0; i <= old->count; i++) {
    place.instruction = i;
    const wf_instruction *kept = i < old->count ? &old->items[i] : NULL;
    for (int e = 0; e < edits->count; e++) {
      const wf_edit *edit = &edits->items[e];
      if (!wf_same_place(edit->place, place))
        continue;
      if (edit->kind == WF_EDIT_REPLACE)
        kept = &edit->instruction;
      else
        edited.items[edited.count++] = edit->instruction;
    }
    if (kept)
      edited.items[edited.count++] = *kept;
  }
  return edited;
}

wf_code *wf_apply_edits(wf_arena *arena, const wf_code *threads,
                        int thread_count, const wf_edits *edits) {
  wf_code *edited = WF_COPY(arena, threads, thread_count);
  for (int e = 0; e < edits->count; e++) {
    wf_place place = edits->items[e].place;
    const wf_code *old = &threads[place.thread];
    wf_code *code = &edited[place.thread];
    if (code->functions == old->functions)
      code->functions = WF_COPY(arena, old->functions, old->count);
    wf_instructions *list = &code->functions[place.function].instructions;
    if (list->items == old->functions[place.function].instructions.items)
      *list = edit_function(arena, list, place, edits);
  }
  return edited;
}

// Looking at the code of a finding.
#include "reports/code.h"

int wf_found_threads(const wf_finding *finding) {
  return finding->program ? finding->program->threads.count : 1;
}

const wf_instructions *wf_found_function(const wf_finding *finding,
                                         wf_place place) {
  if (place.thread < 0 || place.thread >= wf_found_threads(finding))
    return NULL;
  const wf_code *code = &finding->threads[place.thread];
  if (place.function < 0 || place.function >= code->count)
    return NULL;
  return &code->functions[place.function].instructions;
}

const wf_instruction *wf_found_instruction(const wf_finding *finding,
                                           wf_place place) {
  const wf_instructions *function = wf_found_function(finding, place);
  if (!function || place.instruction < 0 ||
      place.instruction >= function->count)
    return NULL;
  return &function->items[place.instruction];
}

const char *wf_instruction_text(wf_arena *arena,
                                const wf_instruction *instruction) {
  wf_text text = {.arena = arena};
  if (instruction)
    wf_print_instruction(&text, instruction);
  return wf_text_string(&text);
}

bool wf_orders_memory(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  return (opcode->unit >= WF_UNIT_BUFFER && opcode->unit <= WF_UNIT_DS &&
          opcode->unit != WF_UNIT_SCRATCH) ||
         opcode->verb == WF_VERB_CACHE ||
         wf_starts_with(opcode->name, "s_barrier");
}

bool wf_fault_names(const wf_fault *fault, wf_place place) {
  bool named = wf_same_place(fault->place, place);
  for (int i = 0; i < fault->witness.events.count; i++)
    named |= wf_same_place(fault->witness.events.items[i].place, place);
  for (int i = 0; i < fault->repair.count; i++)
    named |= wf_same_place(fault->repair.items[i].place, place);
  return named;
}

bool wf_repair_touches(const wf_fault *fault, wf_place place) {
  for (int i = 0; i < fault->repair.count; i++) {
    wf_place edited = fault->repair.items[i].place;
    if (edited.thread == place.thread && edited.function == place.function)
      return true;
  }
  return false;
}

const wf_code *wf_repaired_code(wf_arena *arena, const wf_finding *finding) {
  wf_edits edits = {0};
  for (int f = 0; f < finding->verdict->faults.count; f++) {
    const wf_edits *repair = &finding->verdict->faults.items[f].repair;
    for (int e = 0; e < repair->count; e++)
      *WF_PUSH(arena, &edits) = repair->items[e];
  }
  return wf_apply_edits(arena, finding->threads, wf_found_threads(finding),
                        &edits);
}

const char *wf_assembly_text(wf_arena *arena, const wf_finding *finding,
                             const wf_code *threads) {
  wf_text text = {.arena = arena};
  wf_print_assembly(&text, &finding->target, threads,
                    wf_found_threads(finding));
  return wf_text_string(&text);
}

// Putting a finding into words.
#include "reports/record.h"

#include "program/litmus.h"
#include "reports/code.h"

// Address arithmetic and argument loads are left out of a listing.
static bool is_shown(const wf_finding *finding, wf_place place) {
  const wf_instruction *instruction = wf_found_instruction(finding, place);
  const wf_opcode *opcode = instruction->opcode;
  return wf_orders_memory(instruction) || opcode->unit == WF_UNIT_WAIT ||
         opcode->unit == WF_UNIT_LABEL ||
         wf_starts_with(opcode->name, "s_cbranch") ||
         wf_starts_with(opcode->name, "s_branch") ||
         wf_starts_with(opcode->name, "s_swappc") ||
         wf_fault_names(finding->fault, place);
}

static void list_edits(wf_arena *arena, const wf_fault *fault, wf_place place,
                       unsigned kind, wf_strings *lines) {
  for (int i = 0; i < fault->repair.count; i++) {
    const wf_edit *edit = &fault->repair.items[i];
    if (edit->kind == kind && wf_same_place(edit->place, place))
      *WF_PUSH(arena, lines) = wf_format(
          arena, "+   %s", wf_instruction_text(arena, &edit->instruction));
  }
}

static void list_instruction(wf_arena *arena, const wf_finding *finding,
                             wf_place place, wf_strings *lines) {
  const wf_fault *fault = finding->fault;
  const wf_instruction *instruction = wf_found_instruction(finding, place);
  list_edits(arena, fault, place, WF_EDIT_INSERT_BEFORE, lines);
  int index = lines->count;
  *WF_PUSH(arena, lines) = NULL;
  list_edits(arena, fault, place, WF_EDIT_REPLACE, lines);
  lines->items[index] =
      wf_format(arena, "%c %s%s%s", lines->count > index + 1 ? '-' : ' ',
                instruction->opcode->unit == WF_UNIT_LABEL ? "" : "  ",
                wf_instruction_text(arena, instruction),
                wf_same_place(fault->place, place) ? "  " WF_MARK : "");
}

static void list_function(wf_arena *arena, const wf_finding *finding,
                          wf_place place, wf_strings *lines) {
  const wf_instructions *function = wf_found_function(finding, place);
  *WF_PUSH(arena, lines) =
      wf_format(arena, "  P%d:%s", place.thread,
                place.function ? "  ; the function that it calls" : "");
  bool skipping = false;
  for (; place.instruction < function->count; place.instruction++) {
    bool shown = is_shown(finding, place);
    if (shown)
      list_instruction(arena, finding, place, lines);
    else if (!skipping)
      *WF_PUSH(arena, lines) = "    ...";
    skipping = !shown;
  }
  list_edits(arena, finding->fault, place, WF_EDIT_INSERT_BEFORE, lines);
}

static wf_strings list_code(wf_arena *arena, const wf_finding *finding) {
  const wf_fault *fault = finding->fault;
  wf_strings lines = {0};
  for (int t = 0; t < finding->program->threads.count; t++)
    for (int f = 0; f < finding->threads[t].count; f++) {
      wf_place start = {t, f, 0};
      if (wf_repair_touches(fault, start) ||
          (fault->place.thread == t && fault->place.function == f))
        list_function(arena, finding, start, &lines);
    }
  return lines;
}

static const char *describe_edit(wf_arena *arena, const wf_finding *finding,
                                 const wf_edit *edit) {
  const wf_instruction *old = wf_found_instruction(finding, edit->place);
  const char *added = wf_instruction_text(arena, &edit->instruction);
  int thread = edit->place.thread;
  if (!old)
    return wf_format(arena, "At the end of P%d, insert `%s`.", thread, added);
  const char *there = wf_instruction_text(arena, old);
  if (edit->kind == WF_EDIT_REPLACE)
    return wf_format(arena, "In P%d, replace `%s` with `%s`.", thread, there,
                     added);
  return wf_format(
      arena, "In P%d, insert `%s` before `%s`%s.", thread, added, there,
      old->opcode->unit == WF_UNIT_MARKER
          ? ", an inline assembly statement that reads the register"
          : "");
}

static void record_witness(wf_arena *arena, const wf_finding *finding,
                           wf_record *record) {
  const wf_witness *witness = &finding->fault->witness;
  for (int i = 0; i < witness->events.count; i++) {
    const wf_witness_event *event = &witness->events.items[i];
    *WF_PUSH(arena, &record->events) = (wf_record_event){
        .thread = event->place.thread,
        .label = event->label ? event->label : "",
        .instruction = wf_instruction_text(
            arena, wf_found_instruction(finding, event->place)),
        .cache = event->cache,
        .offends = wf_same_place(event->place, finding->fault->place)};
  }
  for (int i = 0; i < witness->edges.count; i++)
    *WF_PUSH(arena, &record->edges) = witness->edges.items[i];
  for (int i = 0; i < witness->story.count; i++)
    *WF_PUSH(arena, &record->story) = witness->story.items[i];
  record->placement = witness->placement;
}

// `else` and `end` only punctuate.
static int count_statements(const wf_program *program) {
  int count = 0;
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++) {
      wf_operation operation = thread->statements.items[i].operation;
      count += operation != WF_ELSE && operation != WF_END;
    }
  }
  return count;
}

const char *wf_test_file(const wf_record *record) {
  return record->test_file ? record->test_file : "min.litmus";
}

static wf_record complete_record(const wf_finding *finding) {
  wf_record record = *finding->told;
  record.id = record.name = finding->id;
  record.cause = finding->cause;
  record.features = finding->features;
  record.target = finding->target;
  record.origin = finding->origin;
  record.assumptions = finding->assumptions;
  record.blame = finding->blame;
  record.found_after = finding->found_after;
  return record;
}

wf_record wf_record_finding(wf_arena *arena, const wf_finding *finding) {
  if (finding->told)
    return complete_record(finding);
  const wf_fault *fault = finding->fault;
  const wf_verdict *verdict = finding->verdict;
  wf_text litmus = {.arena = arena};
  wf_print_litmus(&litmus, finding->program);
  wf_record record = {
      .id = finding->id,
      .cause = finding->cause,
      .features = finding->features,
      .kind = fault->kind,
      .signature = fault->signature,
      .summary = fault->summary,
      .outcome = fault->outcome,
      .name = finding->program->name,
      .litmus = wf_text_string(&litmus),
      .statements = count_statements(finding->program),
      .target = finding->target,
      .origin = finding->origin,
      .assumptions = finding->assumptions,
      .rests_on = fault->rests_on,
      .listing = list_code(arena, finding),
      .repair_rechecked = verdict->repair_rechecked,
      .other_faults = verdict->faults.count > 1 ? verdict->faults.count - 1 : 0,
      .blame = finding->blame,
      .found_after = finding->found_after,
  };
  for (int i = 0; i < fault->repair.count; i++)
    *WF_PUSH(arena, &record.repair) =
        describe_edit(arena, finding, &fault->repair.items[i]);
  record_witness(arena, finding, &record);
  return record;
}

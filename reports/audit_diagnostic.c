// Puts a hazard into words, and those into text, JSON and SARIF.
#include "reports/audit_diagnostic.h"

#include "reports/audit_wording.h"
#include "reports/code.h"
#include "reports/escape.h"
#include "reports/sarif.h"
#include "reports/terminal.h"

#include <stdio.h>

static wf_audit_step step_at(wf_arena *arena, const wf_function *function,
                             int at, const char *role) {
  const wf_instruction *instruction = &function->instructions.items[at];
  return (wf_audit_step){instruction, wf_instruction_text(arena, instruction),
                         role};
}

static const char *repair_text(wf_arena *arena, wf_family family,
                               wf_wait wait) {
  wf_instruction waits[WF_COUNTER_COUNT];
  int count = wf_spell_wait(arena, family, wait, waits);
  wf_text text = {.arena = arena};
  for (int i = 0; i < count; i++) {
    wf_append(&text, i ? "; " : "");
    wf_print_instruction(&text, &waits[i]);
  }
  return wf_text_string(&text);
}

wf_audit_diagnostic wf_describe_hazard(wf_arena *arena,
                                       const wf_audit_source *source,
                                       const wf_function *function,
                                       const wf_hazard *hazard, bool strict) {
  wf_hazard_words words = wf_word_hazard(arena, function, hazard);
  wf_audit_diagnostic diagnostic = {
      .source = source,
      .function = function->name,
      .hazard = hazard,
      .is_error = strict || !hazard->possible,
      .rule = wf_hazard_kind_name(hazard->kind),
      .rule_summary = words.summary,
      .message = words.message,
      .repair = repair_text(arena, source->target.family, hazard->repair),
      .place = step_at(arena, function, hazard->consumer, words.consumer)};
  for (int i = 0; i + 1 < hazard->path.count; i++)
    *WF_PUSH(arena, &diagnostic.path) = step_at(
        arena, function, hazard->path.items[i],
        i == 0 && hazard->producer >= 0 ? "issued here" : "taking this branch");
  return diagnostic;
}

wf_audit_diagnostic wf_describe_unchecked(wf_arena *arena,
                                          const wf_audit_source *source,
                                          const wf_function *function, int at,
                                          const char *reason) {
  wf_audit_diagnostic diagnostic = {
      .source = source,
      .rule = "not-checked",
      .rule_summary = "The code could not be checked",
      .message = wf_format(arena, "not checked: %s", reason)};
  if (function) {
    diagnostic.function = function->name;
    diagnostic.place = step_at(arena, function, at, NULL);
  }
  return diagnostic;
}

// "file.s:12", "libx.so(3.gfx90a):0x1f40" or just the name.
static const char *location(wf_arena *arena, const wf_audit_source *source,
                            const wf_audit_step *step) {
  if (!step->instruction)
    return source->name;
  return source->kind == WF_AUDIT_OBJECT
             ? wf_format(arena, "%s:0x%x", source->name,
                         step->instruction->address)
             : wf_format(arena, "%s:%d", source->name, step->instruction->line);
}

static void print_note(wf_arena *arena, const wf_audit_source *source,
                       const wf_audit_step *step, const char *role,
                       const char *code) {
  puts(
      wf_one_line(arena, wf_format(arena, "%s: note: %s: %s",
                                   location(arena, source, step), role, code)));
}

void wf_print_audit_diagnostic(wf_arena *arena,
                               const wf_audit_diagnostic *diagnostic,
                               bool colour) {
  const wf_audit_source *source = diagnostic->source;
  const wf_audit_step *place = &diagnostic->place;
  const char *context =
      diagnostic->function
          ? wf_format(arena, " (in %s, on %s)", diagnostic->function,
                      source->target.name)
          : "";
  printf(
      "%s: %s %s%s [%s]\n",
      wf_styled(arena, location(arena, source, place), WF_STYLE_BOLD, colour),
      diagnostic->is_error
          ? wf_styled(arena, "error:", WF_STYLE_RED, colour)
          : wf_styled(arena, "warning:", WF_STYLE_YELLOW, colour),
      wf_one_line(arena, diagnostic->message), wf_one_line(arena, context),
      diagnostic->rule);
  if (place->text)
    printf("    %s\n", wf_one_line(arena, place->text));
  for (int i = 0; i < diagnostic->path.count; i++) {
    const wf_audit_step *step = &diagnostic->path.items[i];
    print_note(arena, source, step, step->role, step->text);
  }
  if (diagnostic->repair && *diagnostic->repair)
    print_note(arena, source, place, "repair it by inserting before this",
               diagnostic->repair);
}

static json_t *step_json(const wf_audit_source *source,
                         const wf_audit_step *step) {
  if (!step->instruction)
    return json_null();
  bool by_address = source->kind == WF_AUDIT_OBJECT;
  return json_pack("{s:I, s:o}", by_address ? "address" : "line",
                   by_address ? (json_int_t)step->instruction->address
                              : (json_int_t)step->instruction->line,
                   "instruction", wf_json_text(step->text));
}

json_t *wf_audit_diagnostic_json(const wf_audit_diagnostic *diagnostic) {
  const wf_audit_source *source = diagnostic->source;
  const wf_hazard *hazard = diagnostic->hazard;
  json_t *result = json_pack(
      "{s:o, s:o, s:s?, s:o, s:o}", "file", wf_json_text(source->path),
      "source", wf_json_text(source->name), "target",
      source->target.processor ? source->target.name : NULL, "function",
      wf_json_text(diagnostic->function), "message",
      wf_json_text(diagnostic->message));
  if (!hazard) {
    json_object_set_new(result, "at", step_json(source, &diagnostic->place));
    return result;
  }
  json_t *path = json_array();
  for (int i = 0; i < diagnostic->path.count; i++)
    json_array_append_new(path, step_json(source, &diagnostic->path.items[i]));
  json_array_append_new(path, step_json(source, &diagnostic->place));
  json_object_update_new(
      result, json_pack("{s:s, s:b, s:s, s:s, s:o, s:o, s:o, s:s}", "kind",
                        diagnostic->rule, "possible", hazard->possible,
                        "resource", hazard->resource, "producer_class",
                        hazard->producer_class, "producer",
                        hazard->producer < 0
                            ? json_null()
                            : step_json(source, diagnostic->path.items),
                        "consumer", step_json(source, &diagnostic->place),
                        "path", path, "repair", diagnostic->repair));
  return result;
}

// Only assembly has lines that an editor can open; the rest are told in words.
static wf_sarif_place sarif_place(wf_arena *arena,
                                  const wf_audit_source *source,
                                  const wf_audit_step *step) {
  bool has_line = source->kind == WF_AUDIT_TEXT && step->instruction;
  wf_sarif_place place = {source->path, has_line ? step->instruction->line : 0,
                          NULL};
  if (step->role)
    place.message =
        wf_format(arena, "%s: %s: %s", location(arena, source, step),
                  step->role, step->text);
  return place;
}

void wf_add_audit_sarif(wf_arena *arena, json_t *log,
                        const wf_audit_diagnostic *diagnostic) {
  const wf_audit_source *source = diagnostic->source;
  int count = diagnostic->path.count;
  wf_sarif_place *flow = WF_NEW(arena, wf_sarif_place, count + 1);
  for (int i = 0; i < count; i++)
    flow[i] = sarif_place(arena, source, &diagnostic->path.items[i]);
  flow[count] = sarif_place(arena, source, &diagnostic->place);
  wf_text message = {.arena = arena};
  wf_append(&message, diagnostic->message);
  if (diagnostic->function)
    wf_appendf(&message, " (in %s, on %s)", diagnostic->function,
               source->target.name);
  if (source->kind != WF_AUDIT_TEXT)
    wf_appendf(&message, " at %s", location(arena, source, &diagnostic->place));
  if (diagnostic->repair && *diagnostic->repair)
    wf_appendf(&message, ". Insert '%s' before it.", diagnostic->repair);
  wf_add_sarif_result(
      log,
      &(wf_sarif_result){.rule = diagnostic->rule,
                         .rule_summary = diagnostic->rule_summary,
                         .level = diagnostic->is_error ? "error" : "warning",
                         .message = wf_text_string(&message),
                         .place = flow[count],
                         .flow = flow,
                         .flow_count = diagnostic->hazard ? count + 1 : 0});
}

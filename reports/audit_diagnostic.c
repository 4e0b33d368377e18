// Puts a hazard into words, and those into text, JSON and SARIF.
#include "reports/audit_diagnostic.h"

#include "base/demangle.h"
#include "reports/audit_wording.h"
#include "reports/code.h"
#include "reports/escape.h"
#include "reports/sarif.h"
#include "reports/terminal.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// So that a report's size does not grow with its function's.
enum { BRANCH_LIMIT = 16, PRINTED_REPAIR_LIMIT = 4 };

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

static void describe_path(wf_arena *arena, const wf_hazard *hazard,
                          wf_audit_diagnostic *diagnostic) {
  for (int i = 0; i + 1 < hazard->path.count; i++)
    if (i > BRANCH_LIMIT)
      diagnostic->branches_left_out++;
    else
      *WF_PUSH(arena, &diagnostic->path) =
          step_at(arena, diagnostic->function, hazard->path.items[i],
                  i == 0 && hazard->producer >= 0 ? "issued here"
                                                  : "taking this branch");
}

wf_audit_diagnostic wf_describe_missing_wait(wf_arena *arena,
                                             const wf_audit_source *source,
                                             const wf_function *function,
                                             const wf_missing_wait *finding,
                                             bool strict) {
  const wf_hazard *hazard = finding->hazards.items[0];
  wf_hazard_words words = wf_word_hazard(arena, function, hazard);
  wf_audit_diagnostic diagnostic = {
      .source = source,
      .function = function,
      .name = wf_demangle(arena, function->name),
      .finding = finding,
      .is_error = strict || !hazard->possible,
      .rule = wf_hazard_kind_name(hazard->kind),
      .rule_summary = words.summary,
      .message = words.message,
      .place = step_at(arena, function, hazard->consumer, words.consumer)};
  describe_path(arena, hazard, &diagnostic);
  for (int i = 0; i < finding->hazards.count; i++)
    diagnostic.consumer_count +=
        i == 0 || finding->hazards.items[i]->consumer !=
                      finding->hazards.items[i - 1]->consumer;
  for (int i = 0; i < finding->sites.count; i++) {
    const wf_wait_site *site = &finding->sites.items[i];
    const char *wait = repair_text(arena, source->target.family, site->wait);
    if (*wait)
      *WF_PUSH(arena, &diagnostic.repairs) =
          step_at(arena, function, site->before, wait);
  }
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
    diagnostic.function = function;
    diagnostic.name = wf_demangle(arena, function->name);
    diagnostic.place = step_at(arena, function, at, NULL);
  }
  return diagnostic;
}

// Debug information has whole paths. Those under the current folder lose it.
static const char *short_path(const char *path) {
  char folder[4096];
  size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
  return length && strncmp(path, folder, length) == 0 && path[length] == '/'
             ? path + length + 1
             : path;
}

// The line that the instruction has in a file that the user can open, or line
// 0.
static wf_source_line line_of(const wf_audit_source *source,
                              const wf_instruction *instruction) {
  if (instruction && source->kind == WF_AUDIT_TEXT)
    return (wf_source_line){source->path, instruction->line};
  if (!instruction || !instruction->source)
    return (wf_source_line){source->path, 0};
  const char *path = short_path(instruction->source->path);
  return (wf_source_line){
      strcmp(path, short_path(source->path)) == 0 ? source->path : path,
      instruction->source->line};
}

// The line of the source that was compiled to the instruction, or NULL.
static const wf_source_line *compiled_from(const wf_audit_source *source,
                                           const wf_audit_step *step) {
  return step->instruction && source->kind != WF_AUDIT_ASSEMBLED
             ? step->instruction->source
             : NULL;
}

static bool has_address(const wf_audit_source *source,
                        const wf_instruction *instruction) {
  return source->kind == WF_AUDIT_OBJECT ||
         (source->kind == WF_AUDIT_ASSEMBLED && !instruction->source);
}

// "file.s:12", "libx.so(3.gfx90a):0x1f40" or just the name.
static const char *location(wf_arena *arena, const wf_audit_source *source,
                            const wf_audit_step *step) {
  if (!step->instruction)
    return source->name;
  if (has_address(source, step->instruction))
    return wf_format(arena, "%s:0x%x", source->name,
                     step->instruction->address);
  wf_source_line at =
      source->kind == WF_AUDIT_COMPILED
          ? (wf_source_line){source->name, step->instruction->line}
          : line_of(source, step->instruction);
  return wf_format(arena, "%s:%d", at.path, at.line);
}

// The instruction, and where it was compiled from.
static const char *code_of(wf_arena *arena, const wf_audit_source *source,
                           const wf_audit_step *step) {
  const wf_source_line *from = compiled_from(source, step);
  return from ? wf_format(arena, "%s ; from %s:%d", step->text,
                          short_path(from->path), from->line)
              : step->text;
}

static void print_note(wf_arena *arena, const wf_audit_source *source,
                       const wf_audit_step *step, const char *role,
                       const char *code) {
  puts(
      wf_one_line(arena, wf_format(arena, "%s: note: %s: %s",
                                   location(arena, source, step), role, code)));
}

static void print_finding_notes(wf_arena *arena,
                                const wf_audit_diagnostic *diagnostic) {
  const wf_audit_source *source = diagnostic->source;
  const wf_missing_wait *finding = diagnostic->finding;
  if (finding->hazards.items[0]->kind == WF_HAZARD_LDS_ACROSS_BARRIER) {
    wf_audit_step rival = step_at(arena, diagnostic->function,
                                  finding->hazards.items[0]->rival, NULL);
    print_note(arena, source, &rival, "the other wave's access",
               code_of(arena, source, &rival));
  }
  if (diagnostic->consumer_count > 1) {
    wf_audit_step last = step_at(
        arena, diagnostic->function,
        finding->hazards.items[finding->hazards.count - 1]->consumer, NULL);
    print_note(arena, source, &last,
               wf_format(arena, "the last of %d consumers that lack this wait",
                         diagnostic->consumer_count),
               code_of(arena, source, &last));
  }
  for (int i = 0; i < diagnostic->repairs.count && i < PRINTED_REPAIR_LIMIT;
       i++)
    print_note(arena, source, &diagnostic->repairs.items[i],
               i ? "and before this" : "repair it by inserting before this",
               diagnostic->repairs.items[i].role);
  if (diagnostic->repairs.count > PRINTED_REPAIR_LIMIT)
    print_note(arena, source, &diagnostic->place,
               "more waits, which --json lists",
               wf_format(arena, "%d",
                         diagnostic->repairs.count - PRINTED_REPAIR_LIMIT));
}

void wf_print_audit_diagnostic(wf_arena *arena,
                               const wf_audit_diagnostic *diagnostic,
                               bool colour) {
  const wf_audit_source *source = diagnostic->source;
  const wf_audit_step *place = &diagnostic->place;
  const char *context = diagnostic->function
                            ? wf_format(arena, " (in %s, on %s)",
                                        diagnostic->name, source->target.name)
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
    printf("    %s\n", wf_one_line(arena, code_of(arena, source, place)));
  for (int i = 0; i < diagnostic->path.count; i++) {
    const wf_audit_step *step = &diagnostic->path.items[i];
    print_note(arena, source, step, step->role, code_of(arena, source, step));
  }
  if (diagnostic->branches_left_out)
    print_note(arena, source, place, "more branches taken on the way here",
               wf_format(arena, "%d", diagnostic->branches_left_out));
  if (diagnostic->finding)
    print_finding_notes(arena, diagnostic);
}

static json_t *step_json(const wf_audit_source *source,
                         const wf_audit_step *step) {
  const wf_instruction *instruction = step->instruction;
  if (!instruction)
    return json_null();
  wf_source_line at = line_of(source, instruction);
  bool by_address = has_address(source, instruction);
  json_t *result =
      json_pack("{s:I, s:o}", by_address ? "address" : "line",
                by_address ? (json_int_t)instruction->address
                           : (json_int_t)(source->kind == WF_AUDIT_COMPILED
                                              ? instruction->line
                                              : at.line),
                "instruction", wf_json_text(step->text));
  if (source->kind == WF_AUDIT_ASSEMBLED && at.path != source->path)
    json_object_set_new(result, "file", wf_json_text(at.path));
  const wf_source_line *from = compiled_from(source, step);
  if (from)
    json_object_update_new(result, json_pack("{s:o, s:i}", "source_file",
                                             wf_json_text(from->path),
                                             "source_line", from->line));
  return result;
}

static json_t *instruction_json(wf_arena *arena,
                                const wf_audit_diagnostic *diagnostic, int at) {
  wf_audit_step step = at < 0 ? (wf_audit_step){0}
                              : step_at(arena, diagnostic->function, at, NULL);
  return step_json(diagnostic->source, &step);
}

static json_t *hazard_json(wf_arena *arena,
                           const wf_audit_diagnostic *diagnostic,
                           const wf_hazard *hazard) {
  return json_pack(
      "{s:s, s:o, s:o}", "kind", wf_hazard_kind_name(hazard->kind), "producer",
      instruction_json(arena, diagnostic, hazard->producer), "consumer",
      instruction_json(arena, diagnostic, hazard->consumer));
}

static json_t *finding_json(wf_arena *arena,
                            const wf_audit_diagnostic *diagnostic) {
  const wf_audit_source *source = diagnostic->source;
  const wf_missing_wait *finding = diagnostic->finding;
  const wf_hazard *hazard = finding->hazards.items[0];
  json_t *path = json_array();
  for (int i = 0; i < diagnostic->path.count; i++)
    json_array_append_new(path, step_json(source, &diagnostic->path.items[i]));
  json_array_append_new(path, step_json(source, &diagnostic->place));
  json_t *pairs = json_array();
  for (int i = 0; i < finding->hazards.count; i++)
    json_array_append_new(
        pairs, hazard_json(arena, diagnostic, finding->hazards.items[i]));
  json_t *repairs = json_array();
  for (int i = 0; i < diagnostic->repairs.count; i++)
    json_array_append_new(
        repairs, json_pack("{s:o, s:s}", "before",
                           step_json(source, &diagnostic->repairs.items[i]),
                           "insert", diagnostic->repairs.items[i].role));
  json_t *result = hazard_json(arena, diagnostic, hazard);
  json_object_update_new(
      result,
      json_pack("{s:b, s:s, s:s, s:o, s:i, s:s, s:o, s:i, s:o}", "possible",
                hazard->possible, "resource", hazard->resource,
                "producer_class", hazard->producer_class, "path", path,
                "branches_left_out", diagnostic->branches_left_out, "repair",
                diagnostic->repairs.count ? diagnostic->repairs.items[0].role
                                          : "",
                "repairs", repairs, "consumers", diagnostic->consumer_count,
                "pairs", pairs));
  if (hazard->kind == WF_HAZARD_LDS_ACROSS_BARRIER)
    json_object_set_new(result, "rival",
                        instruction_json(arena, diagnostic, hazard->rival));
  return result;
}

json_t *wf_audit_diagnostic_json(wf_arena *arena,
                                 const wf_audit_diagnostic *diagnostic) {
  const wf_audit_source *source = diagnostic->source;
  json_t *result = json_pack(
      "{s:o, s:o, s:s?, s:o, s:o, s:o}", "file", wf_json_text(source->path),
      "source", wf_json_text(source->name), "target",
      source->target.processor ? source->target.name : NULL, "function",
      wf_json_text(diagnostic->function ? diagnostic->function->name : NULL),
      "demangled", wf_json_text(diagnostic->name), "message",
      wf_json_text(diagnostic->message));
  if (diagnostic->finding)
    json_object_update_new(result, finding_json(arena, diagnostic));
  else
    json_object_set_new(result, "at", step_json(source, &diagnostic->place));
  return result;
}

// A place with no line that an editor can open is told in words.
static wf_sarif_place sarif_place(wf_arena *arena,
                                  const wf_audit_source *source,
                                  const wf_audit_step *step) {
  wf_source_line at = line_of(source, step->instruction);
  wf_sarif_place place = {at.path, at.line, NULL};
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
    wf_appendf(&message, " (in %s, on %s)", diagnostic->name,
               source->target.name);
  if (source->kind != WF_AUDIT_TEXT)
    wf_appendf(&message, " at %s", location(arena, source, &diagnostic->place));
  if (diagnostic->consumer_count > 1)
    wf_appendf(&message, ". %d consumers lack this wait",
               diagnostic->consumer_count);
  for (int i = 0; i < diagnostic->repairs.count; i++) {
    const wf_audit_step *site = &diagnostic->repairs.items[i];
    wf_appendf(&message, "%s '%s' before %s", i ? ", and" : ". Insert",
               site->role,
               site->instruction == diagnostic->place.instruction
                   ? "it"
                   : location(arena, source, site));
  }
  wf_append(&message, diagnostic->repairs.count ? "." : "");
  wf_add_sarif_result(
      log,
      &(wf_sarif_result){.rule = diagnostic->rule,
                         .rule_summary = diagnostic->rule_summary,
                         .level = diagnostic->is_error ? "error" : "warning",
                         .message = wf_text_string(&message),
                         .place = flow[count],
                         .flow = flow,
                         .flow_count = diagnostic->finding ? count + 1 : 0});
}

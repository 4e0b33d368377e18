// Counts what `audit` finds, and sends each diagnostic to the chosen format.
#include "reports/audit.h"

#include "reports/prose.h"
#include "reports/sarif.h"

#include <stdio.h>
#include <string.h>

wf_audit_log wf_start_audit_log(wf_audit_style style, bool colour,
                                bool strict) {
  wf_audit_log log = {.arena = wf_arena_new(),
                      .style = style,
                      .colour = colour,
                      .strict = strict};
  if (style == WF_AUDIT_AS_SARIF)
    log.document = wf_new_sarif();
  else if (style == WF_AUDIT_AS_JSON)
    log.document =
        json_pack("{s:i, s:[], s:[], s:[]}", "format", WF_AUDIT_FORMAT,
                  "findings", "not_checked", "errors");
  return log;
}

static void add_totals(wf_audit_totals *to, wf_audit_totals more) {
  to->functions += more.functions;
  to->instructions += more.instructions;
  to->hazards += more.hazards;
  to->possible += more.possible;
  to->not_checked += more.not_checked;
}

static void count(wf_audit_log *log, const wf_audit_source *source,
                  wf_audit_totals more) {
  const char *name = source->target.processor ? source->target.name : "unknown";
  int row = 0;
  while (row < log->targets.count &&
         strcmp(log->targets.items[row].target, name) != 0)
    row++;
  if (row == log->targets.count)
    *WF_PUSH(log->arena, &log->targets) =
        (wf_audit_totals){.target = wf_format(log->arena, "%s", name)};
  add_totals(&log->targets.items[row], more);
  add_totals(&log->totals, more);
}

static void emit(wf_audit_log *log, wf_arena *arena,
                 wf_audit_diagnostic diagnostic) {
  if (log->style == WF_AUDIT_AS_TEXT)
    wf_print_audit_diagnostic(arena, &diagnostic, log->colour);
  else if (log->style == WF_AUDIT_AS_SARIF)
    wf_add_audit_sarif(arena, log->document, &diagnostic);
  else
    json_array_append_new(json_object_get(log->document, diagnostic.finding
                                                             ? "findings"
                                                             : "not_checked"),
                          wf_audit_diagnostic_json(arena, &diagnostic));
}

// Gives 1, or 0 if the baseline has it.
static int emit_unchecked(wf_audit_log *log, wf_arena *arena,
                          wf_audit_diagnostic diagnostic) {
  bool known = wf_baseline_has_unchecked(arena, &log->baseline, &diagnostic);
  log->in_baseline += known;
  if (!known)
    emit(log, arena, diagnostic);
  return !known;
}

void wf_leave_out_baseline(wf_audit_log *log, wf_arena *arena,
                           const wf_audit_source *source,
                           const wf_function *function,
                           wf_wait_report *report) {
  int kept = 0;
  for (int i = 0; i < report->hazards.count; i++)
    if (wf_baseline_has_hazard(arena, &log->baseline, source, function,
                               &report->hazards.items[i]))
      log->in_baseline++;
    else
      report->hazards.items[kept++] = report->hazards.items[i];
  report->hazards.count = kept;
}

void wf_log_audited_function(wf_audit_log *log, wf_arena *arena,
                             const wf_audit_source *source,
                             const wf_function *function,
                             const wf_wait_report *report,
                             const wf_missing_waits *findings) {
  wf_audit_totals more = {.functions = 1};
  for (int i = 0; i < function->instructions.count; i++) {
    wf_unit unit = function->instructions.items[i].opcode->unit;
    more.instructions += unit != WF_UNIT_LABEL && unit != WF_UNIT_MARKER;
  }
  if (report->not_checked)
    more.not_checked = emit_unchecked(
        log, arena,
        wf_describe_unchecked(arena, source, function, report->not_checked_at,
                              report->not_checked));
  for (int i = 0; i < findings->count; i++) {
    const wf_missing_wait *finding = &findings->items[i];
    ++*(finding->hazards.items[0]->possible ? &more.possible : &more.hazards);
    emit(log, arena,
         wf_describe_missing_wait(arena, source, function, finding,
                                  log->strict));
  }
  count(log, source, more);
}

void wf_log_audit_skip(wf_audit_log *log, const wf_audit_source *source,
                       const char *reason) {
  count(log, source,
        (wf_audit_totals){
            .not_checked = emit_unchecked(
                log, log->arena,
                wf_describe_unchecked(log->arena, source, NULL, 0, reason))});
}

void wf_log_audit_error(wf_audit_log *log, const char *path,
                        const char *message) {
  log->error_count++;
  if (log->style == WF_AUDIT_AS_JSON)
    json_array_append_new(json_object_get(log->document, "errors"),
                          json_pack("{s:o, s:o}", "file", wf_json_text(path),
                                    "message", wf_json_text(message)));
  else if (log->style == WF_AUDIT_AS_SARIF)
    wf_add_sarif_result(
        log->document,
        &(wf_sarif_result){.rule = "unreadable",
                           .rule_summary = "The file could not be read",
                           .level = "error",
                           .message = message,
                           .place = {.path = path}});
}

static json_t *totals_json(const wf_audit_totals *totals) {
  return json_pack("{s:s*, s:I, s:I, s:I, s:I, s:I}", "target", totals->target,
                   "functions", totals->functions, "instructions",
                   totals->instructions, "hazards", totals->hazards, "possible",
                   totals->possible, "not_checked", totals->not_checked);
}

static void print_totals(wf_arena *arena, const char *name,
                         const wf_audit_totals *totals) {
  printf("%s: %s, %s: %s, %lld possible, %lld not checked\n", name,
         wf_counted(arena, totals->functions, "function"),
         wf_counted(arena, totals->instructions, "instruction"),
         wf_counted(arena, totals->hazards, "hazard"), totals->possible,
         totals->not_checked);
}

void wf_finish_audit_log(wf_audit_log *log) {
  if (log->style == WF_AUDIT_AS_JSON) {
    json_t *targets = json_array();
    for (int i = 0; i < log->targets.count; i++)
      json_array_append_new(targets, totals_json(&log->targets.items[i]));
    json_object_set_new(log->document, "targets", targets);
    json_object_set_new(log->document, "fences_judged", json_false());
    json_object_set_new(log->document, "in_baseline",
                        json_integer(log->in_baseline));
    json_object_set_new(log->document, "totals", totals_json(&log->totals));
  }
  if (log->document) {
    wf_print_json(log->document);
  } else {
    if (log->in_baseline)
      printf("note: %lld left out, as in the baseline\n", log->in_baseline);
    if (log->totals.functions)
      puts("note: fences were not judged; 'wavefence validate' judges them, "
           "given IR or source");
    for (int i = 0; i < log->targets.count; i++)
      print_totals(log->arena, log->targets.items[i].target,
                   &log->targets.items[i]);
    if (log->targets.count > 1)
      print_totals(log->arena, "total", &log->totals);
    if (log->error_count && log->targets.count)
      printf("%s could not be read in full\n",
             wf_counted(log->arena, log->error_count, "file"));
  }
  wf_arena_free(log->arena);
}

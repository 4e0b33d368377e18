// docs/formats.md lists the members.
#include "reports/validation_json.h"

#include "reports/blame_json.h"
#include "reports/obligations.h"
#include "reports/sarif.h"

static json_t *line_json(int line) {
  return line ? json_integer(line) : json_null();
}

static json_t *place_json(wf_fault_place place) {
  json_t *ends = json_array();
  for (const wf_fault_end *end = place.fault->ends; end < place.fault->ends + 2;
       end++)
    if (end->what)
      json_array_append_new(
          ends, json_pack("{s:o, s:o, s:o, s:o, s:o}", "what",
                          wf_json_text(end->what), "line", line_json(end->line),
                          "source_file", wf_json_text(end->source_file),
                          "source_line", line_json(end->source_line), "text",
                          wf_json_text(end->text)));
  return json_pack("{s:o, s:o, s:s, s:s, s:o, s:b, s:o}", "file",
                   wf_json_text(place.compilation->path), "function",
                   wf_json_text(place.function->name), "mcpu",
                   place.function->target.name, "obligation",
                   wf_obligation_kind_name(place.fault->obligation.kind),
                   "signature", wf_json_text(place.fault->signature), "padded",
                   place.fault->padded, "ends", ends);
}

static json_t *witness_json(const wf_litmus_witness *witness) {
  return witness ? json_pack("{s:o, s:o, s:o}", "litmus",
                             wf_json_text(witness->record.litmus), "outcome",
                             wf_json_text(witness->record.outcome), "story",
                             wf_json_strings(&witness->record.story))
                 : json_null();
}

json_t *wf_validation_finding_json(const wf_validation *validation,
                                   const wf_validation_finding *finding) {
  wf_arena *arena = wf_arena_new();
  wf_fault_place shown = finding->places.items[0];
  const wf_function_fault *fault = shown.fault;
  json_t *places = json_array(),
         *json = json_pack("{s:i, s:s, s:s, s:s}", "format",
                           WF_VALIDATION_FORMAT, "wavefence", WAVEFENCE_VERSION,
                           "command", "validate", "id", finding->id);
  for (int i = 0; i < finding->places.count; i++)
    json_array_append_new(places, place_json(finding->places.items[i]));
  json_object_update_new(json, place_json(shown));
  wf_put_blame_in_json(json, &finding->blame);
  json_object_set_new(json, "llc", wf_json_text(validation->origin.name));
  json_object_update_new(
      json,
      json_pack(
          "{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:i, s:o, "
          "s:o, s:o}",
          "kind", wf_fault_kind_name(fault->kind), "summary",
          wf_json_text(fault->summary), "llc_version",
          wf_json_text(validation->origin.version), "llc_flags",
          wf_json_strings(&shown.compilation->flags), "listing",
          wf_json_strings(&fault->listing), "repair",
          wf_json_strings(&fault->repair), "witness",
          witness_json(fault->witness), "assume",
          wf_json_text(wf_spell_assumptions(arena, validation->assumptions)),
          "rests_on", wf_assumptions_json(fault->rests_on), "checked_on_gpu",
          false, "count", finding->places.count, "places", places, "replay",
          wf_json_text(wf_validation_replay(arena, validation, shown)),
          "folder", wf_json_text(finding->folder)));
  wf_arena_free(arena);
  return json;
}

static json_t *function_json(wf_arena *arena,
                             const wf_function_result *function, bool in_full) {
  static const char *const verdicts[] = {[WF_SOUND] = "sound",
                                         [WF_UNSOUND] = "unsound",
                                         [WF_INCONCLUSIVE] = "inconclusive"};
  wf_obligations shown = {0};
  int held = 0;
  for (int i = 0; i < function->checks.count; i++) {
    held += function->checks.items[i].state == WF_HELD;
    if (in_full || function->checks.items[i].state != WF_HELD)
      *WF_PUSH(arena, &shown) = function->checks.items[i];
  }
  return json_pack("{s:o, s:i, s:s, s:s, s:b, s:b, s:o, s:o, s:i, s:o}", "name",
                   wf_json_text(function->name), "line", function->line, "mcpu",
                   function->target.name, "verdict",
                   verdicts[function->soundness], "vacuous", function->vacuous,
                   "padded", function->padded, "reason",
                   wf_json_text(function->reason), "outside_callee",
                   wf_json_text(function->outside_callee), "held", held,
                   "obligations", wf_obligations_json(&shown));
}

static json_t *compilation_json(wf_arena *arena,
                                const wf_compilation *compilation,
                                bool in_full) {
  json_t *functions = json_array();
  for (int f = 0; f < compilation->functions.count; f++)
    json_array_append_new(
        functions,
        function_json(arena, &compilation->functions.items[f], in_full));
  return json_pack(
      "{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "file",
      wf_json_text(compilation->path), "run_line",
      line_json(compilation->run_line), "mcpu",
      wf_json_text(compilation->has_target ? compilation->target.name : NULL),
      "llc_flags", wf_json_strings(&compilation->flags), "skipped",
      wf_json_text(compilation->skipped), "failure",
      wf_json_text(compilation->failure), "functions", functions);
}

json_t *wf_validation_json(const wf_validation *validation, bool in_full) {
  static const char *const lists[WF_STANDING_COUNT] = {"findings", "shared",
                                                       "uncompared", "fixed"};
  wf_arena *arena = wf_arena_new();
  wf_validation_tally total = wf_tally_validation(validation);
  json_t *results = json_array(), *errors = json_array();
  json_t *json = json_pack(
      "{s:i, s:o, s:o, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:{s:i, s:i, "
      "s:i}}",
      "format", WF_VALIDATION_FORMAT, "llc",
      wf_json_text(validation->origin.name), "llc_version",
      wf_json_text(validation->origin.version), "functions", total.functions,
      "sound", total.verdicts[WF_SOUND], "vacuous", total.vacuous, "padded",
      total.padded, "unsound", total.verdicts[WF_UNSOUND], "inconclusive",
      total.verdicts[WF_INCONCLUSIVE], "skipped", total.skipped, "failures",
      total.failures, "obligations", "held", total.obligations[WF_HELD],
      "broken", total.obligations[WF_BROKEN], "open",
      total.obligations[WF_OPEN]);
  for (wf_standing standing = 0; standing < WF_STANDING_COUNT; standing++)
    json_object_set_new(json, lists[standing], json_array());
  for (int i = 0; i < validation->findings.count; i++)
    json_array_append_new(
        json_object_get(json, lists[validation->findings.items[i].standing]),
        wf_validation_finding_json(validation, &validation->findings.items[i]));
  for (const wf_compilation *each = validation->compilations.items;
       each < validation->compilations.items + validation->compilations.count;
       each++)
    if (each->error)
      json_array_append_new(
          errors, json_pack("{s:o, s:o}", "file", wf_json_text(each->path),
                            "message", wf_json_text(each->error)));
    else
      json_array_append_new(results, compilation_json(arena, each, in_full));
  json_object_update_new(
      json, json_pack("{s:o, s:o}", "results", results, "errors", errors));
  wf_arena_free(arena);
  return json;
}

static void add_sarif_place(wf_arena *arena, json_t *log,
                            const wf_validation_finding *finding,
                            wf_fault_place place) {
  wf_fault_end end = wf_offending_end(place);
  wf_sarif_place flow[2];
  int count = 0;
  for (const wf_fault_end *each = place.fault->ends;
       each < place.fault->ends + 2; each++)
    if (each->what &&
        (place.compilation->is_generated ? each->source_line : each->line))
      flow[count++] = (wf_sarif_place){
          each->source_file ? each->source_file : place.compilation->path,
          each->source_file ? each->source_line : each->line, each->what};
  wf_add_sarif_result(
      log,
      &(wf_sarif_result){
          .rule = finding->id,
          .rule_summary = finding->places.items->fault->summary,
          .level = finding->standing == WF_STANDING_NEW ? "error" : "warning",
          .message =
              wf_format(arena, "In %s on %s: %s", place.function->name,
                        place.function->target.name, place.fault->summary),
          .place = {end.source_file, end.source_line, NULL},
          .flow = flow,
          .flow_count = count});
}

static void add_sarif_doubt(wf_arena *arena, json_t *log, const char *path,
                            int line, const char *name, const char *reason) {
  wf_add_sarif_result(
      log,
      &(wf_sarif_result){
          .rule = "inconclusive",
          .rule_summary = "Code that could not be judged.",
          .level = "note",
          .message = wf_format(arena, "%s is inconclusive: %s", name, reason),
          .place = {path, line, NULL}});
}

json_t *wf_validation_sarif(const wf_validation *validation) {
  wf_arena *arena = wf_arena_new();
  json_t *log = wf_new_sarif();
  for (const wf_validation_finding *each = validation->findings.items;
       each < validation->findings.items + validation->findings.count; each++)
    for (int i = 0;
         each->standing != WF_STANDING_SHARED &&
         each->standing != WF_STANDING_FIXED && i < each->places.count;
         i++)
      add_sarif_place(arena, log, each, each->places.items[i]);
  for (const wf_compilation *each = validation->compilations.items;
       each < validation->compilations.items + validation->compilations.count;
       each++) {
    if (each->failure)
      add_sarif_doubt(arena, log, each->path, each->run_line, "This run",
                      each->failure);
    for (const wf_function_result *function = each->functions.items;
         function < each->functions.items + each->functions.count; function++)
      if (function->soundness == WF_INCONCLUSIVE)
        add_sarif_doubt(arena, log, each->path,
                        each->is_generated ? 0 : function->line, function->name,
                        function->reason);
  }
  wf_arena_free(arena);
  return log;
}

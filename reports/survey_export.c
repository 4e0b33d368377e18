// A survey for other programs: Markdown for a CI job's summary, SARIF for code
// scanning, and JSON.
#include "reports/survey.h"

#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/sarif.h"
#include "reports/wording.h"

static void print_causes(wf_text *text, const wf_survey *survey,
                         wf_survey_status status) {
  wf_arena *arena = text->arena;
  if (!wf_count_causes(survey, status))
    return;
  wf_appendf(text,
             "\n## %s\n\n| Id | Cause | Targets | Hits | What happens |\n"
             "|---|---|---|--:|---|\n",
             wf_survey_status_title(status));
  for (int i = 0; i < survey->causes.count; i++) {
    const wf_survey_cause *cause = &survey->causes.items[i];
    if (cause->status == status)
      wf_appendf(text, "| %s | %s | %s | %s | %s |\n",
                 wf_markdown_cell_code(arena, cause->id),
                 wf_markdown_cell_code(arena, cause->cause),
                 wf_markdown(arena, wf_joined(arena, &cause->targets, ", ")),
                 cause->hits > 0 ? wf_grouped(arena, cause->hits) : "",
                 wf_markdown(arena, wf_describe_cause(arena, cause)));
  }
}

static void print_targets(wf_text *text, const wf_survey *survey) {
  wf_arena *arena = text->arena;
  if (survey->targets.count)
    wf_append(text, "\n## Coverage\n\n| Target | Programs | Vacuous | "
                    "Inconclusive | Unsound | Features not reached |\n"
                    "|---|--:|--:|--:|--:|---|\n");
  for (int i = 0; i < survey->targets.count; i++) {
    const wf_survey_target *target = &survey->targets.items[i];
    wf_strings gaps = {0};
    for (int f = 0; f < survey->features.count; f++)
      if (target->coverage.items[f] == 0)
        *WF_PUSH(arena, &gaps) = survey->features.items[f];
    wf_appendf(text, "| %s | %s | %s | %s | %s | %s |\n",
               wf_markdown(arena, target->name),
               wf_grouped(arena, target->counts.programs),
               wf_grouped(arena, target->counts.vacuous),
               wf_grouped(arena, target->counts.inconclusive),
               wf_grouped(arena, target->counts.unsound),
               gaps.count ? wf_markdown(arena, wf_joined(arena, &gaps, ", "))
                          : "none");
  }
}

void wf_print_survey_markdown(wf_text *text, const wf_survey *survey) {
  wf_arena *arena = text->arena;
  wf_appendf(text, "# wavefence: %s\n\n", wf_survey_headline(survey));
  for (int i = 0; i < survey->runs.count; i++) {
    const wf_survey_run *run = &survey->runs.items[i];
    wf_appendf(text, "- %s: %s programs in %s; %s crashed or hung llc\n%s",
               wf_markdown(arena, run->settings),
               wf_grouped(arena, run->counts.programs),
               wf_duration(arena, run->seconds),
               wf_grouped(arena, run->crashes),
               i + 1 == survey->runs.count ? "\n" : "");
  }
  for (int i = 0; i < survey->errors.count; i++)
    wf_appendf(text, "**Left out:** %s\n\n",
               wf_markdown(arena, survey->errors.items[i]));
  wf_append(text, WF_NO_GPU_NOTE "\n");
  for (int status = 0; status < WF_SURVEY_STATUS_COUNT; status++)
    print_causes(text, survey, (wf_survey_status)status);
  print_targets(text, survey);
}

static const char *test_path(const wf_survey *survey,
                             const wf_survey_cause *cause) {
  if (cause->folder)
    return wf_format(survey->arena, "%s/%s/min.litmus", survey->folder,
                     cause->folder);
  return cause->test ? cause->test : survey->folder;
}

json_t *wf_survey_sarif(const wf_survey *survey) {
  wf_arena *arena = survey->arena;
  json_t *log = wf_new_sarif();
  for (int i = 0; i < survey->causes.count; i++) {
    const wf_survey_cause *cause = &survey->causes.items[i];
    const wf_record *record = cause->record;
    if (cause->status == WF_SURVEY_GONE)
      continue;
    bool known = cause->status == WF_SURVEY_KNOWN;
    wf_sarif_result result = {
        .rule = record ? wf_fault_kind_name(record->kind) : "listed-cause",
        .rule_summary = record ? wf_fault_title(record->kind)
                               : "A cause that a campaign met",
        .level = known ? "note" : "error",
        .message = wf_format(arena, "%s on %s. %s", cause->cause,
                             wf_joined(arena, &cause->targets, ", "),
                             wf_describe_cause(arena, cause)),
        .place = {.path = test_path(survey, cause), .line = 1},
        .fingerprint = cause->id,
        .suppression = known ? "It is in the list of known causes." : NULL};
    wf_add_sarif_result(log, &result);
  }
  return log;
}

json_t *wf_survey_json(const wf_survey *survey) {
  json_t *causes = json_array();
  for (int i = 0; i < survey->causes.count; i++) {
    const wf_survey_cause *cause = &survey->causes.items[i];
    json_array_append_new(causes,
                          json_pack("{s:o, s:o, s:s, s:o, s:I, s:o}", "id",
                                    wf_json_text(cause->id), "cause",
                                    wf_json_text(cause->cause), "status",
                                    wf_survey_status_name(cause->status),
                                    "targets", wf_json_strings(&cause->targets),
                                    "hits", (json_int_t)cause->hits, "folder",
                                    wf_json_text(cause->folder)));
  }
  const wf_survey_counts *counts = &survey->counts;
  return json_pack("{s:i, s:I, s:I, s:I, s:I, s:f, s:o, s:o}", "format",
                   WF_SURVEY_FORMAT, "programs", (json_int_t)counts->programs,
                   "vacuous", (json_int_t)counts->vacuous, "inconclusive",
                   (json_int_t)counts->inconclusive, "crashes",
                   (json_int_t)survey->crashes, "seconds", survey->seconds,
                   "findings", causes, "errors",
                   wf_json_strings(&survey->errors));
}

// SARIF for code scanning, and JSON.
#include "reports/report_export.h"

#include "reports/blame_json.h"
#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/sarif.h"
#include "reports/wording.h"

enum { FORMAT = 1 };

static const char *test_path(const wf_merged_report *report,
                             const wf_merged_cause *cause) {
  if (cause->folder)
    return wf_format(report->arena, "%s/%s/%s", report->folder, cause->folder,
                     wf_test_file(cause->record));
  return cause->test ? cause->test : report->folder;
}

// GitHub tells alerts apart by rule, path and line, and opens one for each
// result, suppressed or not. So a fault is a rule, and known ones are left out.
json_t *wf_report_sarif(const wf_merged_report *report) {
  wf_arena *arena = report->arena;
  json_t *log = wf_new_sarif();
  for (int i = 0; i < report->causes.count; i++) {
    const wf_merged_cause *cause = &report->causes.items[i];
    if (cause->status != WF_STATUS_NEW)
      continue;
    const char *title = wf_blame_title(&cause->blame);
    const char *rule = title ? wf_file_name(arena, title) : cause->id;
    wf_sarif_result result = {
        .rule = rule,
        .rule_summary = wf_merged_title(cause),
        .level = "error",
        .message = wf_format(arena, "%s on %s. %s", cause->cause,
                             wf_joined(arena, &cause->targets, ", "),
                             wf_describe_cause(arena, cause)),
        .place = {.path = test_path(report, cause), .line = 1},
        .fingerprint = rule};
    wf_add_sarif_result(log, &result);
  }
  return log;
}

json_t *wf_report_json(const wf_merged_report *report) {
  json_t *causes = json_array();
  for (int i = 0; i < report->causes.count; i++) {
    const wf_merged_cause *cause = &report->causes.items[i];
    json_array_append_new(causes,
                          json_pack("{s:o, s:o, s:s, s:o, s:I, s:o}", "id",
                                    wf_json_text(cause->id), "cause",
                                    wf_json_text(cause->cause), "status",
                                    wf_status_name(cause->status), "targets",
                                    wf_json_strings(&cause->targets), "hits",
                                    (json_int_t)cause->hits, "folder",
                                    wf_json_text(cause->folder)));
    wf_name_blame_in_json(json_array_get(causes, (size_t)i), &cause->blame);
  }
  const wf_tally *counts = &report->tally;
  return json_pack(
      "{s:i, s:I, s:I, s:I, s:I, s:f, s:o, s:o}", "format", FORMAT, "programs",
      (json_int_t)counts->programs, "vacuous", (json_int_t)counts->vacuous,
      "inconclusive", (json_int_t)counts->inconclusive, "crashes",
      (json_int_t)counts->crashes, "seconds", report->seconds, "findings",
      causes, "errors", wf_json_strings(&report->errors));
}

// wavefence report: merges output folders, and writes a page, SARIF and a
// Markdown summary into the first.
#include "cli/command.h"

#include "reports/escape.h"
#include "reports/folder.h"
#include "reports/html.h"
#include "reports/markdown.h"
#include "reports/report_document.h"
#include "reports/report_export.h"

#include <stdio.h>

static bool is_output_folder(wf_arena *arena, const char *folder) {
  return wf_path_exists(wf_format(arena, "%s/" WF_CAMPAIGN_FILE, folder)) ||
         wf_is_folder(wf_format(arena, "%s/findings", folder));
}

// The first of several may be empty, to take the merged result.
static bool check_folder(const wf_invocation *invocation, int index,
                         wf_error *error) {
  const char *folder = invocation->files.items[index];
  if (!wf_is_folder(folder))
    return wf_fail_at(error, folder, 0, 0, "there is no such folder");
  return is_output_folder(invocation->arena, folder) ||
         (index == 0 && invocation->files.count > 1) ||
         wf_fail_at(error, folder, 0, 0,
                    "it has neither campaign.json nor findings/; name a folder "
                    "that was given to --out");
}

static bool write_reports(const wf_merged_report *report, wf_error *error) {
  wf_arena *arena = report->arena;
  const wf_document *document = wf_report_document(report);
  const char *stem = wf_format(arena, "%s/report", report->folder);
  return wf_write_text(wf_format(arena, "%s.html", stem),
                       wf_render_html(document), error) &&
         wf_write_text(wf_format(arena, "%s.md", stem),
                       wf_render_markdown(document, 1), error) &&
         wf_write_json(wf_format(arena, "%s.sarif", stem),
                       wf_report_sarif(report), error);
}

static wf_exit run_report(const wf_invocation *invocation) {
  wf_arena *arena = invocation->arena;
  if (!invocation->files.count)
    return wf_complain("report needs a folder; see 'wavefence report --help'");
  wf_error error;
  if (!check_folder(invocation, 0, &error))
    return wf_complain("%s", error.message);
  wf_merged_report report = wf_merge_folders(arena, &invocation->files);
  for (int i = 1; i < invocation->files.count; i++)
    if (!check_folder(invocation, i, &error))
      *WF_PUSH(arena, &report.errors) = wf_format(arena, "%s", error.message);
  for (int i = 0; i < report.errors.count; i++)
    wf_complain("%s", report.errors.items[i]);
  if (!write_reports(&report, &error))
    return wf_complain("%s", error.message);
  if (invocation->json)
    wf_print_json(wf_report_json(&report));
  else
    printf("%s\nWrote %s%sreport.html, report.md and report.sarif\n",
           wf_report_headline(&report), wf_one_line(arena, report.folder),
           wf_ends_with(report.folder, "/") ? "" : "/");
  return report.errors.count ? WF_EXIT_BAD_INPUT : WF_EXIT_SOUND;
}

const wf_command wf_command_report = {
    .name = "report",
    .operands = "DIR...",
    .summary = "Merge output folders into a page, SARIF and Markdown",
    .description =
        "Copies into the first folder the findings and crashes that it lacks, "
        "and writes three files there: report.html, one page with the findings "
        "by cause, the coverage of each target and the progress over time; "
        "report.sarif; and report.md. It exits 0 whatever was found.",
    .examples = "wavefence report wavefence-out\n"
                "wavefence report shard-1 shard-2 shard-3\n",
    .ignores = WF_OPTIONS_TARGETS | WF_OPTIONS_LLC | WF_OPTIONS_DESIGN |
               WF_OPTIONS_MODELS | WF_OPTIONS_TIME,
    .run = run_report,
};

// wavefence report: merges output folders, and writes a page, SARIF and a
// Markdown summary into the first.
#include "cli/command.h"

#include "reports/escape.h"
#include "reports/folder.h"
#include "reports/survey.h"

#include <stdio.h>

static bool is_output_folder(wf_arena *arena, const char *folder) {
  return wf_path_exists(wf_format(arena, "%s/campaign.json", folder)) ||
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

static bool write_reports(const wf_survey *survey, wf_error *error) {
  wf_arena *arena = survey->arena;
  wf_text page = {.arena = arena}, markdown = {.arena = arena};
  wf_print_survey_page(&page, survey);
  wf_print_survey_markdown(&markdown, survey);
  const char *stem = wf_format(arena, "%s/report", survey->folder);
  return wf_write_text(wf_format(arena, "%s.html", stem), page.data, error) &&
         wf_write_text(wf_format(arena, "%s.md", stem), markdown.data, error) &&
         wf_write_json(wf_format(arena, "%s.sarif", stem),
                       wf_survey_sarif(survey), error);
}

static wf_exit run_report(const wf_invocation *invocation) {
  wf_arena *arena = invocation->arena;
  if (!invocation->files.count)
    return wf_complain("report needs a folder; see 'wavefence report --help'");
  wf_error error;
  if (!check_folder(invocation, 0, &error))
    return wf_complain("%s", error.message);
  wf_survey survey = wf_merge_folders(arena, &invocation->files);
  for (int i = 1; i < invocation->files.count; i++)
    if (!check_folder(invocation, i, &error))
      *WF_PUSH(arena, &survey.errors) = wf_format(arena, "%s", error.message);
  for (int i = 0; i < survey.errors.count; i++)
    wf_complain("%s", survey.errors.items[i]);
  if (!write_reports(&survey, &error))
    return wf_complain("%s", error.message);
  if (invocation->json)
    wf_print_json(wf_survey_json(&survey));
  else
    printf("%s\nWrote %s%sreport.html, report.md and report.sarif\n",
           wf_survey_headline(&survey), wf_one_line(arena, survey.folder),
           wf_ends_with(survey.folder, "/") ? "" : "/");
  return survey.errors.count ? WF_EXIT_BAD_INPUT : WF_EXIT_SOUND;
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

// The totals and the campaigns, then the causes, then what was covered.
#include "reports/report_document.h"

#include "reports/chart.h"
#include "reports/finding_document.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <string.h>

#include <assert.h>

#define DOT " \u00B7 "

static void add_tile(wf_document *tiles, uint64_t count, const char *label,
                     bool alarming) {
  wf_document *tile = wf_add_line(tiles, NULL);
  wf_add_words(tile, WF_STYLE_BOLD, "%s",
               wf_grouped(tiles->arena, (double)count));
  wf_add_words(tile, WF_STYLE_PLAIN, " %s", label);
  tile->role = alarming && count ? "alarm" : NULL;
}

static const char *settings(wf_arena *arena, const wf_campaign_record *record) {
  const char *parts[][2] = {{"flags", record->origin.llc_args},
                            {"assuming", record->assume},
                            {"driver", record->driver},
                            {"seed", record->seed},
                            {"shard", record->shard}};
  wf_text text = {.arena = arena};
  wf_append(&text, wf_origin_words(arena, &record->origin));
  for (int i = 0; i < WF_COUNT(parts); i++)
    if (parts[i][1] && *parts[i][1])
      wf_appendf(&text, ", %s %s", parts[i][0], parts[i][1]);
  return text.data;
}

static void add_campaigns(wf_document *document,
                          const wf_merged_report *report) {
  wf_arena *arena = document->arena;
  wf_document *tiles = wf_add_group(document, "tiles");
  add_tile(tiles, report->tally.programs, "programs judged", false);
  add_tile(tiles, report->tally.vacuous, "vacuous", false);
  add_tile(tiles, report->tally.inconclusive, "inconclusive", false);
  add_tile(tiles, report->tally.crashes, "crashed or hung llc", true);
  wf_document *table =
      wf_add_table(document, (const char *[]){"Folder", "Campaign", "Programs",
                                              "Time", NULL});
  for (int i = 0; i < report->campaigns.count; i++) {
    const wf_merged_campaign *campaign = &report->campaigns.items[i];
    wf_document *row = wf_add_row(table);
    wf_add_cell(row, "%s", campaign->folder)->role = wf_campaign_role(arena, i);
    wf_add_cell(row, "%s", settings(arena, &campaign->record));
    wf_add_number(row, campaign->record.tally.programs);
    wf_add_cell(row, "%s", wf_duration(arena, campaign->record.seconds))
        ->numeric = true;
  }
}

static const char *facts_of(wf_arena *arena, const wf_merged_cause *cause) {
  wf_text facts = {.arena = arena};
  wf_appendf(&facts, "%s" DOT "%s" DOT "%s",
             wf_joined(arena, &cause->origins, ", "),
             wf_joined(arena, &cause->targets, ", "), cause->id);
  if (cause->hits)
    wf_appendf(&facts, DOT "%s hit%s", wf_grouped(arena, (double)cause->hits),
               cause->hits > 1 ? "s" : "");
  if (cause->found_after > 0)
    wf_appendf(&facts, DOT "first after %s",
               wf_duration(arena, cause->found_after));
  if (!cause->record)
    wf_appendf(&facts, DOT "%s",
               cause->test ? cause->test : "no folder was kept");
  return facts.data;
}

static void add_cause(wf_document *document, const wf_merged_cause *cause,
                      bool open) {
  wf_arena *arena = document->arena;
  const char *description = wf_describe_cause(arena, cause);
  wf_document *item = wf_add_block(document, WF_BLOCK_ITEM, NULL);
  item->role = wf_status_name(cause->status);
  item->open = open;
  wf_add_words(item, WF_STYLE_BOLD, "%s", wf_merged_title(cause));
  if (*description && strcmp(description, wf_merged_title(cause)) != 0)
    wf_add_words(item, WF_STYLE_PLAIN, " \u2014 %s", description);
  wf_add_words(item, WF_STYLE_FAINT, " (%s)", facts_of(arena, cause));
  if (cause->record)
    wf_add_finding(
        item, cause->record,
        (wf_finding_view){.nested = true,
                          .commands = wf_folder_commands(arena, cause->record),
                          .folder = cause->folder,
                          .picture = cause->picture});
}

static void add_causes(wf_document *document, const wf_merged_report *report,
                       wf_status status) {
  int count = wf_count_causes(report, status);
  if (!count && status != WF_STATUS_NEW)
    return;
  wf_add_block(document, WF_BLOCK_HEADING, "%s (%d)", wf_status_title(status),
               count);
  if (!count)
    wf_add_paragraph(document, "Nothing new was found.");
  for (int i = 0; i < report->causes.count; i++)
    if (report->causes.items[i].status == status)
      add_cause(document, &report->causes.items[i],
                count == 1 && status == WF_STATUS_NEW);
}

static void add_targets(wf_document *document, const wf_merged_report *report) {
  wf_arena *arena = document->arena;
  wf_document *table =
      wf_add_table(document, (const char *[]){"Target", "Programs", "Vacuous",
                                              "Inconclusive", "Unsound",
                                              "Features not reached", NULL});
  for (int t = 0; t < report->targets.count; t++) {
    const wf_recorded_target *target = &report->targets.items[t];
    wf_strings gaps = {0};
    for (int i = 0; i < target->coverage.count; i++)
      if (!target->coverage.items[i].programs)
        *WF_PUSH(arena, &gaps) = target->coverage.items[i].feature;
    wf_document *row = wf_add_row(table);
    wf_add_cell(row, "%s", target->name);
    wf_add_number(row, target->tally.programs);
    wf_add_number(row, target->tally.vacuous);
    wf_add_number(row, target->tally.inconclusive);
    wf_add_number(row, target->tally.unsound);
    wf_add_cell(row, "%s", gaps.count ? wf_joined(arena, &gaps, ", ") : "none");
  }
}

static void add_features(wf_document *document,
                         const wf_merged_report *report) {
  wf_document *part = wf_add_part(document, "Programs with each feature");
  part->folded = true;
  wf_add_paragraph(part,
                   "Vacuous programs are not counted. A dash is a feature that "
                   "the target cannot have.");
  const char **head =
      WF_NEW(document->arena, const char *, report->targets.count + 2);
  head[0] = "Feature";
  for (int t = 0; t < report->targets.count; t++)
    head[t + 1] = report->targets.items[t].name;
  wf_document *table = wf_add_table(part, head);
  table->role = "coverage";
  for (int f = 0; f < report->features.count; f++) {
    const char *feature = report->features.items[f];
    wf_document *row = wf_add_row(table);
    wf_add_cell(row, "%s", feature);
    for (int t = 0; t < report->targets.count; t++) {
      const wf_feature_count *count =
          wf_find_coverage(&report->targets.items[t], feature);
      if (count)
        wf_add_number(row, count->programs)->role =
            count->programs ? NULL : "missed";
      else
        wf_add_cell(row, "\u2013")->role = "absent";
    }
  }
}

wf_document *wf_report_document(const wf_merged_report *report) {
  assert(report->campaigns.count || !report->targets.count);
  wf_document *document = wf_new_document(report->arena);
  wf_add_block(document, WF_BLOCK_TITLE, "wavefence: %s",
               wf_report_headline(report));
  for (int i = 0; i < report->errors.count; i++)
    wf_add_paragraph(document, "Left out: %s", report->errors.items[i])->role =
        "error";
  if (report->campaigns.count)
    add_campaigns(document, report);
  for (wf_status status = 0; status < WF_STATUS_COUNT; status++)
    add_causes(document, report, status);
  if (report->campaigns.count) {
    wf_add_block(document, WF_BLOCK_HEADING, "Progress");
    wf_add_paragraph(document, "%s programs in %s.",
                     wf_grouped(report->arena, (double)report->tally.programs),
                     wf_duration(report->arena, report->seconds));
    wf_document *charts = wf_add_group(document, "pair");
    wf_add_chart(charts, report, WF_MEASURE_PROGRAMS);
    wf_add_chart(charts, report, WF_MEASURE_CAUSES);
  }
  if (report->targets.count) {
    wf_add_block(document, WF_BLOCK_HEADING, "Coverage");
    add_targets(document, report);
    add_features(document, report);
  }
  wf_add_paragraph(document,
                   WF_NO_GPU_NOTE " Made by wavefence " WAVEFENCE_VERSION ".")
      ->role = "footer";
  return document;
}

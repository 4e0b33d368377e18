// What `fuzz` prints.
#include "campaign/output.h"

#include "reports/finding_document.h"
#include "reports/terminal.h"
#include "reports/wording.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

enum { FORMAT = 1 };
// With the lines of progress, a first run fits in 80 lines.
enum { LINE_LIMIT = 74, SHOWN_GROUPS = 3 };

static const char *const members[] = {[WF_STATUS_NEW] = "findings",
                                      [WF_STATUS_KNOWN] = "known",
                                      [WF_STATUS_GONE] =
                                          "no_longer_reproducing"};
static_assert(WF_COUNT(members) == WF_STATUS_COUNT, "a name for each status");

static const char *programs(wf_arena *arena, uint64_t count) {
  return wf_counted(arena, (long long)count, "program");
}

const char *wf_progress_line(wf_arena *arena, const wf_summary *summary) {
  const wf_tally *tally = &summary->results.tally;
  double seconds = summary->results.seconds;
  return wf_format(
      arena,
      "%5.0f s  %" PRIu64 " programs (%.0f/s), %" PRIu64 " vacuous, %" PRIu64
      " inconclusive, %s",
      seconds, tally->programs, (double)tally->programs / fmax(seconds, 0.001),
      tally->vacuous, tally->inconclusive,
      wf_counted(arena, wf_count_status(summary, WF_STATUS_NEW), "finding"));
}

// A difference also says which side is the stronger.
static const char *group_words(const wf_group *group) {
  return group->name.list == WF_LIST_MISMATCHES ? group->example.detail
                                                : group->example.key;
}

// ---- The document

const char *wf_row_title(wf_arena *arena, const wf_cause_row *row) {
  const char *title = wf_blame_title(&row->cause.blame);
  return title ? title : wf_spell_cause(arena, &row->cause);
}

static void add_groups(wf_document *document, const wf_summary *summary,
                       wf_list list, const char *heading) {
  wf_arena *arena = document->arena;
  wf_groups groups = wf_stored_groups(arena, &summary->results, list);
  if (!groups.count)
    return;
  wf_document *all =
      wf_add_part(document, "%s (%d%s):", heading, groups.count,
                  groups.count > SHOWN_GROUPS ? "; --json lists them all" : "");
  for (int i = 0; i < groups.count && i < SHOWN_GROUPS; i++) {
    const wf_group *group = &groups.items[i];
    wf_add_line(all, "%s: %.100s (%s, %s)",
                wf_group_path(summary->store, arena, group), group_words(group),
                group->example.target.name, programs(arena, group->cases));
  }
}

static void add_faults(wf_document *document, const wf_summary *summary) {
  wf_arena *arena = document->arena;
  if (!wf_count_status(summary, WF_STATUS_NEW))
    return;
  wf_document *table = wf_add_table(
      document, (const char *[]){"fault", "pass", "upstream", "folder", NULL});
  for (int i = 0; i < summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    if (row->status != WF_STATUS_NEW)
      continue;
    wf_recorded_cause cause = wf_record_cause(arena, summary, row);
    wf_document *cells = wf_add_row(table);
    wf_add_cell(cells, "%s", wf_row_title(arena, row));
    wf_add_cell(cells, "%s", cause.blame.pass ? cause.blame.pass : "-");
    wf_add_cell(cells, "%s", wf_upstream_words(arena, &cause.blame));
    wf_add_cell(cells, "%s%s",
                cause.folder
                    ? wf_store_path(summary->store, arena, cause.folder)
                    : "not saved",
                cause.note ? " (not minimal)" : "");
  }
}

static void add_listed(wf_document *document, const wf_summary *summary) {
  wf_arena *arena = document->arena;
  int gone = wf_count_status(summary, WF_STATUS_GONE), met = 0;
  wf_document *part =
      gone ? wf_add_part(document, "No longer reproduces (%d):", gone) : NULL;
  for (int i = 0; i < summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    met += row->known && row->hits;
    if (row->status != WF_STATUS_GONE)
      continue;
    wf_recorded_cause cause = wf_record_cause(arena, summary, row);
    wf_add_line(part, "%s: %s", wf_row_title(arena, row),
                cause.folder
                    ? wf_store_path(summary->store, arena, cause.folder)
                : cause.test ? cause.test
                             : "not saved");
  }
  if (met)
    wf_add_line(document, "Met %s; --json lists each.",
                wf_counted(arena, met, "known cause"));
}

static void add_counts(wf_document *document, const wf_summary *summary) {
  wf_arena *arena = document->arena;
  const wf_results *results = &summary->results;
  const wf_tally *tally = &results->tally;
  wf_document *line =
      wf_add_line(document,
                  "Judged %s in %.1f s: %" PRIu64 " vacuous, %" PRIu64
                  " inconclusive, %" PRIu64 " unsound",
                  programs(arena, tally->programs), results->seconds,
                  tally->vacuous, tally->inconclusive, tally->unsound);
  if (results->from_mir)
    wf_add_words(line, WF_STYLE_PLAIN, "; %" PRIu64 " from MIR",
                 results->from_mir);
  if (tally->unsupported)
    wf_add_words(line, WF_STYLE_PLAIN, "; %" PRIu64 " could not be lowered",
                 tally->unsupported);
  wf_add_words(line, WF_STYLE_PLAIN, ".");
  if (results->origins[WF_BASELINE].name)
    wf_add_line(document,
                "Of the unsound, the baseline has the same faults in %" PRIu64
                ", and no verdict on %" PRIu64 ".",
                results->lists[WF_LIST_SHARED].cases,
                results->lists[WF_LIST_UNPAIRED].cases);
  if (summary->total_programs > tally->programs)
    wf_add_line(document, "With the runs before: %s in %.0f s.",
                programs(arena, summary->total_programs),
                summary->total_seconds);
}

static void add_conclusion(wf_document *document, const wf_summary *summary) {
  wf_arena *arena = document->arena;
  const wf_results *results = &summary->results;
  int found = wf_count_status(summary, WF_STATUS_NEW);
  const char *noun = wf_count_status(summary, WF_STATUS_KNOWN) ||
                             results->origins[WF_BASELINE].name
                         ? "new finding"
                         : "finding";
  wf_strings parts = {0};
  if (found)
    *WF_PUSH(arena, &parts) = wf_counted(arena, found, noun);
  if (summary->damaged.count)
    *WF_PUSH(arena, &parts) =
        wf_counted(arena, summary->damaged.count, "damaged finding");
  if (results->lists[WF_LIST_NEW_CRASHES].cases)
    *WF_PUSH(arena, &parts) =
        wf_format(arena, "%s on which only this llc fails",
                  programs(arena, results->lists[WF_LIST_NEW_CRASHES].cases));
  wf_add_line(document,
              "%s. The seed was %" PRIu64 ", and the campaign is in %s.",
              parts.count ? wf_joined(arena, &parts, ", ")
                          : wf_format(arena, "No %s", noun),
              summary->seed, summary->store->folder);
}

// `shown` may be NULL.
static wf_document *lay_out(wf_arena *arena, const wf_summary *summary,
                            const wf_saved_finding *shown, bool brief) {
  wf_document *document = wf_new_document(arena);
  if (shown) {
    wf_record record = wf_record_finding(arena, shown->finding);
    const char *path = wf_format(
        arena, "%s/%s",
        wf_finding_path(summary->store, arena, WF_SHELF_FINDINGS, shown->id),
        wf_test_file(&record));
    wf_add_finding(
        document, &record,
        (wf_finding_view){.brief = brief,
                          .tight = true,
                          .commands = wf_replay_command(arena, &record, path)});
  }
  add_faults(document, summary);
  add_groups(document, summary, wf_stored_crashes(&summary->results),
             "llc crashed, hung or printed no code");
  add_groups(document, summary, WF_LIST_MISMATCHES,
             "Differences from the engine, which are no findings");
  add_groups(document, summary, WF_LIST_MIR_ONLY,
             "Wrong from MIR, where no IR showed it");
  add_groups(document, summary, WF_LIST_UNCONFIRMED,
             "Alarms that could not be confirmed");
  add_listed(document, summary);
  add_counts(document, summary);
  add_conclusion(document, summary);
  return document;
}

// The finding to show is one that fits; then one that is not known upstream,
// and has its story; then the shortest.
wf_document *wf_campaign_document(wf_arena *arena, const wf_summary *summary) {
  wf_document *best = NULL;
  int least = 0;
  for (int i = 0; i < 2 * summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i / 2];
    if (!row->saved || !row->saved->finding)
      continue;
    bool brief = i % 2;
    wf_document *document = lay_out(arena, summary, row->saved, brief);
    int lines =
        wf_split_lines(arena, wf_render_terminal(document, false)).count;
    int demerits =
        lines > LINE_LIMIT ? 4 : 2 * (row->cause.blame.name != NULL) + brief;
    int cost = lines + demerits * LINE_LIMIT;
    if (!best || cost < least) {
      best = document;
      least = cost;
    }
  }
  return best ? best : lay_out(arena, summary, NULL, false);
}

// ---- JSON

static json_t *groups_json(wf_arena *arena, const wf_summary *summary,
                           wf_list list) {
  json_t *array = json_array();
  wf_groups groups = wf_stored_groups(arena, &summary->results, list);
  for (int i = 0; i < groups.count; i++) {
    const wf_group *group = &groups.items[i];
    json_array_append_new(
        array,
        json_pack("{so ss sI so}", "reason", wf_json_text(group_words(group)),
                  "mcpu", group->example.target.name, "programs",
                  (json_int_t)group->cases, "path",
                  wf_json_text(wf_group_path(summary->store, arena, group))));
  }
  return array;
}

static json_t *targets_json(const wf_results *results) {
  json_t *array = json_array();
  for (int i = 0; i < results->targets.count; i++) {
    const wf_target_results *target = &results->targets.items[i];
    json_t *json = json_pack("{ss}", "mcpu", target->target.name);
    json_object_update_new(json, wf_tally_json(&target->tally));
    json_array_append_new(array, json);
  }
  return array;
}

json_t *wf_summary_json(wf_arena *arena, const wf_summary *summary) {
  const wf_results *results = &summary->results;
  json_t *json = json_pack("{si}", "format", FORMAT);
  json_object_update_new(json, wf_tally_json(&results->tally));
  json_object_update_new(
      json,
      json_pack("{sI sf ss so sb si s{sI sf} so so so so}", "unreduced",
                (json_int_t)results->unreduced, "seconds", results->seconds,
                "seed", wf_format(arena, "%" PRIu64, summary->seed), "out",
                wf_json_text(summary->store->folder), "resumed",
                summary->resumed, "corpus", summary->corpus, "total",
                "programs", (json_int_t)summary->total_programs, "seconds",
                summary->total_seconds, "targets", targets_json(results),
                "crash_kinds",
                groups_json(arena, summary, wf_stored_crashes(results)),
                "differences", groups_json(arena, summary, WF_LIST_MISMATCHES),
                "error", wf_json_text(results->failure)));
  json_object_update_new(
      json,
      json_pack("{sI sI sI so so}", "shared",
                (json_int_t)results->lists[WF_LIST_SHARED].cases, "unpaired",
                (json_int_t)results->lists[WF_LIST_UNPAIRED].cases,
                "new_crashes",
                (json_int_t)results->lists[WF_LIST_NEW_CRASHES].cases,
                "damaged", wf_json_strings(&summary->damaged), "doubt",
                wf_json_text(wf_summary_doubt(arena, summary))));
  json_object_update_new(
      json, json_pack("{sI so so}", "from_mir", (json_int_t)results->from_mir,
                      "mir_only", groups_json(arena, summary, WF_LIST_MIR_ONLY),
                      "unconfirmed_alarms",
                      groups_json(arena, summary, WF_LIST_UNCONFIRMED)));
  for (wf_status status = 0; status < WF_STATUS_COUNT; status++)
    json_object_set_new(json, members[status], json_array());
  for (int i = 0; i < summary->causes.count; i++) {
    wf_recorded_cause cause =
        wf_record_cause(arena, summary, &summary->causes.items[i]);
    json_array_append_new(json_object_get(json, members[cause.status]),
                          wf_recorded_cause_json(&cause));
  }
  return json;
}

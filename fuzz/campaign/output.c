// What `fuzz` prints.
#include "campaign/output.h"

#include "reports/finding_document.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

enum { FORMAT = 1 };

static const struct {
  const char *heading, *member;
} statuses[] = {
    [WF_STATUS_NEW] = {"Findings", "findings"},
    [WF_STATUS_KNOWN] = {"Known causes", "known"},
    [WF_STATUS_GONE] = {"No longer reproduces", "no_longer_reproducing"}};
static_assert(WF_COUNT(statuses) == WF_STATUS_COUNT, "a row for each status");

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

static void add_findings(wf_document *document, const wf_summary *summary) {
  for (int i = 0; i < summary->causes.count; i++) {
    const wf_saved_finding *saved = summary->causes.items[i].saved;
    if (!saved || !saved->finding)
      continue;
    wf_finding finding = *saved->finding;
    finding.path = wf_store_path(
        summary->store, document->arena,
        wf_format(document->arena, "findings/%s/min.litmus", saved->id));
    wf_add_whole_finding(document, &finding);
  }
}

static void add_groups(wf_document *document, const wf_summary *summary,
                       wf_list list, const char *heading) {
  wf_arena *arena = document->arena;
  wf_groups groups = wf_stored_groups(arena, &summary->results, list);
  if (!groups.count)
    return;
  wf_document *all = wf_add_part(document, "%s (%d):", heading, groups.count);
  for (int i = 0; i < groups.count; i++) {
    const wf_group *group = &groups.items[i];
    wf_document *part = wf_add_part(all, "%.160s", group_words(group));
    wf_add_line(part, "on %s; met in %s", group->example.target.name,
                programs(arena, group->cases));
    wf_add_line(part, "%s", wf_group_path(summary->store, arena, group));
  }
}

static void add_cause(wf_document *all, const wf_summary *summary,
                      const wf_cause_row *row) {
  wf_arena *arena = all->arena;
  wf_recorded_cause cause = wf_record_cause(arena, summary, row);
  wf_document *part = wf_add_part(all, "%s", cause.cause);
  wf_document *where =
      wf_add_line(part, "on %s", wf_joined(arena, &cause.targets, ", "));
  if (cause.hits)
    wf_add_words(where, WF_STYLE_PLAIN, "; met in %s",
                 programs(arena, cause.hits));
  if (cause.status == WF_STATUS_NEW && cause.note)
    wf_add_words(where, WF_STYLE_PLAIN, "; %s", cause.note);
  for (int i = 0; i < cause.siblings.count; i++)
    wf_add_line(part, "also as %s", cause.siblings.items[i]);
  wf_add_line(part, "%s",
              cause.folder ? wf_store_path(summary->store, arena, cause.folder)
              : cause.test ? cause.test
                           : "not saved");
}

static void add_causes(wf_document *document, const wf_summary *summary,
                       wf_status status) {
  int count = wf_count_status(summary, status);
  if (!count)
    return;
  wf_document *all =
      wf_add_part(document, "%s (%d):", statuses[status].heading, count);
  for (int i = 0; i < summary->causes.count; i++)
    if (summary->causes.items[i].status == status)
      add_cause(all, summary, &summary->causes.items[i]);
}

static void add_counts(wf_document *document, const wf_summary *summary) {
  wf_arena *arena = document->arena;
  const wf_results *results = &summary->results;
  const wf_tally *tally = &results->tally;
  if (results->targets.count > 1) {
    wf_document *table = wf_add_table(
        document, (const char *[]){"target", "judged", "unsound", NULL});
    for (int i = 0; i < results->targets.count; i++) {
      const wf_target_results *target = &results->targets.items[i];
      wf_document *row = wf_add_row(table);
      wf_add_cell(row, "%s", target->target.name);
      wf_add_number(row, target->tally.programs);
      wf_add_number(row, target->tally.unsound);
    }
  }
  wf_add_line(document,
              "Judged %s in %.1f s: %" PRIu64 " vacuous, %" PRIu64
              " inconclusive, %" PRIu64 " unsound.",
              programs(arena, tally->programs), results->seconds,
              tally->vacuous, tally->inconclusive, tally->unsound);
  if (tally->unsupported)
    wf_add_line(document, "Skipped %s that could not be lowered.",
                programs(arena, tally->unsupported));
  if (results->unreduced)
    wf_add_line(document, "Passed over %s that matched no cause, to save time.",
                wf_counted(arena, (long long)results->unreduced, "alarm"));
  if (summary->total_programs > tally->programs)
    wf_add_line(document, "With the runs before: %s in %.0f s.",
                programs(arena, summary->total_programs),
                summary->total_seconds);
}

wf_document *wf_campaign_document(wf_arena *arena, const wf_summary *summary) {
  wf_document *document = wf_new_document(arena);
  add_findings(document, summary);
  add_groups(document, summary, WF_LIST_CRASHES,
             "llc crashed, hung or printed no code");
  add_groups(document, summary, WF_LIST_MISMATCHES,
             "Differences from the engine, which are no findings");
  for (wf_status status = 0; status < WF_STATUS_COUNT; status++)
    add_causes(document, summary, status);
  add_counts(document, summary);
  int found = wf_count_status(summary, WF_STATUS_NEW);
  const char *noun =
      wf_count_status(summary, WF_STATUS_KNOWN) ? "new finding" : "finding";
  wf_add_line(
      document, "%s. The seed was %" PRIu64 ", and the campaign is in %s.",
      found ? wf_counted(arena, found, noun) : wf_format(arena, "No %s", noun),
      summary->seed, summary->store->folder);
  return document;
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
                "crash_kinds", groups_json(arena, summary, WF_LIST_CRASHES),
                "differences", groups_json(arena, summary, WF_LIST_MISMATCHES),
                "error", wf_json_text(results->failure)));
  for (wf_status status = 0; status < WF_STATUS_COUNT; status++)
    json_object_set_new(json, statuses[status].member, json_array());
  for (int i = 0; i < summary->causes.count; i++) {
    wf_recorded_cause cause =
        wf_record_cause(arena, summary, &summary->causes.items[i]);
    json_array_append_new(json_object_get(json, statuses[cause.status].member),
                          wf_recorded_cause_json(&cause));
  }
  return json;
}

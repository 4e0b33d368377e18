// Printing a campaign's summary.
#include "campaign/output.h"

#include "reports/escape.h"
#include "reports/prose.h"

#include <inttypes.h>
#include <math.h>

enum { INCONCLUSIVE_PERCENT_LIMIT = 5 };

const char *wf_progress_line(wf_arena *arena, const wf_summary *summary) {
  const wf_tally *tally = &summary->tally;
  return wf_format(
      arena,
      "%5.0f s  %" PRIu64 " programs (%.0f/s), %" PRIu64 " vacuous, %" PRIu64
      " inconclusive, %s",
      summary->seconds, tally->programs,
      (double)tally->programs / fmax(summary->seconds, 0.001), tally->vacuous,
      tally->inconclusive,
      wf_counted(arena, summary->status_counts[WF_STATUS_NEW], "finding"));
}

const char *wf_why_inconclusive(wf_arena *arena, const wf_summary *summary) {
  const wf_tally *tally = &summary->tally;
  if (tally->inconclusive * 100 > tally->programs * INCONCLUSIVE_PERCENT_LIMIT)
    return wf_format(
        arena, "over %d%% of the programs were inconclusive; the first: %s",
        INCONCLUSIVE_PERCENT_LIMIT, summary->inconclusive_reason);
  if (tally->programs == tally->vacuous + tally->inconclusive)
    return tally->programs || summary->origin.kind != WF_ORIGIN_LLC
               ? "no program that forbids anything was judged"
               : "no program was judged: llc finished none in the time given";
  return summary->unconfirmed;
}

static void print_cause(wf_text *text, const wf_summary *summary,
                        const wf_cause_row *row) {
  wf_arena *arena = text->arena;
  wf_appendf(text, "  %s\n    on %s",
             wf_one_line(arena, wf_spell_cause(arena, &row->cause)),
             wf_joined(arena, &row->targets, ", "));
  if (row->hits)
    wf_appendf(text, "; met in %s",
               wf_counted(arena, (long long)row->hits, "program"));
  if (row->status == WF_STATUS_NEW && row->note)
    wf_appendf(text, "; %s", row->note);
  for (int i = 0; i < row->siblings.count; i++)
    wf_appendf(text, "\n    also as %s",
               wf_one_line(arena, row->siblings.items[i]));
  const char *place =
      row->folder ? wf_format(arena, "%s/%s", summary->folder, row->folder)
                  : row->test;
  wf_appendf(text, "\n    %s\n",
             place ? wf_one_line(arena, place) : "not saved");
}

static void print_causes(wf_text *text, const wf_summary *summary) {
  static const char *const headings[WF_STATUS_COUNT] = {
      "Findings", "Known causes", "No longer reproduces"};
  for (int i = 0; i < summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    if (!i || row->status != row[-1].status)
      wf_appendf(text, "%s (%d):\n", headings[row->status],
                 summary->status_counts[row->status]);
    print_cause(text, summary, row);
  }
}

static void print_piles(wf_text *text, const char *heading,
                        const wf_piles *piles) {
  wf_arena *arena = text->arena;
  if (piles->count)
    wf_appendf(text, "%s (%d):\n", heading, piles->count);
  for (int i = 0; i < piles->count; i++) {
    const wf_pile *pile = &piles->items[i];
    wf_appendf(text, "  %.160s\n    on %s; met in %s\n    %s\n",
               wf_one_line(arena, pile->reason), pile->target,
               wf_counted(arena, (long long)pile->count, "program"),
               wf_one_line(arena, pile->folder));
  }
}

static void print_counts(wf_text *text, const wf_summary *summary) {
  wf_arena *arena = text->arena;
  const wf_tally *tally = &summary->tally;
  wf_appendf(text,
             "Judged %s in %.1f s: %" PRIu64 " vacuous, %" PRIu64
             " inconclusive, %" PRIu64 " unsound.\n",
             wf_counted(arena, (long long)tally->programs, "program"),
             summary->seconds, tally->vacuous, tally->inconclusive,
             tally->unsound);
  for (int i = 0; summary->targets.count > 1 && i < summary->targets.count; i++)
    wf_appendf(text, "  %-24s %9" PRIu64 " judged, %" PRIu64 " unsound\n",
               summary->targets.items[i].name,
               summary->target_tallies[i].programs,
               summary->target_tallies[i].unsound);
  if (tally->unsupported)
    wf_appendf(text, "Skipped %s that could not be lowered.\n",
               wf_counted(arena, (long long)tally->unsupported, "program"));
  if (summary->unreduced)
    wf_appendf(text, "Passed over %s that matched no cause, to save time.\n",
               wf_counted(arena, (long long)summary->unreduced, "alarm"));
  if (summary->total_programs > tally->programs)
    wf_appendf(text, "With the runs before: %" PRIu64 " programs in %.0f s.\n",
               summary->total_programs, summary->total_seconds);
}

void wf_print_campaign(wf_text *text, const wf_summary *summary, bool colour) {
  for (int i = 0; i < summary->causes.count; i++)
    if (summary->causes.items[i].printed[colour])
      wf_appendf(text, "%s\n", summary->causes.items[i].printed[colour]);
  print_piles(text, "llc crashed, hung or printed no code", &summary->crashes);
  print_piles(text,
              "Differences from the engine, which are leads and no findings",
              &summary->differences);
  print_causes(text, summary);
  print_counts(text, summary);
  int found = summary->status_counts[WF_STATUS_NEW];
  bool listed = summary->status_counts[WF_STATUS_KNOWN] > 0;
  const char *noun = listed ? "new finding" : "finding";
  wf_appendf(text, "%s. The seed was %" PRIu64 ", and the campaign is in %s.\n",
             found ? wf_counted(text->arena, found, noun)
                   : wf_format(text->arena, "No %s", noun),
             summary->seed, wf_one_line(text->arena, summary->folder));
}

void wf_add_count_json(json_t *object, const char *key, uint64_t count) {
  json_int_t before = json_integer_value(json_object_get(object, key));
  json_object_set_new(object, key, json_integer(before + (json_int_t)count));
}

void wf_add_tally_json(json_t *object, const wf_tally *tally) {
  wf_add_count_json(object, "programs", tally->programs);
  wf_add_count_json(object, "vacuous", tally->vacuous);
  wf_add_count_json(object, "inconclusive", tally->inconclusive);
  wf_add_count_json(object, "unsound", tally->unsound);
  wf_add_count_json(object, "unsupported", tally->unsupported);
  wf_add_count_json(object, "crashes", tally->crashes);
}

json_t *wf_cause_row_json(wf_arena *arena, const wf_cause_row *row) {
  wf_strings features = wf_cause_features(arena, &row->cause);
  return json_pack(
      "{so so so so so ss so sI si so so so}", "id", wf_json_text(row->id),
      "cause", wf_json_text(wf_spell_cause(arena, &row->cause)), "signature",
      wf_json_text(row->cause.signature), "features",
      wf_json_strings(&features), "siblings", wf_json_strings(&row->siblings),
      "status", wf_status_name(row->status), "targets",
      wf_json_strings(&row->targets), "hits", (json_int_t)row->hits,
      "statements", row->statements, "folder", wf_json_text(row->folder),
      "test", wf_json_text(row->test), "note", wf_json_text(row->note));
}

static json_t *piles_json(const wf_piles *piles) {
  json_t *list = json_array();
  for (int i = 0; i < piles->count; i++) {
    const wf_pile *pile = &piles->items[i];
    json_array_append_new(list, json_pack("{so ss sI so}", "reason",
                                          wf_json_text(pile->reason), "mcpu",
                                          pile->target, "programs",
                                          (json_int_t)pile->count, "path",
                                          wf_json_text(pile->folder)));
  }
  return list;
}

json_t *wf_summary_json(wf_arena *arena, const wf_summary *summary) {
  static const char *const keys[WF_STATUS_COUNT] = {"findings", "known",
                                                    "no_longer_reproducing"};
  json_t *json = json_pack("{si}", "format", 1);
  wf_add_tally_json(json, &summary->tally);
  wf_add_count_json(json, "unreduced", summary->unreduced);
  json_object_update_new(
      json, json_pack("{sf ss so sb si s{sI sf} s[] so so so}", "seconds",
                      summary->seconds, "seed",
                      wf_format(arena, "%" PRIu64, summary->seed), "out",
                      wf_json_text(summary->folder), "resumed",
                      summary->resumed, "corpus", summary->corpus, "total",
                      "programs", (json_int_t)summary->total_programs,
                      "seconds", summary->total_seconds, "targets",
                      "crash_kinds", piles_json(&summary->crashes),
                      "differences", piles_json(&summary->differences), "error",
                      wf_json_text(summary->failure)));
  for (int i = 0; i < summary->targets.count; i++) {
    json_t *target = json_pack("{ss}", "mcpu", summary->targets.items[i].name);
    wf_add_tally_json(target, &summary->target_tallies[i]);
    json_array_append_new(json_object_get(json, "targets"), target);
  }
  for (int status = 0; status < WF_STATUS_COUNT; status++)
    json_object_set_new(json, keys[status], json_array());
  for (int i = 0; i < summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    json_array_append_new(json_object_get(json, keys[row->status]),
                          wf_cause_row_json(arena, row));
  }
  return json;
}

// A verification as JSON. docs/verifying.md lists the members.
#include "verify/describe.h"

#include "program/litmus.h"
#include "reports/json.h"
#include "verify/promises.h"

enum { FORMAT = 1 };

static const char *const list_names[WF_LIST_COUNT] = {
    [WF_LIST_UNSOUND] = "newly_unsound",
    [WF_LIST_FIXED] = "fixed",
    [WF_LIST_SHARED] = "shared",
    [WF_LIST_UNPAIRED] = "unpaired",
    [WF_LIST_BROKEN_PROMISES] = "broken_promises",
    [WF_LIST_MISMATCHES] = "mismatches",
    [WF_LIST_WAITS_MORE] = "waits_more",
    [WF_LIST_WAITS_LESS] = "waits_less",
    [WF_LIST_OTHER_CODE] = "other_code",
    [WF_LIST_INCONCLUSIVE] = "inconclusive_reasons",
};

static const char *list_name(const wf_verification *result, wf_list list) {
  return list == WF_LIST_UNSOUND && result->options.mode == WF_VERIFY_ALONE
             ? "unsound"
             : list_names[list];
}

const char *wf_verification_word(const wf_verification *result) {
  if (!wf_verification_fails(result)) {
    if (wf_verification_doubt(result))
      return "inconclusive";
    if (result->options.mode == WF_VERIFY_PATCH)
      return "match";
    return result->options.other.llc ? "no-regression" : "sound";
  }
  if (result->options.mode == WF_VERIFY_PATCH)
    return "mismatch";
  return result->lists[WF_LIST_UNSOUND].entries.count ||
                 result->lists[WF_LIST_SHARED].entries.count
             ? "unsound"
             : "broken-promise";
}

static json_t *entry_json(wf_arena *arena, const wf_verification *result,
                          wf_list list, const wf_entry *entry) {
  wf_text litmus = {.arena = arena};
  wf_print_litmus(&litmus, entry->program);
  return json_pack(
      "{ss so so sI ss si si so so so}", "list", list_name(result, list),
      "cause", wf_json_text(entry->key), "targets",
      wf_json_strings(&entry->targets), "programs", (json_int_t)entry->programs,
      "target", entry->target.name, "thread", entry->thread, "statements",
      wf_count_statements(entry->program), "litmus",
      wf_json_text(wf_text_string(&litmus)), "listing",
      wf_json_text(entry->listing), "finding",
      entry->finding ? wf_finding_json(entry->finding) : json_null());
}

static json_t *tally_json(const wf_verify_tally *tally) {
  return json_pack("{sI sI sI sI sI}", "programs", (json_int_t)tally->programs,
                   "vacuous", (json_int_t)tally->vacuous, "inconclusive",
                   (json_int_t)tally->inconclusive, "unsupported",
                   (json_int_t)tally->unsupported, "random",
                   (json_int_t)tally->random);
}

static json_t *coverage_json(const wf_target_coverage *coverage) {
  json_t *stages = json_array(), *object = tally_json(&coverage->tally);
  for (int i = 0, start = 0; i < coverage->stages.count; i++) {
    const wf_stage *stage = &coverage->stages.items[i];
    json_array_append_new(stages,
                          json_pack("{ss si sb}", "name", stage->name, "size",
                                    stage->end - start, "complete",
                                    stage->end <= coverage->completed));
    start = stage->end;
  }
  json_object_update_new(
      object,
      json_pack("{ss so sb sb so}", "target", coverage->target.name, "skipped",
                wf_json_text(coverage->skipped), "corpus_complete",
                coverage->corpus_finished, "space_complete",
                wf_completed_stages(coverage) == coverage->stages.count,
                "stages", stages));
  return object;
}

static json_t *origin_json(const wf_origin *origin) {
  if (!origin->name)
    return json_null();
  return json_pack("{ss so so so}", "kind", origin->version ? "llc" : "design",
                   "name", wf_json_text(origin->name), "version",
                   wf_json_text(origin->version), "llc_args",
                   wf_json_text(origin->llc_args));
}

static void add_lists(wf_arena *arena, const wf_verification *result,
                      json_t *object) {
  json_t *findings = json_array(), *counts = json_object();
  json_t *tests = json_object();
  for (wf_list list = 0; list < WF_LIST_COUNT; list++) {
    const wf_entries *entries = &result->lists[list];
    const char *name = list_name(result, list);
    json_t *array = json_array();
    for (int i = 0; i < entries->entries.count; i++)
      json_array_append_new(
          array, entry_json(arena, result, list, &entries->entries.items[i]));
    if (wf_list_fails(&result->options, list))
      json_array_extend(findings, array);
    json_object_set_new(object, name, array);
    json_object_set_new(counts, name,
                        json_integer((json_int_t)entries->programs));
    json_object_set_new(tests, name, wf_json_strings(&entries->corpus_tests));
  }
  json_object_set_new(object, "findings", findings);
  json_object_set_new(object, "programs_in_list", counts);
  json_object_set_new(object, "corpus_tests_in_list", tests);
}

static json_t *comparison_json(wf_arena *arena, const wf_verification *result) {
  const wf_verify_tally *total = &result->total;
  wf_list list;
  const wf_entry *entry = wf_separating_entry(result, &list);
  return json_pack("{so s{sI sI sI sI sI}}", "separating",
                   entry ? entry_json(arena, result, list, entry) : json_null(),
                   "cost", "programs", (json_int_t)total->compared, "waits",
                   (json_int_t)total->waits[0], "baseline_waits",
                   (json_int_t)total->waits[1], "cache_actions",
                   (json_int_t)total->cache_actions[0],
                   "baseline_cache_actions",
                   (json_int_t)total->cache_actions[1]);
}

json_t *wf_verification_json(wf_arena *arena, const wf_verification *result) {
  const wf_verify_options *options = &result->options;
  json_t *promises = json_array(), *targets = json_array();
  for (unsigned promise = 1; promise <= result->promises; promise <<= 1)
    if (result->promises & promise)
      json_array_append_new(promises, json_string(wf_promise_name(promise)));
  for (int i = 0; i < options->targets.count; i++)
    json_array_append_new(targets, coverage_json(&result->coverage[i]));
  bool patch = options->mode == WF_VERIFY_PATCH;
  json_t *object = json_pack(
      "{si ss so so so so so si sI sf}", "format", FORMAT, "verdict",
      wf_verification_word(result), "doubt",
      wf_json_text(
          wf_verification_fails(result) ? NULL : wf_verification_doubt(result)),
      "own_bug", wf_json_text(result->own_bug), "subject",
      origin_json(&result->subject), patch ? "design" : "baseline",
      origin_json(&result->other), "promises", promises, "bound",
      options->bound, "seed", (json_int_t)options->seed, "seconds",
      result->seconds);
  json_object_update_new(object, tally_json(&result->total));
  add_lists(arena, result, object);
  if (options->mode == WF_VERIFY_AGAINST_BASELINE)
    json_object_update_new(object, comparison_json(arena, result));
  json_object_set_new(object, "targets", targets);
  return object;
}

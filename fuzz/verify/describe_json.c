// The members of a verification's JSON.
#include "verify/describe_json.h"

#include "reports/record_json.h"
#include "verify/describe_proof.h"
#include "verify/promises.h"

#include <assert.h>

enum { FORMAT = 1 };

// NULL for a list whose programs are all in another.
static const char *list_name(const wf_verification *result, wf_list list) {
  static const char *const names[] = {
      [WF_LIST_UNSOUND] = "newly_unsound",
      [WF_LIST_FIXED] = "fixed",
      [WF_LIST_SHARED] = "shared",
      [WF_LIST_UNPAIRED] = "unpaired",
      [WF_LIST_NEW_CRASHES] = "new_crashes",
      [WF_LIST_BROKEN_PROMISES] = "broken_promises",
      [WF_LIST_MISMATCHES] = "mismatches",
      [WF_LIST_WAITS_MORE] = "waits_more",
      [WF_LIST_WAITS_LESS] = "waits_less",
      [WF_LIST_OTHER_CODE] = "other_code",
      [WF_LIST_NEWLY_INCONCLUSIVE] = "newly_inconclusive",
      [WF_LIST_INCONCLUSIVE] = "inconclusive_reasons",
      [WF_LIST_CRASHES] = NULL,
      [WF_LIST_MIR_ONLY] = NULL,
      [WF_LIST_UNCONFIRMED] = NULL,
  };
  static_assert(WF_COUNT(names) == WF_LIST_COUNT, "a row for each list");
  return list == WF_LIST_UNSOUND && result->options.mode == WF_VERIFY_ALONE
             ? "unsound"
             : names[list];
}

static json_t *entry_json(wf_arena *arena, const wf_verification *result,
                          wf_list list, const wf_entry *entry) {
  const wf_example *example = &entry->example;
  return json_pack(
      "{ss so so sI ss si si so so so}", "list", list_name(result, list),
      "cause", wf_json_text(example->key), "targets",
      wf_json_strings(&entry->targets), "programs", (json_int_t)entry->programs,
      "target", example->target.name, "thread", example->thread, "statements",
      wf_case_size(example->subject), "litmus",
      wf_json_text(wf_case_text(arena, example->subject)), "listing",
      wf_json_text(example->listing), "finding",
      entry->saved ? wf_finding_json(entry->saved->finding) : json_null());
}

static json_t *tally_json(const wf_tally *tally, uint64_t random) {
  assert(random <= tally->programs);
  return json_pack("{sI sI sI sI sI}", "programs", (json_int_t)tally->programs,
                   "vacuous", (json_int_t)tally->vacuous, "inconclusive",
                   (json_int_t)tally->inconclusive, "unsupported",
                   (json_int_t)tally->unsupported, "random",
                   (json_int_t)random);
}

static json_t *coverage_json(const wf_target_coverage *coverage) {
  const wf_target_progress *progress = &coverage->progress;
  json_t *stages = json_array(),
         *object = tally_json(&coverage->tally, progress->random);
  for (int i = 0, start = 0; i < progress->stages.count; i++) {
    const wf_stage *stage = &progress->stages.items[i];
    json_array_append_new(stages,
                          json_pack("{ss si sb}", "name", stage->name, "size",
                                    stage->end - start, "complete",
                                    stage->end <= progress->completed));
    start = stage->end;
  }
  json_object_update_new(
      object,
      json_pack("{ss so sb sb so}", "target", coverage->target.name, "skipped",
                wf_json_text(coverage->skipped), "corpus_complete",
                progress->corpus_finished, "space_complete",
                wf_completed_stages(progress) == progress->stages.count,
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
    const wf_list_total *total = &result->results.lists[list];
    const char *name = list_name(result, list);
    if (!name)
      continue;
    json_t *array = json_array();
    for (int i = 0; i < entries->count; i++)
      json_array_append_new(
          array, entry_json(arena, result, list, &entries->items[i]));
    if (wf_fails_verification(result, list))
      json_array_extend(findings, array);
    json_object_set_new(object, name, array);
    json_object_set_new(counts, name, json_integer((json_int_t)total->cases));
    json_object_set_new(tests, name, wf_json_strings(&total->names));
  }
  json_object_set_new(object, "findings", findings);
  json_object_set_new(object, "programs_in_list", counts);
  json_object_set_new(object, "corpus_tests_in_list", tests);
}

static json_t *comparison_json(wf_arena *arena, const wf_verification *result) {
  const wf_cost_total *total = &result->results.cost;
  wf_list list;
  const wf_entry *entry = wf_separating_entry(result, &list);
  return json_pack("{so s{sI sI sI sI sI}}", "separating",
                   entry ? entry_json(arena, result, list, entry) : json_null(),
                   "cost", "programs", (json_int_t)total->cases, "waits",
                   (json_int_t)total->waits[WF_SUBJECT], "baseline_waits",
                   (json_int_t)total->waits[WF_BASELINE], "cache_actions",
                   (json_int_t)total->cache_actions[WF_SUBJECT],
                   "baseline_cache_actions",
                   (json_int_t)total->cache_actions[WF_BASELINE]);
}

json_t *wf_verification_json(wf_arena *arena, const wf_verification *result) {
  const wf_verify_options *options = &result->options;
  json_t *promises = json_array(), *targets = json_array();
  for (unsigned promise = 1; promise <= result->promises; promise <<= 1)
    if (result->promises & promise)
      json_array_append_new(promises, json_string(wf_promise_name(promise)));
  uint64_t random = 0;
  for (int i = 0; i < result->coverage.count; i++) {
    json_array_append_new(targets, coverage_json(&result->coverage.items[i]));
    random += result->coverage.items[i].progress.random;
  }
  const wf_results *results = &result->results;
  bool patch = options->mode == WF_VERIFY_PATCH;
  json_t *object = json_pack(
      "{si ss so so so so so si sI sf}", "format", FORMAT, "verdict",
      wf_conclusion_name(wf_conclusion_of(result)), "doubt",
      wf_json_text(result->doubt), "own_bug",
      wf_json_text(wf_own_bug_text(arena, result)), "subject",
      origin_json(&results->origins[WF_SUBJECT]), patch ? "design" : "baseline",
      origin_json(wf_other_origin(result)), "promises", promises, "bound",
      options->bound, "seed", (json_int_t)options->seed, "seconds",
      results->seconds);
  json_object_update_new(object, tally_json(&results->tally, random));
  add_lists(arena, result, object);
  if (options->mode == WF_VERIFY_AGAINST_BASELINE)
    json_object_update_new(object, comparison_json(arena, result));
  json_object_set_new(object, "idle_rules",
                      wf_json_strings(&result->idle_rules));
  json_object_set_new(object, "targets", targets);
  if (options->prove)
    wf_add_proof_json(arena, result, object);
  return object;
}

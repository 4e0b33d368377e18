// Merging the targets' causes and groups into entries, and weighing the whole.
#include "verify/verification.h"

#include "reports/prose.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool wf_fails_verification(const wf_verification *result, wf_list list) {
  return wf_list_fails(wf_pool_options(result->pool), list);
}

const wf_origin *wf_other_origin(const wf_verification *result) {
  return &result->results
              .origins[result->options.mode == WF_VERIFY_PATCH ? WF_INTENT
                                                               : WF_BASELINE];
}

const char *wf_own_bug_text(wf_arena *arena, const wf_verification *result) {
  const wf_example *bug = &result->results.bug;
  return bug->subject.kind
             ? wf_format(arena, "%s, on %s:\n%s", bug->key, bug->target.name,
                         wf_case_text(arena, bug->subject))
             : NULL;
}

// ---- Entries

static void add_cause(wf_verification *result, const wf_cause_row *row) {
  assert(row->saved && row->saved->finding);
  const wf_finding *finding = row->saved->finding;
  *WF_PUSH(result->arena, &result->lists[row->list]) =
      (wf_entry){.example = {.subject = row->saved->subject,
                             .target = finding->target,
                             .thread = finding->fault->place.thread,
                             .key = finding->cause},
                 .programs = row->hits,
                 .targets = row->targets,
                 .saved = row->saved};
}

static void add_group(wf_verification *result, const wf_group *group) {
  wf_entries *entries = &result->lists[group->name.list];
  int i = 0;
  for (; i < entries->count; i++) {
    assert(entries->items[i].group); // no list has causes as well
    if (entries->items[i].group->name.kind == group->name.kind)
      break;
  }
  if (i == entries->count)
    *WF_PUSH(result->arena, entries) = (wf_entry){0};
  wf_entry *entry = &entries->items[i];
  if (!entry->group ||
      wf_compare_examples(&group->example, &entry->example) < 0) {
    entry->group = group;
    entry->example = group->example;
  }
  entry->programs += group->cases;
  *WF_PUSH(result->arena, &entry->targets) = group->example.target.name;
}

static int compare_entries(const void *first, const void *second) {
  const wf_entry *a = first, *b = second;
  return wf_compare_examples(&a->example, &b->example);
}

static void sort_entries(const wf_verification *result, wf_entries *entries) {
  if (entries->count)
    qsort(entries->items, (size_t)entries->count, sizeof *entries->items,
          compare_entries);
  for (int i = 0; i < entries->count; i++) {
    wf_strings met = entries->items[i].targets, sorted = {0};
    for (int t = 0; t < result->coverage.count; t++)
      if (wf_has_word(&met, result->coverage.items[t].target.name))
        *WF_PUSH(result->arena, &sorted) =
            result->coverage.items[t].target.name;
    assert(sorted.count == met.count);
    entries->items[i].targets = sorted;
  }
}

static void gather_entries(wf_verification *result) {
  const wf_results *results = &result->results;
  wf_cause_rows rows = wf_list_causes(result->arena, &results->causes);
  for (int i = 0; i < rows.count; i++)
    add_cause(result, &rows.items[i]);
  for (int i = 0; i < results->groups.groups.count; i++)
    add_group(result, &results->groups.groups.items[i]);
  for (wf_list list = 0; list < WF_LIST_COUNT; list++) {
    sort_entries(result, &result->lists[list]);
    result->fails |=
        result->lists[list].count && wf_fails_verification(result, list);
  }
}

// The pool keeps the order of the targets, both those that it has and those
// that it leaves out, and passes over one that is named again.
static void gather_coverage(wf_verification *result,
                            const wf_verify_stream *stream) {
  const wf_results *results = &result->results;
  const wf_verify_options *options = &result->options;
  int kept = 0, skipped = 0;
  for (int i = 0; i < options->targets.count; i++) {
    wf_target_coverage coverage = {.target = options->targets.items[i]};
    const char *name = coverage.target.name;
    if (kept < results->targets.count &&
        strcmp(name, results->targets.items[kept].target.name) == 0) {
      coverage.tally = results->targets.items[kept].tally;
      coverage.progress = wf_stream_progress(stream, kept++);
    } else if (skipped < results->skipped.count &&
               strcmp(name, results->skipped.items[skipped].target.name) == 0) {
      coverage.skipped = results->skipped.items[skipped++].reason;
      coverage.progress.corpus_finished = true; // it can run none of it
      coverage.progress.stages = wf_space_stages(
          wf_new_space_for(result->arena, &options->targets.items[i],
                           options->bound, options->llvm_major));
    } else {
      continue;
    }
    *WF_PUSH(result->arena, &result->coverage) = coverage;
  }
  assert(kept == results->targets.count && skipped == results->skipped.count);
}

// ---- The verdict

// A share that is too small to count against a whole run may still be all that
// a change touches.
static const char *newly_inconclusive(const wf_verification *result) {
  const wf_entries *entries = &result->lists[WF_LIST_NEWLY_INCONCLUSIVE];
  uint64_t count = result->results.lists[WF_LIST_NEWLY_INCONCLUSIVE].cases;
  assert(!count == !entries->count);
  if (!count)
    return NULL;
  bool baseline = result->options.mode == WF_VERIFY_AGAINST_BASELINE;
  return wf_format(result->arena,
                   "%s that %s a verdict under %s could not be judged: %s",
                   wf_counted(result->arena, (long long)count, "program"),
                   count == 1 ? "has" : "have",
                   result->options.subject.llc ? "the baseline"
                   : baseline ? "the baseline or the design sound"
                              : "the design sound",
                   entries->items->example.key);
}

// A proof has none.
static const char *find_gap(const wf_verification *result) {
  for (int i = 0; i < result->coverage.count; i++) {
    const wf_target_coverage *each = &result->coverage.items[i];
    if (each->skipped)
      return wf_format(result->arena, "%s was left out", each->target.name);
    if (wf_completed_stages(&each->progress) < each->progress.stages.count)
      return "the proof was cut short";
  }
  const wf_list_total *open = &result->results.lists[WF_LIST_INCONCLUSIVE];
  return open->cases ? "some programs of the proof's class cannot be judged"
                     : NULL;
}

static const char *find_doubt(const wf_verification *result) {
  const wf_results *results = &result->results;
  const char *doubt =
      results->failure ? results->failure : newly_inconclusive(result);
  if (doubt)
    return doubt;
  if (results->hang_pending)
    return "llc hung, and the time ran out before the program was found";
  for (int i = 0; i < result->coverage.count; i++) {
    if (!result->coverage.items[i].progress.corpus_finished)
      return "the run ended before the corpus was finished";
  }
  doubt = wf_results_doubt(result->arena, results);
  if (doubt)
    return doubt;
  if (result->options.mode == WF_VERIFY_AGAINST_BASELINE &&
      !results->cost.cases)
    return "no program was lowered by both";
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    if (wf_fails_verification(result, list) && results->lists[list].cases &&
        !result->lists[list].count)
      return "a program seemed unsound, but Z3 did not finish confirming it";
  if (!result->options.subject.llc && results->lists[WF_LIST_UNPAIRED].cases)
    return "a program is unsound, and has no verdict under the baseline";
  if (result->idle_rules.count && !result->fired_rules.count)
    return wf_format(result->arena,
                     "no rule that the design adds ever fired (%s)",
                     wf_joined(result->arena, &result->idle_rules, ", "));
  return result->options.prove ? find_gap(result) : NULL;
}

void wf_conclude_verification(wf_verification *result,
                              const wf_verify_stream *stream) {
  assert(!wf_poll_pool(result->pool, 0));
  result->results = wf_read_results(result->pool, result->arena);
  gather_coverage(result, stream);
  gather_entries(result);
  result->fired_rules = wf_added_rules(result->arena, stream, true);
  result->idle_rules = wf_added_rules(result->arena, stream, false);
  result->doubt = result->fails ? NULL : find_doubt(result);
}

wf_conclusion wf_conclusion_of(const wf_verification *result) {
  const wf_entries *lists = result->lists;
  bool patch = result->options.mode == WF_VERIFY_PATCH;
  assert(!result->fails || !result->doubt);
  if (result->doubt)
    return WF_CONCLUDED_INCONCLUSIVE;
  if (!result->fails && result->options.prove &&
      !result->results.lists[WF_LIST_SHARED].cases &&
      !lists[WF_LIST_BROKEN_PROMISES].count)
    return WF_CONCLUDED_PROVED;
  if (!result->fails)
    return patch ? WF_CONCLUDED_MATCH
           : result->options.other.llc || result->options.regressions
               ? WF_CONCLUDED_NO_REGRESSION
               : WF_CONCLUDED_SOUND;
  if (patch)
    return WF_CONCLUDED_MISMATCH;
  if (lists[WF_LIST_UNSOUND].count ||
      (lists[WF_LIST_SHARED].count &&
       wf_fails_verification(result, WF_LIST_SHARED)))
    return WF_CONCLUDED_UNSOUND;
  return lists[WF_LIST_NEW_CRASHES].count ? WF_CONCLUDED_CRASH
                                          : WF_CONCLUDED_BROKEN_PROMISE;
}

const char *wf_conclusion_name(wf_conclusion conclusion) {
  static const char *const names[] = {
      [WF_CONCLUDED_SOUND] = "sound",
      [WF_CONCLUDED_PROVED] = "proved",
      [WF_CONCLUDED_NO_REGRESSION] = "no-regression",
      [WF_CONCLUDED_MATCH] = "match",
      [WF_CONCLUDED_INCONCLUSIVE] = "inconclusive",
      [WF_CONCLUDED_UNSOUND] = "unsound",
      [WF_CONCLUDED_CRASH] = "crash",
      [WF_CONCLUDED_BROKEN_PROMISE] = "broken-promise",
      [WF_CONCLUDED_MISMATCH] = "mismatch"};
  static_assert(WF_COUNT(names) == WF_CONCLUSION_COUNT, "a name for each");
  return names[conclusion];
}

static const wf_entry *smallest_of(const wf_verification *result, wf_list first,
                                   wf_list last, wf_list *list) {
  const wf_entry *best = NULL;
  for (wf_list each = first; each <= last; each++) {
    const wf_entry *entry = result->lists[each].items;
    if (result->lists[each].count &&
        (!best || wf_case_size(entry->example.subject) <
                      wf_case_size(best->example.subject))) {
      best = entry;
      *list = each;
    }
  }
  return best;
}

const wf_entry *wf_separating_entry(const wf_verification *result,
                                    wf_list *list) {
  static const wf_list ranges[][2] = {
      {WF_LIST_UNSOUND, WF_LIST_FIXED},
      {WF_LIST_NEW_CRASHES, WF_LIST_NEW_CRASHES},
      {WF_LIST_WAITS_MORE, WF_LIST_OTHER_CODE}};
  const wf_entry *entry = NULL;
  for (int i = 0; i < WF_COUNT(ranges) && !entry; i++)
    entry = smallest_of(result, ranges[i][0], ranges[i][1], list);
  return entry;
}

// A verification in words.
#include "verify/describe.h"

#include "reports/finding_document.h"
#include "reports/wording.h"
#include "verify/describe_proof.h"
#include "verify/promises.h"

#include <assert.h>
#include <inttypes.h>

typedef struct account {
  wf_document *document;
  wf_arena *arena;
  const wf_verification *result;
  const char *subject, *other;
} account;

// Of each list, how many entries are shown with their example, and how many at
// all. A comment on a pull request may not pass 64 KiB.
static const struct {
  const char *title, *noun;
  int examples, named;
} sections[] = {
    [WF_LIST_UNSOUND] = {"Newly unsound", "cause", 10, 40},
    [WF_LIST_FIXED] = {"Fixed", "cause", 1, 6},
    [WF_LIST_SHARED] = {"Unsound under both", "cause", 5, 40},
    [WF_LIST_UNPAIRED] = {.title = "Unsound, with no verdict on the baseline"},
    [WF_LIST_NEW_CRASHES] = {"New crashes and hangs", "kind", 3, 20},
    [WF_LIST_BROKEN_PROMISES] = {"Broken promises", "cause", 4, 20},
    [WF_LIST_MISMATCHES] = {"Differences from the design", "kind", 5, 20},
    [WF_LIST_WAITS_MORE] = {"Waits more", "kind", 2, 8},
    [WF_LIST_WAITS_LESS] = {"Waits less", "kind", 2, 8},
    [WF_LIST_OTHER_CODE] = {"Other code", "kind", 1, 1},
    [WF_LIST_NEWLY_INCONCLUSIVE] = {"Newly inconclusive", "reason", 3, 20},
    [WF_LIST_INCONCLUSIVE] = {"Inconclusive", "reason", 1, 5},
    [WF_LIST_CRASHES] = {0},
    [WF_LIST_MIR_ONLY] = {0},
    [WF_LIST_UNCONFIRMED] = {0},
};
static_assert(WF_COUNT(sections) == WF_LIST_COUNT, "a row for each list");

static const char *name_of(wf_arena *arena, const wf_origin *origin) {
  if (!origin->version)
    return wf_format(arena, "design %s", origin->name ? origin->name : "");
  return wf_format(arena, "%s%s%s (%s)", origin->name,
                   origin->llc_args ? " " : "",
                   origin->llc_args ? origin->llc_args : "", origin->version);
}

static account account_of(wf_document *document,
                          const wf_verification *result) {
  wf_arena *arena = document->arena;
  return (account){document, arena, result,
                   name_of(arena, &result->results.origins[WF_SUBJECT]),
                   name_of(arena, wf_other_origin(result))};
}

static const char *counted(const account *at, uint64_t count,
                           const char *noun) {
  return wf_counted(at->arena, (long long)count, noun);
}

// For a run in which nothing is newly unsound.
static const char *change_headline(const account *at) {
  const wf_results *results = &at->result->results;
  int fixed = at->result->lists[WF_LIST_FIXED].count;
  bool both =
      !at->result->options.subject.llc && results->lists[WF_LIST_SHARED].cases;
  return wf_format(
      at->arena, "Nothing newly unsound%s: %s against %s, over %s%s",
      fixed && both ? wf_format(at->arena, ", and %s fixed",
                                counted(at, (uint64_t)fixed, "cause"))
                    : "",
      at->subject, at->other, counted(at, results->tally.programs, "program"),
      both ? "; both have other faults" : "");
}

static bool is_bound_complete(const wf_verification *result) {
  bool complete = true;
  for (int i = 0; i < result->coverage.count; i++) {
    const wf_target_progress *progress = &result->coverage.items[i].progress;
    complete &= wf_completed_stages(progress) == progress->stages.count;
  }
  return complete;
}

static const char *headline(const account *at) {
  const wf_results *results = &at->result->results;
  const char *programs = counted(at, results->tally.programs, "program");
  wf_arena *arena = at->arena;
  switch (wf_conclusion_of(at->result)) {
  case WF_CONCLUDED_SOUND:
    return wf_format(
        arena, "Sound: %s, over a sample of %s; its bound is %s", at->subject,
        programs, is_bound_complete(at->result) ? "complete" : "not complete");
  case WF_CONCLUDED_PROVED:
    return wf_format(arena,
                     "Proved: %s, for a class of programs of up to three waves",
                     at->subject);
  case WF_CONCLUDED_NO_REGRESSION:
    return change_headline(at);
  case WF_CONCLUDED_MATCH:
    return wf_format(arena, "Match: %s lowers %s as %s says", at->subject,
                     programs, at->other);
  case WF_CONCLUDED_INCONCLUSIVE:
    return wf_format(arena, "Inconclusive: %s", at->result->doubt);
  case WF_CONCLUDED_UNSOUND:
    if (!at->result->lists[WF_LIST_UNSOUND].count)
      return change_headline(at);
    return at->result->options.other.llc
               ? wf_format(arena, "Newly unsound: %s against %s", at->subject,
                           at->other)
               : wf_format(arena, "Unsound: %s", at->subject);
  case WF_CONCLUDED_CRASH:
    return wf_format(
        arena, "Crash: %s crashes or hangs on %s that %s compiles", at->subject,
        counted(at, results->lists[WF_LIST_NEW_CRASHES].cases, "program"),
        at->other);
  case WF_CONCLUDED_BROKEN_PROMISE:
    return wf_format(arena, "Broken promise: %s", at->subject);
  case WF_CONCLUDED_MISMATCH:
    return wf_format(arena, "Mismatch: %s does not do what %s says",
                     at->subject, at->other);
  case WF_CONCLUSION_COUNT:
    break;
  }
  assert(false); // no such conclusion
  return "";
}

void wf_add_verdict_title(wf_document *document,
                          const wf_verification *result) {
  account at = account_of(document, result);
  wf_set_style(wf_add_block(document, WF_BLOCK_TITLE, "%s", headline(&at)),
               result->fails   ? WF_STYLE_RED
               : result->doubt ? WF_STYLE_YELLOW
                               : WF_STYLE_GREEN);
}

// ---- Lists

static wf_document *add_entry(const account *at, const wf_entry *entry) {
  int count = entry->targets.count;
  const char *targets = count > 3 && count == at->result->coverage.count
                            ? "every target"
                            : wf_joined(at->arena, &entry->targets, ", ");
  const char *key = entry->example.key;
  if (entry->saved)
    return wf_add_block(at->document, WF_BLOCK_ITEM, "%s (%s%s)", key, targets,
                        entry->saved->minimal ? "" : "; " WF_NOT_MINIMAL_NOTE);
  return wf_add_block(at->document, WF_BLOCK_ITEM, "%s (%s; %s)", key,
                      counted(at, entry->programs, "program"), targets);
}

static const char *legend(const account *at, wf_list list,
                          const wf_example *example) {
  if (list >= WF_LIST_WAITS_MORE)
    return wf_format(at->arena, "; '-' is %s, and '+' is %s", at->other,
                     at->subject);
  return wf_starts_with(example->key,
                        wf_promise_name(WF_PROMISE_SOFT_WAIT_PURITY))
             ? "; '-' is with a hard wait, and '+' with the soft one"
             : "";
}

static void add_example(const account *at, wf_document *item, wf_list list,
                        const wf_entry *entry) {
  const wf_example *example = &entry->example;
  if (entry->saved) {
    wf_record record = wf_record_finding(at->arena, entry->saved->finding);
    wf_add_finding(item, &record,
                   (wf_finding_view){.nested = true,
                                     .brief = true,
                                     .tight = list == WF_LIST_FIXED});
    return;
  }
  wf_add_code(item, "", wf_case_text(at->arena, example->subject));
  if (example->listing) {
    wf_add_paragraph(item, "P%d on %s%s:", example->thread,
                     example->target.name, legend(at, list, example));
    wf_add_code(item, "diff", example->listing);
  }
}

// Those from `first` on, in one line.
static const char *name_entries(const account *at, const wf_entries *entries,
                                int first) {
  enum { MOST_NAMES = 40 };
  wf_strings keys = {0};
  for (int i = first; i < entries->count && i <= first + MOST_NAMES; i++)
    *WF_PUSH(at->arena, &keys) =
        i == first + MOST_NAMES ? "others" : entries->items[i].example.key;
  return wf_joined(at->arena, &keys, "; ");
}

// Beside a change of verdict, one of cost needs no example.
static int count_examples(const account *at, wf_list list) {
  const wf_entries *lists = at->result->lists;
  bool of_cost = list == WF_LIST_WAITS_MORE || list == WF_LIST_WAITS_LESS;
  return of_cost && (lists[WF_LIST_UNSOUND].count || lists[WF_LIST_FIXED].count)
             ? 0
             : sections[list].examples;
}

static void add_list(const account *at, wf_list list, bool even_if_empty) {
  const wf_entries *entries = &at->result->lists[list];
  const wf_list_total *total = &at->result->results.lists[list];
  assert(sections[list].noun && (total->cases || !entries->count));
  bool fails = wf_fails_verification(at->result, list);
  if (!total->cases && !even_if_empty)
    return;
  const char *title =
      list == WF_LIST_UNSOUND && at->result->options.mode == WF_VERIFY_ALONE
          ? "Unsound"
          : sections[list].title;
  wf_document *heading =
      wf_add_block(at->document, WF_BLOCK_HEADING, "%s: ", title);
  if (total->cases)
    wf_add_words(heading, WF_STYLE_PLAIN, "%s, in %s",
                 counted(at, (uint64_t)entries->count, sections[list].noun),
                 counted(at, total->cases, "program"));
  else
    wf_add_words(heading, WF_STYLE_PLAIN, "none");
  if (fails && entries->count)
    wf_set_style(heading, WF_STYLE_RED);
  if ((list <= WF_LIST_NEW_CRASHES || list == WF_LIST_NEWLY_INCONCLUSIVE) &&
      total->names.count)
    wf_add_paragraph(at->document, "From the corpus: %s.",
                     wf_joined(at->arena, &total->names, ", "));
  int named = count_examples(at, list) ? sections[list].named : 0;
  named = entries->count < named ? entries->count : named;
  for (int i = 0; i < named; i++) {
    wf_document *item = add_entry(at, &entries->items[i]);
    item->open = !i && (fails || list == WF_LIST_NEWLY_INCONCLUSIVE);
    if (i < count_examples(at, list))
      add_example(at, item, list, &entries->items[i]);
  }
  if (entries->count > count_examples(at, list))
    wf_add_paragraph(at->document,
                     "%s%s%s--json gives an example of each of the %d.",
                     named && named < entries->count ? "Also: " : "",
                     name_entries(at, entries, named),
                     named < entries->count ? ". " : "", entries->count);
}

// One line for the faults that are not the change's.
static void name_faults(const account *at, wf_list list) {
  const wf_entries *entries = &at->result->lists[list];
  uint64_t cases = at->result->results.lists[list].cases;
  if (cases)
    wf_add_paragraph(at->document, "%s: %s (%s).%s", sections[list].title,
                     counted(at, cases, "program"),
                     name_entries(at, entries, 0),
                     wf_fails_verification(at->result, list)
                         ? " These fail the run, unless it has --regressions."
                         : "");
}

static void add_lists(const account *at) {
  const wf_verify_options *options = &at->result->options;
  const wf_list_total *totals = at->result->results.lists;
  bool compares = options->mode == WF_VERIFY_AGAINST_BASELINE;
  add_list(at, WF_LIST_UNSOUND, compares);

  add_list(at, WF_LIST_NEW_CRASHES, false);
  add_list(at, WF_LIST_BROKEN_PROMISES, false);
  add_list(at, WF_LIST_MISMATCHES, false);
  add_list(at, WF_LIST_NEWLY_INCONCLUSIVE, false);
  add_list(at, WF_LIST_FIXED, compares);
  add_list(at, WF_LIST_WAITS_MORE, compares);
  add_list(at, WF_LIST_WAITS_LESS, compares);
  wf_list separating;
  if (wf_separating_entry(at->result, &separating) &&
      separating == WF_LIST_OTHER_CODE)
    add_list(at, WF_LIST_OTHER_CODE, false);
  uint64_t shown = totals[WF_LIST_NEW_CRASHES].cases +
                   totals[WF_LIST_NEWLY_INCONCLUSIVE].cases;
  assert(shown <= totals[WF_LIST_INCONCLUSIVE].cases);
  if (shown < totals[WF_LIST_INCONCLUSIVE].cases)
    add_list(at, WF_LIST_INCONCLUSIVE, false);
}

// ---- The paragraphs before them

static void add_separation(const account *at) {
  const wf_cost_total *cost = &at->result->results.cost;
  assert(cost->cases);
  wf_list list;
  const wf_entry *entry = wf_separating_entry(at->result, &list);
  if (!entry) {
    wf_add_paragraph(
        at->document,
        "Separating program: none up to this bound. %s and %s give "
        "the same code for %s.",
        at->subject, at->other, counted(at, cost->cases, "program"));
    return;
  }
  const char *size =
      counted(at, (uint64_t)wf_case_size(entry->example.subject), "statement");
  if (list == WF_LIST_OTHER_CODE)
    wf_add_paragraph(at->document,
                     "Separating program: none up to this bound in verdict, "
                     "waits or cache actions. The smallest whose code differs "
                     "has %s, and is under '%s'.",
                     size, sections[list].title);
  else
    wf_add_paragraph(at->document,
                     "Separating program: %sthe smallest has %s, and is the "
                     "first under '%s'.",
                     list >= WF_LIST_WAITS_MORE ? "none in verdict; in code, "
                                                : "",
                     size, sections[list].title);
  double programs = (double)cost->cases;
  wf_add_paragraph(at->document,
                   "Cost per program: %.3f waits and %.3f cache actions, "
                   "against %.3f and %.3f.",
                   (double)cost->waits[WF_SUBJECT] / programs,
                   (double)cost->cache_actions[WF_SUBJECT] / programs,
                   (double)cost->waits[WF_BASELINE] / programs,
                   (double)cost->cache_actions[WF_BASELINE] / programs);
}

static void add_promises(const account *at) {
  const wf_entries *broken = &at->result->lists[WF_LIST_BROKEN_PROMISES];
  wf_strings words = {0};
  for (unsigned promise = 1; promise <= at->result->promises; promise <<= 1) {
    const char *name = wf_promise_name(promise);
    bool kept = true;
    for (int i = 0; i < broken->count; i++)
      kept &= !wf_starts_with(broken->items[i].example.key, name);
    if (at->result->promises & promise)
      *WF_PUSH(at->arena, &words) =
          wf_format(at->arena, "%s is %s", name, kept ? "kept" : "broken");
  }
  if (words.count && at->result->results.tally.programs)
    wf_add_paragraph(at->document, "Promises: %s.",
                     wf_joined(at->arena, &words, "; "));
}

// ---- What was covered

static const char *progress_words(const account *at,
                                  const wf_target_coverage *coverage) {
  const wf_target_progress *progress = &coverage->progress;
  int stages = wf_completed_stages(progress);
  if (coverage->skipped)
    return wf_format(at->arena, "skipped: %s", coverage->skipped);
  if (!progress->corpus_finished)
    return "part of the corpus";
  if (stages < progress->stages.count)
    return wf_format(at->arena, "%d of %d stages", stages,
                     progress->stages.count);
  if (at->result->options.prove)
    return "the whole class";
  return wf_format(at->arena, "all %d stages, %" PRIu64 " random", stages,
                   progress->random);
}

static void add_bound(const account *at) {
  const wf_verification *result = at->result;
  const wf_target_progress *least = NULL;
  for (int i = 0; i < result->coverage.count; i++) {
    const wf_target_coverage *each = &result->coverage.items[i];
    if (each->skipped)
      continue;
    if (!each->progress.corpus_finished)
      return;
    if (!least ||
        wf_completed_stages(&each->progress) < wf_completed_stages(least))
      least = &each->progress;
  }
  if (!least || result->options.prove)
    return;
  int stages = wf_completed_stages(least), bound = result->options.bound;
  if (stages == least->stages.count) {
    wf_add_paragraph(
        at->document,
        "The bound is complete: the corpus, every single-wave pair%s, each "
        "also across a branch and around a loop.",
        bound < 2 ? ""
                  : wf_format(at->arena,
                              ", and every cycle of up to %d threads and %d "
                              "accesses with one end varied",
                              bound, 2 * bound));
    return;
  }
  wf_strings names = {0};
  *WF_PUSH(at->arena, &names) = "the corpus";
  for (int i = 0; i < stages; i++)
    *WF_PUSH(at->arena, &names) = least->stages.items[i].name;
  wf_add_paragraph(at->document,
                   "The run ended before the bound of %s was complete. "
                   "Completed on every target: %s. Next would be: %s.",
                   counted(at, (uint64_t)bound, "thread"),
                   wf_joined(at->arena, &names, "; "),
                   least->stages.items[stages].name);
}

static void add_coverage_row(wf_document *table, const char *name,
                             const wf_tally *tally, const char *progress) {
  wf_document *row = wf_add_row(table);
  wf_add_cell(row, "%s", name);
  wf_add_number(row, tally->programs);
  wf_add_number(row, tally->vacuous);
  wf_add_number(row, tally->inconclusive);
  wf_add_cell(row, "%s", progress);
}

// Whether one row will do, in a comparison of two designs on many targets.
static bool has_even_coverage(const account *at) {
  const wf_verification *result = at->result;
  bool even = result->coverage.count > 3 &&
              result->options.mode == WF_VERIFY_AGAINST_BASELINE &&
              !result->options.subject.llc && !result->doubt;
  for (int i = 0; i < result->coverage.count; i++)
    even &= result->coverage.items[i].progress.corpus_finished &&
            !result->coverage.items[i].skipped;
  return even;
}

static void add_coverage(const account *at) {
  const wf_verification *result = at->result;
  wf_add_block(at->document, WF_BLOCK_HEADING, "Covered: %s in %.1f s",
               counted(at, result->results.tally.programs, "program"),
               result->results.seconds);
  wf_document *table = wf_add_table(
      at->document, (const char *[]){"target", "programs", "vacuous",
                                     "inconclusive", "completed", NULL});
  if (has_even_coverage(at))
    add_coverage_row(table,
                     wf_format(at->arena, "all %d", result->coverage.count),
                     &result->results.tally, "as below");
  else
    for (int i = 0; i < result->coverage.count; i++) {
      const wf_target_coverage *each = &result->coverage.items[i];
      add_coverage_row(table, each->target.name, &each->tally,
                       progress_words(at, each));
    }
  add_bound(at);
}

wf_document *wf_verification_document(wf_arena *arena,
                                      const wf_verification *result) {
  const account at = account_of(wf_new_document(arena), result);
  const wf_verify_options *options = &result->options;
  wf_add_verdict_title(at.document, result);
  const char *bug = wf_own_bug_text(arena, result);
  if (bug) {
    wf_add_paragraph(at.document,
                     "This is a bug in wavefence. Please report it:");
    wf_add_code(at.document, "", bug);
  }
  if (wf_conclusion_of(result) == WF_CONCLUDED_PROVED)
    wf_add_proof(at.document, result);
  add_promises(&at);
  if (result->idle_rules.count && result->fired_rules.count && !result->fails)
    wf_add_paragraph(at.document,
                     "Added, but never fired, and so not judged: %s.",
                     wf_joined(arena, &result->idle_rules, ", "));
  if (options->mode == WF_VERIFY_AGAINST_BASELINE) {
    name_faults(&at, WF_LIST_SHARED);
    name_faults(&at, WF_LIST_UNPAIRED);
  }
  if (result->results.cost.cases)
    add_separation(&at);
  add_lists(&at);
  if (options->slack)
    wf_add_slack(at.document, result);
  add_coverage(&at);
  const char *assumptions =
      wf_spell_assumptions(arena, options->judge.assumptions);
  if (options->mode == WF_VERIFY_PATCH)
    wf_add_paragraph(at.document,
                     "This compares waits, cache actions and cache bits. "
                     "Whether the design is sound is for a run without --llc.");
  else
    wf_add_paragraph(at.document, "%s%s%s" WF_NO_GPU_NOTE,
                     *assumptions ? "Assuming " : "", assumptions,
                     *assumptions ? ". " : "");
  return at.document;
}

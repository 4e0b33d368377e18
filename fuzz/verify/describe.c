// A verification in words: the verdict, what was covered, and then each list.
#include "verify/describe.h"

#include "program/litmus.h"
#include "reports/prose.h"
#include "reports/wording.h"
#include "verify/page.h"
#include "verify/promises.h"

#include <string.h>

typedef struct account {
  wf_page page;
  wf_arena *arena;
  const wf_verification *result;
  const char *subject, *other;
} account;

// Of each list, how many entries are shown with their example, and how many at
// all. A comment on a pull request may not pass 64 KiB.
static const struct {
  const char *title, *noun;
  int examples, named;
} sections[WF_LIST_COUNT] = {
    [WF_LIST_UNSOUND] = {"Newly unsound", "cause", 10, 40},
    [WF_LIST_FIXED] = {"Fixed", "cause", 5, 40},
    [WF_LIST_SHARED] = {"Unsound under both", "cause", 5, 40},
    [WF_LIST_BROKEN_PROMISES] = {"Broken promises", "cause", 4, 20},
    [WF_LIST_MISMATCHES] = {"Differences from the design", "kind", 5, 20},
    [WF_LIST_WAITS_MORE] = {"Waits more", "kind", 2, 8},
    [WF_LIST_WAITS_LESS] = {"Waits less", "kind", 2, 8},
    [WF_LIST_INCONCLUSIVE] = {"Inconclusive", "reason", 1, 5},
};

static const char *name_of(wf_arena *arena, const wf_origin *origin) {
  if (!origin->version)
    return wf_format(arena, "design %s", origin->name ? origin->name : "");
  return wf_format(arena, "%s%s%s (%s)", origin->name,
                   origin->llc_args ? " " : "",
                   origin->llc_args ? origin->llc_args : "", origin->version);
}

static const char *counted(const account *at, uint64_t count,
                           const char *noun) {
  return wf_counted(at->arena, (long long)count, noun);
}

static const char *headline(const account *at) {
  const char *word = wf_verification_word(at->result);
  const char *programs = counted(at, at->result->total.programs, "program");
  wf_arena *arena = at->arena;
  if (!strcmp(word, "inconclusive"))
    return wf_format(arena, "Inconclusive: %s",
                     wf_verification_doubt(at->result));
  if (!strcmp(word, "sound"))
    return wf_format(arena, "Sound: %s, over %s", at->subject, programs);
  if (!strcmp(word, "no-regression"))
    return wf_format(arena, "Nothing newly unsound: %s against %s, over %s",
                     at->subject, at->other, programs);
  if (!strcmp(word, "match"))
    return wf_format(arena, "Match: %s lowers %s as %s says", at->subject,
                     programs, at->other);
  if (!strcmp(word, "mismatch"))
    return wf_format(arena, "Mismatch: %s does not do what %s says",
                     at->subject, at->other);
  if (!strcmp(word, "broken-promise"))
    return wf_format(arena, "Broken promise: %s", at->subject);
  if (at->result->options.other.llc)
    return wf_format(arena, "Newly unsound: %s against %s", at->subject,
                     at->other);
  return wf_format(arena, "Unsound: %s", at->subject);
}

static const char *target_words(const account *at, const wf_entry *entry) {
  int count = entry->targets.count;
  return count > 3 && count == at->result->options.targets.count
             ? "every target"
             : wf_joined(at->arena, &entry->targets, ", ");
}

static const char *entry_title(const account *at, const wf_entry *entry) {
  return wf_format(at->arena, "%s (%s%s%s)", entry->key,
                   entry->finding ? ""
                                  : counted(at, entry->programs, "program"),
                   entry->finding ? "" : "; ", target_words(at, entry));
}

static void print_finding(const account *at, const wf_finding *finding) {
  wf_record record = wf_record_finding(at->arena, finding);
  wf_page_paragraph(at->page, "%s: %s", wf_finding_title(at->arena, &record),
                    record.summary);
  wf_page_block(at->page, "", record.litmus);
  if (record.listing.count)
    wf_page_block(at->page, "diff",
                  wf_joined(at->arena, &record.listing, "\n"));
  wf_strings assumptions = wf_assumption_lines(at->arena, &record);
  wf_page_paragraph(
      at->page, "%s%s%s %s", wf_joined(at->arena, &record.repair, " "),
      record.repair.count ? " " : "", wf_recheck_sentence(at->arena, &record),
      wf_joined(at->arena, &assumptions, " "));
}

static const char *legend(const account *at, wf_list list,
                          const wf_entry *entry) {
  if (list >= WF_LIST_WAITS_MORE)
    return wf_format(at->arena, "; '-' is %s, and '+' is %s", at->other,
                     at->subject);
  return wf_starts_with(entry->key,
                        wf_promise_name(WF_PROMISE_SOFT_WAIT_PURITY))
             ? "; '-' is with a hard wait, and '+' with the soft one"
             : "";
}

static void print_example(const account *at, wf_list list,
                          const wf_entry *entry, bool unfolded) {
  wf_page_open_example(at->page, entry_title(at, entry), unfolded);
  if (entry->finding) {
    print_finding(at, entry->finding);
  } else {
    wf_text litmus = {.arena = at->arena};
    wf_print_litmus(&litmus, entry->program);
    wf_page_block(at->page, "", wf_text_string(&litmus));
  }
  if (entry->listing) {
    wf_page_paragraph(at->page, "P%d on %s%s:", entry->thread,
                      entry->target.name, legend(at, list, entry));
    wf_page_block(at->page, "diff", entry->listing);
  }
  wf_page_close_example(at->page);
}

static void print_list(const account *at, wf_list list, bool even_if_empty) {
  const wf_verify_options *options = &at->result->options;
  const wf_entries *entries = &at->result->lists[list];
  int count = entries->entries.count;
  bool fails = wf_list_fails(options, list);
  if (!entries->programs && !even_if_empty)
    return;
  const char *title =
      list == WF_LIST_UNSOUND && options->mode == WF_VERIFY_ALONE
          ? "Unsound"
          : sections[list].title;
  wf_page_heading(
      at->page, 2, fails && count ? WF_STYLE_RED : WF_STYLE_BOLD,
      entries->programs
          ? wf_format(at->arena, "%s: %s, in %s", title,
                      counted(at, (uint64_t)count, sections[list].noun),
                      counted(at, entries->programs, "program"))
          : wf_format(at->arena, "%s: none", title));
  if (list <= WF_LIST_SHARED && entries->corpus_tests.count)
    wf_page_paragraph(at->page, "From the corpus: %s.",
                      wf_joined(at->arena, &entries->corpus_tests, ", "));
  for (int i = 0; i < count && i < sections[list].named; i++) {
    if (i < sections[list].examples) {
      print_example(at, list, &entries->entries.items[i], fails && !i);
      continue;
    }
    if (i == sections[list].examples)
      wf_append(at->page.text, "\n");
    wf_page_item(at->page, entry_title(at, &entries->entries.items[i]));
  }
  if (count > sections[list].examples)
    wf_page_paragraph(at->page, "--json gives an example of each of the %d.",
                      count);
}

// One line for the faults that are not the patch's.
static void name_faults(const account *at, wf_list list, const char *words) {
  const wf_entries *entries = &at->result->lists[list];
  wf_strings keys = {0};
  for (int i = 0; i < entries->entries.count; i++)
    *WF_PUSH(at->arena, &keys) = entries->entries.items[i].key;
  if (entries->programs)
    wf_page_paragraph(at->page, "%s: %s (%s).", words,
                      counted(at, entries->programs, "program"),
                      wf_joined(at->arena, &keys, ", "));
}

static void print_separation(const account *at) {
  const wf_verify_tally *total = &at->result->total;
  wf_list list;
  const wf_entry *entry = wf_separating_entry(at->result, &list);
  if (!entry) {
    wf_page_paragraph(
        at->page,
        "Separating program: none up to this bound. %s and %s give "
        "the same code for %s.",
        at->subject, at->other, counted(at, total->compared, "program"));
    return;
  }
  const char *size =
      counted(at, (uint64_t)wf_count_statements(entry->program), "statement");
  if (list == WF_LIST_OTHER_CODE)
    wf_page_paragraph(at->page,
                      "Separating program: none up to this bound in verdict, "
                      "waits or cache actions. The smallest whose code differs "
                      "has %s, and is under 'Other code'.",
                      size);
  else
    wf_page_paragraph(at->page,
                      "Separating program: %sthe smallest has %s, and is the "
                      "first under '%s'.",
                      list > WF_LIST_FIXED ? "none in verdict; in code, " : "",
                      size, sections[list].title);
  double programs = total->compared ? (double)total->compared : 1;
  wf_page_paragraph(at->page,
                    "Cost per program: %.3f waits and %.3f cache actions, "
                    "against %.3f and %.3f.",
                    (double)total->waits[0] / programs,
                    (double)total->cache_actions[0] / programs,
                    (double)total->waits[1] / programs,
                    (double)total->cache_actions[1] / programs);
  if (list == WF_LIST_OTHER_CODE) {
    wf_page_heading(at->page, 2, WF_STYLE_BOLD, "Other code");
    print_example(at, list, entry, false);
  }
}

static void print_promises(const account *at) {
  const wf_entries *broken = &at->result->lists[WF_LIST_BROKEN_PROMISES];
  wf_strings words = {0};
  for (unsigned promise = 1; promise <= at->result->promises; promise <<= 1) {
    const char *name = wf_promise_name(promise);
    bool kept = true;
    for (int i = 0; i < broken->entries.count; i++)
      kept &= !wf_starts_with(broken->entries.items[i].key, name);
    if (at->result->promises & promise)
      *WF_PUSH(at->arena, &words) =
          wf_format(at->arena, "%s is %s", name, kept ? "kept" : "broken");
  }
  if (words.count && at->result->total.programs)
    wf_page_paragraph(at->page, "Promises: %s.",
                      wf_joined(at->arena, &words, "; "));
}

static const char *progress_words(const account *at,
                                  const wf_target_coverage *coverage) {
  int stages = wf_completed_stages(coverage);
  if (coverage->skipped)
    return wf_format(at->arena, "skipped: %s", coverage->skipped);
  if (!coverage->corpus_finished)
    return "part of the corpus";
  if (stages < coverage->stages.count)
    return wf_format(at->arena, "%d of %d stages", stages,
                     coverage->stages.count);
  return wf_format(at->arena, "all %d stages, %llu random", stages,
                   (unsigned long long)coverage->tally.random);
}

static void print_bound(const account *at) {
  const wf_verification *result = at->result;
  const wf_target_coverage *least = NULL;
  for (int i = 0; i < result->options.targets.count; i++) {
    const wf_target_coverage *each = &result->coverage[i];
    if (!each->skipped &&
        (!least || wf_completed_stages(each) < wf_completed_stages(least)))
      least = each;
  }
  if (!least || !least->corpus_finished)
    return;
  int stages = wf_completed_stages(least), bound = result->options.bound;
  if (stages == least->stages.count) {
    wf_page_paragraph(
        at->page,
        "The bound is complete: the corpus, every single-wave pair%s, each "
        "also "
        "across a branch and around a loop.",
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
  wf_page_paragraph(at->page,
                    "The run ended before the bound of %s was complete. "
                    "Completed on every target: %s. Next would be: %s.",
                    counted(at, (uint64_t)bound, "thread"),
                    wf_joined(at->arena, &names, "; "),
                    least->stages.items[stages].name);
}

static void print_coverage(const account *at) {
  static const char *const head[] = {"target", "programs", "vacuous",
                                     "inconclusive", "completed"};
  const wf_verification *result = at->result;
  wf_strings cells = {0};
  for (int i = 0; i < WF_COUNT(head); i++)
    *WF_PUSH(at->arena, &cells) = head[i];
  for (int i = 0; i < result->options.targets.count; i++) {
    const wf_target_coverage *each = &result->coverage[i];
    const uint64_t numbers[] = {each->tally.programs, each->tally.vacuous,
                                each->tally.inconclusive};
    *WF_PUSH(at->arena, &cells) = each->target.name;
    for (int column = 0; column < WF_COUNT(numbers); column++)
      *WF_PUSH(at->arena, &cells) =
          wf_format(at->arena, "%llu", (unsigned long long)numbers[column]);
    *WF_PUSH(at->arena, &cells) = progress_words(at, each);
  }
  wf_page_heading(at->page, 2, WF_STYLE_BOLD,
                  wf_format(at->arena, "Covered: %s in %.1f s",
                            counted(at, result->total.programs, "program"),
                            result->seconds));
  wf_page_table(at->page, &cells, WF_COUNT(head));
  print_bound(at);
}

static void print_lists(const account *at) {
  const wf_verify_options *options = &at->result->options;
  bool compares = options->mode == WF_VERIFY_AGAINST_BASELINE;
  print_list(at, WF_LIST_UNSOUND, compares);
  if (!options->subject.llc)
    print_list(at, WF_LIST_SHARED, false);
  print_list(at, WF_LIST_BROKEN_PROMISES, false);
  print_list(at, WF_LIST_MISMATCHES, false);
  print_list(at, WF_LIST_FIXED, compares);
  print_list(at, WF_LIST_WAITS_MORE, compares);
  print_list(at, WF_LIST_WAITS_LESS, compares);
  print_list(at, WF_LIST_INCONCLUSIVE, false);
}

void wf_describe_verification(wf_text *text, const wf_verification *result,
                              wf_description how) {
  const account at = {.page = {text, how.markdown, how.colour},
                      .arena = text->arena,
                      .result = result,
                      .subject = name_of(text->arena, &result->subject),
                      .other = name_of(text->arena, &result->other)};
  const wf_verify_options *options = &result->options;
  wf_style style = wf_verification_fails(result)   ? WF_STYLE_RED
                   : wf_verification_doubt(result) ? WF_STYLE_YELLOW
                                                   : WF_STYLE_GREEN;
  wf_page_heading(at.page, 1, style, headline(&at));
  if (result->own_bug) {
    wf_page_paragraph(at.page, "This is a bug in wavefence. Please report it:");
    wf_page_block(at.page, "", result->own_bug);
  }
  print_promises(&at);
  if (options->other.llc) {
    name_faults(&at, WF_LIST_SHARED, "Unsound under both");
    name_faults(&at, WF_LIST_UNPAIRED,
                "Unsound, with no verdict on the baseline");
  }
  if (options->mode == WF_VERIFY_AGAINST_BASELINE && result->total.compared)
    print_separation(&at);
  print_lists(&at);
  print_coverage(&at);
  const char *assumptions =
      wf_spell_assumptions(at.arena, options->judge.assumptions);
  if (options->mode == WF_VERIFY_PATCH)
    wf_page_paragraph(
        at.page, "This compares waits, cache actions and cache bits. "
                 "Whether the design is sound is for a run without --llc.");
  else
    wf_page_paragraph(at.page, "%s%s%s" WF_NO_GPU_NOTE,
                      *assumptions ? "Assuming " : "", assumptions,
                      *assumptions ? ". " : "");
  if (how.markdown)
    wf_page_block(at.page, "sh", how.command);
  else if (text->length > 2500) // The first line has scrolled away.
    wf_page_heading(at.page, 1, style, headline(&at));
}

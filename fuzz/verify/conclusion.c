// What a finished verification comes to.
#include "verify/verify.h"

enum { MOST_INCONCLUSIVE_PERCENT = 5 };

bool wf_list_fails(const wf_verify_options *options, wf_list list) {
  // A patch answers only for what it changes; a design, for all of itself.
  return list == WF_LIST_UNSOUND || list == WF_LIST_BROKEN_PROMISES ||
         list == WF_LIST_MISMATCHES ||
         (list == WF_LIST_SHARED && !options->subject.llc);
}

bool wf_verification_fails(const wf_verification *result) {
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    if (wf_list_fails(&result->options, list) &&
        result->lists[list].entries.count)
      return true;
  return false;
}

const char *wf_verification_doubt(const wf_verification *result) {
  const wf_verify_tally *total = &result->total;
  if (result->own_bug)
    return "wavefence disagreed with itself, and stopped";
  for (int i = 0; i < result->options.targets.count; i++)
    if (!result->coverage[i].corpus_finished && !result->coverage[i].skipped)
      return "the run ended before the corpus was finished";
  if (100 * total->inconclusive > MOST_INCONCLUSIVE_PERCENT * total->programs)
    return "over 5% of the programs were inconclusive";
  if (total->programs == total->vacuous + total->inconclusive)
    return "no program that forbids something was judged";
  if (result->options.mode == WF_VERIFY_AGAINST_BASELINE && !total->compared)
    return "no program was lowered by both";
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    if (wf_list_fails(&result->options, list) && result->lists[list].programs)
      return "a program seemed unsound, but Z3 did not finish confirming it";
  return NULL;
}

static const wf_entry *smallest_of(const wf_verification *result, wf_list first,
                                   wf_list last, wf_list *list) {
  const wf_entry *best = NULL;
  for (wf_list each = first; each <= last; each++) {
    const wf_entry *entry = result->lists[each].entries.items;
    if (result->lists[each].entries.count &&
        (!best || wf_count_statements(entry->program) <
                      wf_count_statements(best->program))) {
      best = entry;
      *list = each;
    }
  }
  return best;
}

const wf_entry *wf_separating_entry(const wf_verification *result,
                                    wf_list *list) {
  const wf_entry *entry =
      smallest_of(result, WF_LIST_UNSOUND, WF_LIST_FIXED, list);
  return entry ? entry
               : smallest_of(result, WF_LIST_WAITS_MORE, WF_LIST_OTHER_CODE,
                             list);
}

// Copying results, and weighing them.
#include "search/results.h"

#include <assert.h>

enum { INCONCLUSIVE_PERCENT_LIMIT = 5 };

#define COPY_LIST(arena, list)                                                 \
  ((list)->items = WF_COPY(arena, (list)->items, (list)->count),               \
   (list)->capacity = (list)->count)

wf_results wf_copy_results(wf_arena *arena, const wf_results *results) {
  wf_results copy = *results;
  COPY_LIST(arena, &copy.targets);
  COPY_LIST(arena, &copy.groups.groups);
  copy.groups.indexes = (wf_map){0};
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    COPY_LIST(arena, &copy.lists[list].names);
  copy.causes = wf_copy_cause_table(arena, &results->causes);
  return copy;
}

const char *wf_results_doubt(wf_arena *arena, const wf_results *results) {
  const wf_tally *tally = &results->tally;
  assert(tally->vacuous + tally->inconclusive <= tally->programs);
  assert(tally->crashes <= tally->inconclusive);
  assert(!tally->inconclusive || results->inconclusive_reason);
  if (results->failure)
    return results->failure;
  if (tally->inconclusive * 100 > tally->programs * INCONCLUSIVE_PERCENT_LIMIT)
    return wf_format(
        arena, "over %d%% of the programs were inconclusive; the first: %s",
        INCONCLUSIVE_PERCENT_LIMIT, results->inconclusive_reason);
  if (tally->programs > tally->vacuous + tally->inconclusive)
    return results->unconfirmed;
  bool llc_was_late = !tally->programs && results->targets.count &&
                      results->origins[WF_SUBJECT].kind == WF_ORIGIN_LLC;
  return llc_was_late
             ? "no program was judged: llc finished none in the time given"
             : "no program that forbids anything was judged";
}

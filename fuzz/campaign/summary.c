// A summary's causes, counted and put into words.
#include "campaign/summary.h"

#include <assert.h>

int wf_count_status(const wf_summary *summary, wf_status status) {
  int count = 0;
  for (int i = 0; i < summary->causes.count; i++)
    count += summary->causes.items[i].status == status;
  return count;
}

bool wf_has_finding(const wf_summary *summary) {
  return wf_count_status(summary, WF_STATUS_NEW) ||
         summary->results.lists[WF_LIST_NEW_CRASHES].cases;
}

static wf_strings unjudged_targets(wf_arena *arena, const wf_summary *summary) {
  wf_strings names = {0};
  for (int i = 0; !summary->only_replays && i < summary->results.targets.count;
       i++) {
    const wf_target_results *each = &summary->results.targets.items[i];
    if (each->tally.programs == each->tally.inconclusive)
      *WF_PUSH(arena, &names) = each->target.name;
  }
  return names;
}

const char *wf_summary_doubt(wf_arena *arena, const wf_summary *summary) {
  const wf_results *results = &summary->results;
  const char *doubt = wf_results_doubt(arena, results);
  if (doubt)
    return doubt;
  wf_strings unjudged = unjudged_targets(arena, summary);
  if (unjudged.count)
    return wf_format(arena, "no program was judged on %s",
                     wf_joined(arena, &unjudged, ", "));
  wf_groups newly =
      wf_stored_groups(arena, results, WF_LIST_NEWLY_INCONCLUSIVE);
  if (newly.count)
    return wf_format(arena, "on %s, only the baseline's code has a verdict: %s",
                     newly.items->example.target.name,
                     newly.items->example.key);
  return results->unreduced
             ? wf_format(
                   arena, "there was no time to classify %s",
                   wf_counted(arena, (long long)results->unreduced, "alarm"))
             : NULL;
}

wf_recorded_cause wf_record_cause(wf_arena *arena, const wf_summary *summary,
                                  const wf_cause_row *row) {
  assert(row->list == WF_LIST_UNSOUND && row->targets.count);
  wf_recorded_cause cause = {.id = row->id,
                             .cause = wf_spell_cause(arena, &row->cause),
                             .signature = row->cause.signature,
                             .features = wf_cause_features(arena, &row->cause),
                             .blame = row->cause.blame,
                             .status = row->status,
                             .targets = row->targets,
                             .siblings = row->siblings,
                             .hits = row->hits,
                             .found_after = row->found_after};
  if (row->known) {
    cause.test = row->known->path;
    cause.note = row->known->note;
    cause.statements = wf_case_size(row->known->test);
  } else if (row->saved) {
    cause.folder =
        wf_stored_finding(summary->store, arena, WF_SHELF_MERGED, row->id);
    cause.note = row->saved->minimal ? NULL : WF_NOT_MINIMAL_NOTE;
    cause.statements = wf_case_size(row->saved->subject);
  } else {
    assert(row->status == WF_STATUS_GONE);
    cause.folder =
        wf_stored_finding(summary->store, arena, WF_SHELF_GONE, row->id);
  }
  return cause;
}

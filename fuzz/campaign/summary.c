// A summary's causes, counted and put into words.
#include "campaign/summary.h"

#include <assert.h>

int wf_count_status(const wf_summary *summary, wf_status status) {
  int count = 0;
  for (int i = 0; i < summary->causes.count; i++)
    count += summary->causes.items[i].status == status;
  return count;
}

wf_recorded_cause wf_record_cause(wf_arena *arena, const wf_summary *summary,
                                  const wf_cause_row *row) {
  assert(row->list == WF_LIST_UNSOUND && row->targets.count);
  wf_recorded_cause cause = {.id = row->id,
                             .cause = wf_spell_cause(arena, &row->cause),
                             .signature = row->cause.signature,
                             .features = wf_cause_features(arena, &row->cause),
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
        wf_stored_finding(summary->store, arena, "findings", row->id);
    cause.note = row->saved->minimal ? NULL : WF_NOT_MINIMAL_NOTE;
    cause.statements = wf_case_size(row->saved->subject);
  } else {
    assert(row->status == WF_STATUS_GONE);
    cause.folder = wf_stored_finding(summary->store, arena, "gone", row->id);
  }
  return cause;
}

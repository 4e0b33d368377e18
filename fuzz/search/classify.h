// Turning unsound cases into alarms that say what is to blame, less those that
// the baseline shares.
#ifndef WF_SEARCH_CLASSIFY_H
#define WF_SEARCH_CLASSIFY_H

#include "search/worker.h"

// A case, and what the subject and the baseline made of it.
typedef struct wf_hearing {
  wf_case subject;
  const wf_lowered *lowered[WF_BASELINE + 1]; // the second may be NULL
  wf_verdict verdicts[WF_BASELINE + 1];
  // Of a case that is unsound under the subject.
  WF_LIST(wf_alarm) alarms;
  bool cut_short; // time ran out before it was classified
} wf_hearing;

// Each has the subject's code and verdict. Fills in the rest of those that are
// not sound.
void wf_classify(wf_worker *worker, wf_arena *arena, const wf_target *target,
                 wf_hearing *hearings, int count);

#endif

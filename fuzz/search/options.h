// What a search is asked to do, and the lists that it sorts cases into.
#ifndef WF_SEARCH_OPTIONS_H
#define WF_SEARCH_OPTIONS_H

#include "search/case.h"

enum { WF_MAX_JOBS = 256 };

typedef enum wf_side {
  WF_SUBJECT,  // what is judged; the only one that every search has
  WF_BASELINE, // judged too, to tell what the subject has changed
  WF_INTENT,   // a design, whose waits the subject's llc should have
  // Asked about a case that is inconclusive under the subject and the baseline,
  // to tell whether that is the subject's doing.
  WF_REFERENCE,
  WF_SIDE_COUNT
} wf_side;

// A case may be in several.
typedef enum wf_list {
  WF_LIST_UNSOUND, // and sound under the baseline, if there is one
  WF_LIST_FIXED,
  WF_LIST_SHARED,
  WF_LIST_UNPAIRED,    // unsound, where the baseline gave no verdict
  WF_LIST_NEW_CRASHES, // llc crashed or hung, and the baseline gave code
  WF_LIST_BROKEN_PROMISES,
  WF_LIST_MISMATCHES, // between the subject and its intent
  WF_LIST_WAITS_MORE,
  WF_LIST_WAITS_LESS,
  WF_LIST_OTHER_CODE,         // it differs, but in no wait or cache action
  WF_LIST_NEWLY_INCONCLUSIVE, // the baseline or the reference has a verdict
  WF_LIST_INCONCLUSIVE,
  WF_LIST_CRASHES,     // llc gave no code, whatever the baseline did
  WF_LIST_MIR_ONLY,    // unsound, or a crash, from MIR and not from IR
  WF_LIST_UNCONFIRMED, // an alarm that a closer look did not bear out
  WF_LIST_COUNT
} wf_list;

typedef unsigned wf_lists;
#define WF_LIST_BIT(list) (1U << (list))

typedef struct wf_search_options {
  wf_targets targets;
  // A side that names neither an llc nor a design is absent, but for the
  // subject, which is then the design `sound`.
  wf_backend_options sides[WF_SIDE_COUNT];
  wf_judge_options judge;
  wf_case probe;     // a target is left out if a side cannot lower this for it
  bool only_compare; // with the intent, and judge nothing
  // Each alarm gets its blame before triage, and none is passed over. The
  // baseline is then asked only about cases that are not sound, and a case that
  // both get wrong may still raise an alarm.
  bool explains;
  // Those that fail the run. With WF_LIST_SHARED the subject answers for all of
  // its faults, so they are reduced, and none is unpaired.
  wf_lists failing;
  bool fail_fast; // stop at the first cause or group in one of them
  double seconds; // 0 for no limit, which makes the results repeatable
  uint64_t runs;  // distinct cases; 0 for no limit
  // Of a limited time, the most that triage may take before it stops reducing
  // alarms like those that have a finding. 0 is all of it.
  double triage_share;
  int jobs;
} wf_search_options;

static inline bool wf_list_fails(const wf_search_options *options,
                                 wf_list list) {
  return options->failing & WF_LIST_BIT(list);
}

// The list of a case that is unsound under the subject.
wf_list wf_unsound_list(const wf_search_options *options,
                        wf_soundness baseline);
// `judge`, with the limits and the rechecks that suit a search of `seconds`.
wf_judge_options wf_search_judge_options(wf_judge_options judge, bool for_llc,
                                         double seconds);
int wf_available_cores(void);

#endif

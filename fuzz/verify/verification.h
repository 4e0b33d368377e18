// What a finished verification comes to: the search's results, with each list
// merged over the targets.
#ifndef WF_VERIFY_VERIFICATION_H
#define WF_VERIFY_VERIFICATION_H

#include "prove/slack.h"
#include "verify/stream.h"

// One cause or one group, with its smallest example.
typedef struct wf_entry {
  wf_example example;
  uint64_t programs;     // for a cause, only those that were put down to it
  wf_strings targets;    // in the order in which the user gave them
  const wf_group *group; // that has the example; NULL for a cause
  const wf_saved_finding *saved; // NULL for a group
} wf_entry;

typedef WF_LIST(wf_entry) wf_entries; // smallest first

typedef struct wf_target_coverage {
  wf_target target;
  wf_tally tally;
  wf_target_progress progress;
  const char *skipped; // why nothing could be lowered for it, or NULL
} wf_target_coverage;

typedef struct wf_verification {
  wf_arena *arena; // holds this itself
  wf_verify_options options;
  wf_pool *pool;
  unsigned promises;
  wf_results results;
  wf_entries lists[WF_LIST_COUNT];
  WF_LIST(wf_target_coverage) coverage; // of every target that was named
  wf_strings fired_rules, idle_rules;   // of those that the design adds
  wf_weakenings weakenings; // with `slack`, once the design is proved
  bool fails;
  const char *doubt; // why the run says too little to pass, or NULL
} wf_verification;

// Fills in the fields from `results` on.
void wf_conclude_verification(wf_verification *result,
                              const wf_verify_stream *stream);
// Whether an entry in this list fails the run.
bool wf_fails_verification(const wf_verification *result, wf_list list);
// The baseline's, or that of the patch's design. It may have no name.
const wf_origin *wf_other_origin(const wf_verification *result);
// The reason and the program, if a bug of ours stopped the run; or NULL.
const char *wf_own_bug_text(wf_arena *arena, const wf_verification *result);
// The smallest program with two verdicts, or else with two codes, or NULL.
const wf_entry *wf_separating_entry(const wf_verification *result,
                                    wf_list *list);

typedef enum wf_conclusion {
  WF_CONCLUDED_SOUND,
  WF_CONCLUDED_PROVED,
  WF_CONCLUDED_NO_REGRESSION,
  WF_CONCLUDED_MATCH,
  WF_CONCLUDED_INCONCLUSIVE,
  WF_CONCLUDED_UNSOUND,
  WF_CONCLUDED_CRASH,
  WF_CONCLUDED_BROKEN_PROMISE,
  WF_CONCLUDED_MISMATCH,
  WF_CONCLUSION_COUNT
} wf_conclusion;

wf_conclusion wf_conclusion_of(const wf_verification *result);
// One word: "sound", "no-regression".
const char *wf_conclusion_name(wf_conclusion conclusion);

#endif

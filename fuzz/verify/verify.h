// Verifying a design or an llc: over the corpus, then the systematic space,
// then random programs.
#ifndef WF_VERIFY_VERIFY_H
#define WF_VERIFY_VERIFY_H

#include "generate/space.h"
#include "reduce/reduce.h"

typedef enum wf_verify_mode {
  WF_VERIFY_ALONE,
  WF_VERIFY_AGAINST_BASELINE, // two designs, or two llcs
  WF_VERIFY_PATCH,            // an llc against the design that it implements
} wf_verify_mode;

typedef struct wf_verify_options {
  wf_verify_mode mode;
  wf_backend_options subject;
  wf_backend_options other; // the baseline, or the patch's design
  wf_targets targets;
  wf_judge_options judge;
  double seconds; // 0 for no limit
  uint64_t runs;  // on each target after the corpus; 0 for no limit
  uint64_t seed;
  int bound; // threads in a cycle
  int jobs;
  bool fuzz;      // go on with random programs after the space
  bool fail_fast; // stop at the first entry that fails the run
  // If it is not NULL and gives true, the run ends as if time had run out.
  bool (*interrupted)(void *unused);
  bool progress; // keep a line on standard error
} wf_verify_options;

typedef enum wf_list {
  WF_LIST_UNSOUND, // and sound under the baseline, if there is one
  WF_LIST_FIXED,
  WF_LIST_SHARED,
  WF_LIST_UNPAIRED, // unsound, where the baseline llc gave no verdict
  WF_LIST_BROKEN_PROMISES,
  WF_LIST_MISMATCHES, // between a patch and its design
  WF_LIST_WAITS_MORE,
  WF_LIST_WAITS_LESS,
  WF_LIST_OTHER_CODE, // it differs, but in no wait or cache action
  WF_LIST_INCONCLUSIVE,
  WF_LIST_COUNT
} wf_list;

// One cause, or one kind of difference, with its smallest example.
typedef struct wf_entry {
  const char *key;
  uint64_t programs; // for a cause, only those that were looked into
  wf_strings targets;
  const wf_program *program;
  wf_target target;
  int thread;
  const char *listing;       // that thread's code, or NULL
  const wf_finding *finding; // or NULL
} wf_entry;

typedef struct wf_entries {
  WF_LIST(wf_entry) entries; // smallest first
  uint64_t programs;
  wf_strings corpus_tests;
} wf_entries;

typedef struct wf_verify_tally {
  uint64_t programs, vacuous, inconclusive;
  uint64_t unsupported; // not among `programs`
  uint64_t random;      // among them
  uint64_t compared;    // lowered by both; the sums below are over these
  uint64_t waits[2], cache_actions[2]; // the subject's, then the baseline's
} wf_verify_tally;

typedef struct wf_target_coverage {
  wf_target target;
  wf_verify_tally tally;
  wf_stages stages;
  int completed; // programs of the space, with none left out before them
  bool corpus_finished;
  const char *skipped; // why nothing could be lowered for it, or NULL
} wf_target_coverage;

typedef struct wf_verification {
  wf_verify_options options;
  wf_origin subject, other;
  unsigned promises;
  wf_entries lists[WF_LIST_COUNT];
  wf_target_coverage *coverage; // for each target
  wf_verify_tally total;
  double seconds;
  const char *own_bug; // what stopped the run, or NULL
  struct wf_run *run;
} wf_verification;

// NULL for a bad design or llc.
wf_verification *wf_verify(const wf_verify_options *options, wf_error *error);
void wf_free_verification(wf_verification *result);

// Whether an entry in this list fails the run.
bool wf_list_fails(const wf_verify_options *options, wf_list list);
bool wf_verification_fails(const wf_verification *result);
// Why the run says too little to pass, or NULL.
const char *wf_verification_doubt(const wf_verification *result);
int wf_completed_stages(const wf_target_coverage *coverage);
// The smallest program with two verdicts, or else with two codes, or NULL.
const wf_entry *wf_separating_entry(const wf_verification *result,
                                    wf_list *list);

#endif

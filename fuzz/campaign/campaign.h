// A search for faults that keeps its findings, its corpus and its counts in a
// folder. Open it, tend it until it is over, finish it, and read its summary.
#ifndef WF_CAMPAIGN_CAMPAIGN_H
#define WF_CAMPAIGN_CAMPAIGN_H

#include "generate/features.h"
#include "reduce/reduce.h"

enum { WF_MAX_JOBS = 256, WF_MAX_SHARDS = 1024 };

typedef struct wf_campaign_options {
  wf_targets targets;
  wf_backend_options backend;
  wf_judge_options judge;
  const char *folder; // resumed, if it holds a campaign
  // Never resume: an earlier campaign moves to a subfolder, and one that is
  // still running makes this one take another name.
  bool fresh;
  const char *known;  // a path, or NULL
  const char *driver; // NULL is the builtin one; any other submits programs
  double seconds;     // 0 for no limit
  uint64_t runs;      // likewise
  uint64_t seed;
  bool seed_given;   // otherwise a resumed campaign keeps its own
  int shard, shards; // 0 of 0 is the whole search
  int jobs;
  bool differential;
  bool minimize_corpus; // replay the corpus, and drop what adds nothing
} wf_campaign_options;

typedef struct wf_tally {
  uint64_t programs; // distinct, and judged or lost to llc
  uint64_t vacuous, inconclusive, unsound, crashes, unsupported;
  uint64_t coverage[WF_FEATURE_COUNT]; // of those that are not vacuous
} wf_tally;

typedef enum wf_status {
  WF_STATUS_NEW,
  WF_STATUS_KNOWN,
  WF_STATUS_GONE, // its test no longer has the fault
  WF_STATUS_COUNT
} wf_status;

// One cause with one status, on the targets where it has that status.
typedef struct wf_cause_row {
  wf_cause cause;
  const char *id;
  wf_status status;
  wf_strings targets;
  wf_strings siblings; // other causes that are reported under this one
  uint64_t hits;
  double found_after;
  int statements;                   // of its test
  const char *folder, *test, *note; // each may be NULL
  const char *printed[2];           // plain and in colour; NULL if resumed
} wf_cause_row;

// A pile of like programs that is kept apart from the findings.
typedef struct wf_pile {
  const char *folder, *reason, *target;
  uint64_t count;
} wf_pile;

typedef WF_LIST(wf_pile) wf_piles;

typedef struct wf_summary {
  const char *folder;
  wf_origin origin;
  uint64_t seed;
  bool resumed;
  double seconds; // of this run, like the tallies
  wf_tally tally;
  wf_targets targets;
  wf_tally *target_tallies;
  uint64_t total_programs; // with the runs before
  double total_seconds;
  uint64_t unreduced; // leads that matched no cause, and were passed over
  int corpus;
  WF_LIST(wf_cause_row) causes; // by status, then by id
  int status_counts[WF_STATUS_COUNT];
  wf_piles crashes, differences;
  wf_strings warnings;
  const char *inconclusive_reason; // the first, or NULL
  const char *unconfirmed;         // an alarm that gave no finding, or NULL
  const char *failure;             // why the run had to stop, or NULL
  bool own_bug;                    // the failure is ours
} wf_summary;

typedef struct wf_campaign wf_campaign;

// Takes the folder and starts the workers. NULL for bad options.
wf_campaign *wf_open_campaign(const wf_campaign_options *options,
                              wf_error *error);
// Waits for at most `seconds`, and saves the record when it is due. False once
// the campaign is over.
bool wf_tend_campaign(wf_campaign *campaign, double seconds);
// Ends the search. Pending leads are still reduced, unless `at_once`.
void wf_stop_campaign(wf_campaign *campaign, bool at_once);
// Waits for the workers, and saves the record.
void wf_finish_campaign(wf_campaign *campaign);
// At any time. Its text lives as long as both the arena and the campaign.
wf_summary wf_summarize(wf_campaign *campaign, wf_arena *arena);
void wf_free_campaign(wf_campaign *campaign);

// For the other drivers. They count what they found sound, vacuous or
// unsupported, and submit any other program, to be judged again here.
void wf_count_program(wf_campaign *campaign, int target, uint64_t hash,
                      uint64_t features, const wf_tally *outcome);
void wf_submit_program(wf_campaign *campaign, int target,
                       const wf_program *program);
// Whether the search has used up its time or its runs, or has been stopped.
bool wf_search_is_over(wf_campaign *campaign);
// Whether the program is this shard's to judge.
bool wf_in_shard(uint64_t hash, int shard, int shards);
// Stops the campaign, with this as its failure.
void wf_fail_campaign(wf_campaign *campaign, const char *message, bool own_bug);

// options->judge, with the limits and the rechecks that suit a search.
wf_judge_options wf_search_judge_options(const wf_campaign_options *options);
const char *wf_status_name(wf_status status);
int wf_available_cores(void);

#endif

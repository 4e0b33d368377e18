// The cause table: which causes each target has, and a finding for each cause.
#ifndef WF_SEARCH_CAUSES_H
#define WF_SEARCH_CAUSES_H

#include "reduce/known.h"
#include "reports/campaign_record.h"
#include "search/options.h"

// A cause that the user has listed, so that it is not reported again.
typedef struct wf_known_cause {
  wf_cause cause;
  wf_case test;
  const char *path;        // of the test
  const char *tested;      // the signature that the test shows
  const char *note;        // or NULL
  const wf_target *target; // to replay the test on; NULL is each that has it
} wf_known_cause;

// A cause on one target.
typedef struct wf_target_cause {
  wf_list list;
  wf_cause cause;
  const char *id, *target;
  wf_status status;
  const wf_known_cause *known; // or NULL
  bool resumed;                // an earlier run has reported it
  bool restored;               // from an earlier run, reported or not
  bool merged;                 // into a cause found later, which covers it
  const char *sibling;         // the id that it is reported under, or NULL
  uint64_t hits;
  double found_after;
} wf_target_cause;

// The finding of a cause, which its targets share.
typedef struct wf_saved_finding {
  wf_list list;
  const char *id, *target;
  wf_cause cause;
  wf_case subject;
  const wf_finding *finding; // NULL if an earlier run found it
  bool minimal;
  uint64_t batch; // that it came from: of two targets' cases, the earlier stays
  uint64_t revision; // of the table, when it got this finding
} wf_saved_finding;

#define WF_NOT_MINIMAL_NOTE "time ran out before it was minimal"

// An id, and the one fault that has it.
typedef struct wf_id_claim {
  const char *id;
  wf_blame blame;
} wf_id_claim;

// All zeros is empty. The lists only grow, and what they point to lasts as
// long as the arena.
typedef struct wf_cause_table {
  WF_LIST(wf_target_cause) causes;
  WF_LIST(wf_saved_finding) findings;
  WF_LIST(wf_id_claim) claims;
  wf_known names; // for the faults of new causes
  uint64_t revision;
} wf_cause_table;

wf_cause_table wf_copy_cause_table(wf_arena *arena,
                                   const wf_cause_table *table);
// Whether an alarm of that list and target that has this cause is nothing new.
bool wf_silences(const wf_target_cause *cause, wf_list list,
                 const char *target);
wf_saved_finding *wf_find_saved_finding(const wf_cause_table *table,
                                        wf_list list, const char *id);

// The target's cause that `cause` is once more, or NULL: a known one that
// accounts for it, or one of this campaign that also has its signature.
wf_target_cause *wf_find_cover(const wf_cause_table *table, wf_list list,
                               const wf_cause *cause, const char *target);
// Distinguishes the cause, if another fault has taken its id.
void wf_claim_id(wf_arena *arena, wf_cause_table *table, wf_cause *cause);
// Counts a hit. If the target had no such cause, adds a copy and returns it.
// One that is `minimal` takes over those of this run that it covers.
wf_target_cause *wf_enter_cause(wf_arena *arena, wf_cause_table *table,
                                wf_list list, const wf_cause *cause,
                                const char *target, bool minimal,
                                double found_after);
// False, and nothing is kept, if the cause has a better one.
bool wf_save_finding(wf_arena *arena, wf_cause_table *table,
                     wf_saved_finding finding);
// Enters an earlier run's cause, which was `reported` or else was folded into
// another. It has its id. NULL if it is a known one now, or a folded one that
// adds nothing.
wf_target_cause *wf_restore_cause(wf_arena *arena, wf_cause_table *table,
                                  const wf_cause *cause, const char *target,
                                  bool reported);

// Makes one finding of causes that are one fault, or likely so. No more may be
// entered.
void wf_fold_siblings(wf_cause_table *table);
// Whether every target reports the finding under another.
bool wf_is_folded(const wf_cause_table *table, const wf_saved_finding *finding);

// One cause with one status, on the targets where it has that status.
typedef struct wf_cause_row {
  wf_list list;
  wf_cause cause;
  const char *id;
  wf_status status;
  wf_strings targets;
  wf_strings siblings; // other causes that are reported under this one
  uint64_t hits;
  double found_after;
  const wf_known_cause *known;   // or NULL
  const wf_saved_finding *saved; // of a new cause; otherwise NULL
} wf_cause_row;

typedef WF_LIST(wf_cause_row) wf_cause_rows;

// By list, then by status, then by id.
wf_cause_rows wf_list_causes(wf_arena *arena, const wf_cause_table *table);

#endif

// The searches through every combination of the threads' paths, in one launch.
#ifndef WF_JUDGE_SEARCH_H
#define WF_JUDGE_SEARCH_H

#include "hardware/execution.h"
#include "judge/claims.h"

typedef WF_LIST(wf_defect) wf_defects;

typedef struct wf_search {
  wf_arena *arena; // reset for each combination of paths
  wf_hardware_query query;
  wf_traced_launch subject;
  wf_placements placements;
  wf_sought sought;
  wf_propositions patterns; // of outcomes that are sought too
  wf_checks *checks;
  wf_ties *ties;
  wf_edits edits; // the repairs so far

  int paths[WF_MAX_THREADS]; // the current combination
  bool forbids;              // some candidate outcome was sought
  bool ends;                 // there was a candidate outcome

  // The bad execution, until the search goes on.
  wf_events events;
  wf_tied_events tied;
  wf_questions questions;
  wf_execution execution;
} wf_search;

// Breaks each obligation that some execution of the given code breaks, and
// lists the defects among those. WF_SATISFIABLE if it stopped at the first.
wf_answer wf_decide_checks(wf_search *search, bool stop_at_first,
                           wf_defects *defects);
// Goes on from the current combination, and stops at one with a bad execution
// that waits or cache actions might prevent.
wf_answer wf_find_bad_execution(wf_search *search);
// The obligation that the search's bad execution breaks.
int wf_breached_check(const wf_search *search);

#endif

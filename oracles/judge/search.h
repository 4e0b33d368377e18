// The search for a bad execution, over every combination of the threads' paths.
#ifndef WF_JUDGE_SEARCH_H
#define WF_JUDGE_SEARCH_H

#include "hardware/execution.h"

typedef struct wf_search {
  wf_arena *arena; // reset for each combination of paths
  wf_inquiry inquiry;
  wf_traced_program subject;
  wf_placements placements;
  const wf_outcomes *allowed;
  wf_edits edits; // the repairs so far

  int paths[WF_MAX_THREADS]; // the current combination; all zeros to start
  bool forbids;              // some candidate outcome was forbidden

  // The bad execution, until the search goes on.
  wf_events events;
  wf_questions questions;
  wf_execution execution;
} wf_search;

// Goes on from the current combination, and stops at one with a bad execution.
wf_answer wf_find_bad_execution(wf_search *search);

#endif

// Asking the source model which outcomes some code may have.
#ifndef WF_JUDGE_ALLOWANCE_H
#define WF_JUDGE_ALLOWANCE_H

#include "hardware/questions.h"
#include "judge/memo.h"

typedef struct wf_allowance_query {
  wf_arena *arena;
  wf_memo *memo;
  const wf_traced_launch *subject;
  wf_source_options options;
  wf_recheck *recheck; // NULL unless Z3 is to recheck the native solver
  wf_error reason;     // for a failure
  bool own_bug;
} wf_allowance_query;

// It is right about each outcome that the subject's runs can have. Of a large
// test, `allowed` has too much, and `patterns` are forbidden among that.
bool wf_find_allowance(wf_allowance_query *query, wf_allowed *allowed,
                       wf_propositions *patterns);

#endif

// Judging the code of an open function, over all of its paths.
#ifndef WF_PAIRS_OPEN_JUDGE_H
#define WF_PAIRS_OPEN_JUDGE_H

#include "pairs/subject.h"
#include "verdict/open_verdict.h"

// Whether it can have an obligation that only labels let one judge.
bool wf_needs_labels(const wf_open_function *function);
wf_open_verdict wf_judge_open_function(wf_arena *arena,
                                       const wf_open_subject *subject);

#endif

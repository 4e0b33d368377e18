// Answering questions with the models, and remembering the answers. It serves
// one thread.
#ifndef WF_VALIDATE_EXAMINER_H
#define WF_VALIDATE_EXAMINER_H

#include "judge/judge.h"
#include "reports/validation.h"
#include "validate/witness_code.h"

typedef struct wf_examiners wf_examiners;

wf_examiners *wf_new_examiners(const wf_judge_options *options);
void wf_free_examiners(wf_examiners *examiners);
wf_examiner wf_examiner_for(wf_examiners *examiners, const wf_target *target);

// One reason why a sequence is not enough.
typedef struct wf_shortfall {
  wf_litmus_witness witness;
  wf_edits repair; // in P0. Each place is the number of a landmark.
} wf_shortfall;

typedef WF_LIST(wf_shortfall) wf_shortfalls;

// Of a question that was answered "unsound", as Z3 finds them. They last as
// long as the examiners. If there are none, `reason` says why.
wf_shortfalls wf_explain_question(wf_examiner asked,
                                  const wf_pair_question *question,
                                  const char **reason);

#endif

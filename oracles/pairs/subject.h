// What the judge of an open function is given.
#ifndef WF_PAIRS_SUBJECT_H
#define WF_PAIRS_SUBJECT_H

#include "graph/labels.h"
#include "verdict/question.h"

typedef struct wf_open_subject {
  const wf_open_function *source; // with its calls inlined, as in the code
  const wf_function *code;
  const wf_labels *labels; // or NULL, with the reason
  const char *why_unlabelled;
  wf_target target;
  wf_assumptions assumptions;
  // The widest release in the module, for a function whose partner is not
  // another wave that runs the same code.
  wf_scope widest_release;
  wf_examiner examiner;
} wf_open_subject;

#endif

// What the oracles say about the code of an open function.
#ifndef WF_VERDICT_OPEN_VERDICT_H
#define WF_VERDICT_OPEN_VERDICT_H

#include "graph/open.h"
#include "verdict/question.h"

enum { WF_NO_EFFECT = -1 };

// The pattern of a hazard at the start of a long branch.
#define WF_LONG_BRANCH_PATTERN "takes a register that an unfinished access uses"

typedef struct wf_open_fault {
  int obligation; // among the verdict's
  int effects[2]; // of the source, or WF_NO_EFFECT
  // Instructions along a path that shows it, which ends at the offending one.
  // It is empty if the fault is that an instruction is missing.
  wf_indexes path;
  // Either a question whose answer says the rest, with the instruction of its
  // first end, of each action and of its second end; or NULL, and the rest.
  const wf_pair_question *question;
  wf_indexes landmarks;
  wf_fault_kind kind;
  const char *signature, *summary;
  // What a compiler did, in the same words for every hazard like it; or NULL.
  const char *pattern;
  wf_edits repair;
} wf_open_fault;

typedef struct wf_open_verdict {
  wf_soundness soundness;
  bool vacuous;          // the source asks for no order, scope or wait
  const char *reason;    // why it is inconclusive
  wf_obligations checks; // their nodes are effects
  WF_LIST(wf_open_fault) faults;
} wf_open_verdict;

#endif

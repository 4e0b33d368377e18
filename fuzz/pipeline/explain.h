// Explaining the faults of litmus tests: by the passes of an llc, or by the
// differences of a design from `sound`.
#ifndef WF_PIPELINE_EXPLAIN_H
#define WF_PIPELINE_EXPLAIN_H

#include "pipeline/backend.h"
#include "pipeline/judging.h"

typedef struct wf_explained_fault {
  const wf_fault *fault; // one of the verdict's
  wf_blame blame;
} wf_explained_fault;

// Each fault is there once for each thing that is to blame for it. It is empty
// if time ran out.
typedef WF_LIST(wf_explained_fault) wf_explained_faults;

// Unsound code that the backend made.
typedef struct wf_faulty_code {
  const wf_program *program;
  const wf_code *threads;
  const wf_verdict *verdict;
} wf_faulty_code;

typedef struct wf_explainer {
  wf_backend *backend;
  wf_judge *judge;
  const wf_target *target;
  bool hurried; // as in wf_blame_query
} wf_explainer;

// Most need only one run of llc, which those with the same flags share.
void wf_explain_programs(const wf_explainer *explainer, wf_arena *arena,
                         const wf_faulty_code *codes, int count,
                         wf_explained_faults *explanations);
// The fault's blame: the one with the words `wanted`, if there is such a one.
// `wanted` may be NULL.
wf_blame wf_blame_of(const wf_explained_faults *explanation,
                     const wf_fault *fault, const char *wanted);

#endif

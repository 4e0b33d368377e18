// Finding the pass of llc that broke some code, and what it did. The oracles
// judge only assembly, so each step is an experiment: something is put right,
// and the result is judged again.
#ifndef WF_BLAME_BLAME_H
#define WF_BLAME_BLAME_H

#include "blame/query.h"

// Each symptom is blamed once or more, under its own name or under one that it
// took on the way. If time ran out, or llc could not be started, there are no
// diagnoses.
wf_diagnoses wf_find_passes(wf_arena *arena, const wf_blame_query *query);

// ---- The same for one fault of one function

typedef struct wf_pass_query {
  const wf_llc *llc;
  wf_target target;
  wf_strings flags;
  const char *ir, *function;
  wf_indexes lines;   // in `ir`, of the operations at fault; none is any
  wf_symptom symptom; // only its kind matters
  // `code` starts with the function. llc made it with `flags`, and waits, cache
  // actions and cache bits may have been put in since.
  wf_presence (*has_fault)(void *context, wf_arena *arena, const wf_code *code,
                           const wf_strings *flags);
  void *context;
  bool starts_late, hurried; // as in a wf_blame_query
} wf_pass_query;

// It compiles the function itself.
wf_blame wf_find_pass(wf_arena *arena, const wf_pass_query *query);

#endif

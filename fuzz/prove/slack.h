// What a proved design can lose: each single weakening of it is decided.
#ifndef WF_PROVE_SLACK_H
#define WF_PROVE_SLACK_H

#include "prove/variant.h"
#include "rules/mutate.h"

typedef struct wf_weakening {
  const wf_target *target;
  wf_design_mutant mutant;
  wf_variant_verdict verdict;
} wf_weakening;

typedef WF_LIST(wf_weakening) wf_weakenings;

typedef struct wf_slack_options {
  wf_judge_options judge;
  bool with_assumptions;
  int jobs;
  double deadline; // on wf_wall_seconds, or 0
} wf_slack_options;

// Adds those on one target, which must outlive them.
void wf_decide_weakenings(wf_arena *arena, const wf_design *proved,
                          const wf_target *target,
                          const wf_slack_options *options, wf_weakenings *list);

#endif

// Making programs: around cycles that the source model forbids, and around the
// dependencies of a single wave.
#ifndef WF_GENERATE_GENERATE_H
#define WF_GENERATE_GENERATE_H

#include "base/random.h"
#include "generate/features.h"

// The features that a batch of programs may use (swarm testing).
typedef struct wf_swarm {
  wf_target target;
  bool for_llc;         // vary the IR form and llc's flags; no softwait
  uint64_t features;    // a WF_FEATURE_BIT for each
  const char *llc_args; // one for the batch, so that it takes one run of llc
} wf_swarm;

wf_swarm wf_pick_swarm(wf_random *random, const wf_target *target,
                       bool for_llc);
// Each result is valid, and the swarm's target runs it.
wf_program *wf_generate(wf_arena *arena, wf_random *random,
                        const wf_swarm *swarm);
wf_program *wf_mutate(wf_arena *arena, wf_random *random, const wf_swarm *swarm,
                      const wf_program *program);
wf_program *wf_cross(wf_arena *arena, wf_random *random, const wf_swarm *swarm,
                     const wf_program *first, const wf_program *second);

#endif

// Swarm testing: each batch of programs keeps to a random set of features.
#ifndef WF_GENERATE_SWARM_H
#define WF_GENERATE_SWARM_H

#include "base/random.h"
#include "generate/features.h"

typedef struct wf_swarm {
  wf_target target;
  bool for_llc;         // vary the IR form and llc's flags; no softwait
  uint64_t features;    // a WF_FEATURE_BIT for each
  const char *llc_args; // one for the batch, so that it takes one run of llc
} wf_swarm;

wf_swarm wf_pick_swarm(wf_random *random, const wf_target *target,
                       bool for_llc);

#endif

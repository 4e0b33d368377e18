// Swarm testing: each batch of programs keeps to a random set of features.
#ifndef WF_GENERATE_SWARM_H
#define WF_GENERATE_SWARM_H

#include "base/random.h"
#include "generate/features.h"

// A backend is named by its release of LLVM, or by this if it is a design.
enum { WF_FOR_DESIGN = 0 };

typedef struct wf_swarm {
  wf_target target;
  int llvm_major;       // for llc, the IR form and the flags vary too
  uint64_t features;    // a WF_FEATURE_BIT for each
  const char *llc_args; // one for the batch, so that it takes one run of llc
} wf_swarm;

wf_swarm wf_pick_swarm_for(wf_random *random, const wf_target *target,
                           int llvm_major);
// For the newest release that is known, or for a design.
wf_swarm wf_pick_swarm(wf_random *random, const wf_target *target,
                       bool for_llc);
// Those that some swarm has, apart from IR forms and flags.
uint64_t wf_offered_features(const wf_target *target, int llvm_major);

#endif

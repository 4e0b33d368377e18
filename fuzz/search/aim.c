// AFL++'s mutator has this file too, so it calls nothing but the generator.
#include "search/aim.h"

#include "llc/mir_print.h"

enum { LEANING_PERCENT = 50 };

static const uint64_t needs_ir =
    ~(WF_FEATURE_BIT(WF_FEATURE_FORM) - 1) |
    WF_FEATURE_BIT(WF_FEATURE_UNIFORM) | WF_FEATURE_BIT(WF_FEATURE_TAG) |
    WF_FEATURE_BIT(WF_FEATURE_OWN_WAIT) | WF_FEATURE_BIT(WF_FEATURE_ASYNC) |
    WF_FEATURE_BIT(WF_FEATURE_AV) | WF_FEATURE_BIT(WF_FEATURE_AV_NONE);

void wf_aim_at_mir(wf_swarm *swarm) {
  swarm->llc_args = WF_FROM_MIR_FLAG;
  swarm->features &= ~needs_ir;
}

bool wf_may_suit_mir(const wf_program *program) {
  return !(wf_program_features(program) & needs_ir);
}

// How these pointers are reached is decided before the legalizer, and a tag
// does not get there in MIR.
void wf_aim_at_ir(wf_swarm *swarm, wf_random *random) {
  static const wf_feature early[] = {WF_FEATURE_BUFFER, WF_FEATURE_UNIFORM,
                                     WF_FEATURE_TAG};
  uint64_t offered = wf_offered_features(&swarm->target, swarm->llvm_major);
  for (int i = 0; i < WF_COUNT(early); i++)
    if (wf_random_percent(random, LEANING_PERCENT))
      swarm->features |= offered & WF_FEATURE_BIT(early[i]);
}

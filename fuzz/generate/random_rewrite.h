// Choosing a rewrite, and a place for it.
#ifndef WF_GENERATE_RANDOM_REWRITE_H
#define WF_GENERATE_RANDOM_REWRITE_H

#include "generate/pick.h"

// Makes one of the swarm's rewrites somewhere, or none.
void wf_rewrite_at_random(wf_picker picker, wf_sketch sketch);
bool wf_has_rewrites(const wf_swarm *swarm);

#endif

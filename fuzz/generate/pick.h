// Random choices within a swarm's features.
#ifndef WF_GENERATE_PICK_H
#define WF_GENERATE_PICK_H

#include "generate/sketch.h"
#include "generate/swarm.h"

typedef struct wf_picker {
  wf_random *random;
  const wf_swarm *swarm;
} wf_picker;

// True `percent` of the time, if the swarm has the feature.
bool wf_picks(wf_picker picker, wf_feature feature, int percent);
// An index, in proportion to its weight. Some weight must be positive.
int wf_pick_weighted(wf_picker picker, const int *weights, int count);
// `weight`, or 0 if the swarm lacks the feature.
int wf_weight_if(wf_picker picker, wf_feature feature, int weight);

// One that the target has for the action's operation and space.
wf_pointer wf_pick_pointer(wf_picker picker, const wf_action *action);
wf_scope wf_pick_scope(wf_picker picker);
// One that the operation takes, and that acquires and releases if `least` does.
wf_ordering wf_pick_ordering(wf_picker picker, wf_operation operation,
                             wf_ordering least);
// Another way to do the work of a load or a store with that ordering: an
// update, a fence beside it, another pointer, a DMA.
wf_action wf_restyle(wf_picker picker, wf_action action);
// An access on any counter, which synchronizes with nothing.
wf_action wf_pick_access(wf_picker picker);
wf_action wf_pick_fence(wf_picker picker);

#endif

// Which effects one lane can perform, and in which order. Private to this room.
#ifndef WF_PAIRS_JOURNEYS_H
#define WF_PAIRS_JOURNEYS_H

#include "pairs/inquiry.h"

// NULL if the masks take too many values. They are followed only once.
const wf_lane_graph *wf_lanes_of(wf_inquiry *q);
// Whether a lane may perform `before`, and in some later stretch `after`, with
// no `avoided` in between. That may be WF_NO_EFFECT.
bool wf_lane_may_go(wf_inquiry *q, int before, int after, int avoided);

#endif

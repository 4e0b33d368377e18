// Judging a flight that needs a fence, as it arrives at a second end. Private
// to this room.
#ifndef WF_PAIRS_FENCED_PAIRS_H
#define WF_PAIRS_FENCED_PAIRS_H

#include "pairs/route.h"

void wf_check_fenced_pair(const wf_airspace *air, const wf_station *station,
                          const wf_flight *flight);

#endif

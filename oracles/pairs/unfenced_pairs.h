// Judging a flight that needs no fence, as it arrives at a site: volatile
// accesses, scalar loads, and what a wait or a precaution must complete.
// Private to this room.
#ifndef WF_PAIRS_UNFENCED_PAIRS_H
#define WF_PAIRS_UNFENCED_PAIRS_H

#include "pairs/route.h"

void wf_check_volatile_pair(const wf_airspace *air, const wf_station *station,
                            const wf_flight *flight);
void wf_check_scalar_pair(const wf_airspace *air, const wf_station *station,
                          const wf_flight *flight);
void wf_check_pending(const wf_airspace *air, const wf_station *station,
                      const wf_flight *flight);

#endif

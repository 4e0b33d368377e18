// A path along which a flight comes to be as it is, for a report. Private to
// this room.
#ifndef WF_PAIRS_ROUTE_H
#define WF_PAIRS_ROUTE_H

#include "pairs/lanes.h"
#include "pairs/stations.h"

typedef struct wf_airspace {
  wf_inquiry *q;
  wf_lane_graph lanes;
  const wf_stations *stations; // of each stretch
  const wf_scope *onward;      // of each effect
} wf_airspace;

// Fills in the fault's path and landmarks. `name` is among the flight's firsts,
// and the flight is as it arrives at `last`.
void wf_find_route(const wf_airspace *air, const wf_flight *flight, int name,
                   const wf_station *last, wf_open_fault *fault);

#endif

// The code as the flights see it: the places where something waits, counts,
// acts on a cache or is a site. Private to this room.
#ifndef WF_PAIRS_STATIONS_H
#define WF_PAIRS_STATIONS_H

#include "pairs/flights.h"
#include "pairs/inquiry.h"

typedef struct wf_station {
  int instruction;
  const wf_code_site *site; // or NULL
  wf_wait wait;             // before it issues
  wf_queues drained;        // likewise, by a callee
  wf_counting counting;
  wf_numbered_action action;
  wf_flights starts;
} wf_station;

typedef WF_LIST(wf_station) wf_stations;

// Those of each stretch.
wf_stations *wf_find_stations(wf_inquiry *q);

// A flight has two steps to take at a station: it arrives, and it passes. Only
// an `active` lane passes fences and starts flights. `spare` is for their use.
void wf_arrive(const wf_inquiry *q, const wf_station *station,
               wf_flights *flights, wf_flights *spare);
void wf_pass(const wf_inquiry *q, const wf_station *station, bool active,
             wf_flights *flights, wf_flights *spare);
void wf_start_flights(const wf_inquiry *q, const wf_station *station,
                      bool active, wf_flights *flights);

// Whether the waits that no axiom can judge apply to the site.
wf_queues wf_queues_to_drain(const wf_inquiry *q, const wf_code_site *site,
                             const char **doubt);

#endif

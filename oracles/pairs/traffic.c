// Runs the dataflow to its fixed point, and then once more to judge each flight
// at each site.
#include "pairs/traffic.h"

#include "pairs/fenced_pairs.h"
#include "pairs/journeys.h"
#include "pairs/unfenced_pairs.h"
#include "waits/worklist.h"

enum { MOST_FLIGHTS = 4096 };

typedef struct controller {
  wf_airspace air;
  wf_flights *entering; // each visit
  wf_flights now, spare;
} controller;

static void judge_arrivals(const controller *c, const wf_station *station,
                           bool active) {
  for (const wf_flight *flight = c->now.items;
       flight < c->now.items + c->now.count; flight++) {
    wf_role role = flight->shape.fencing.role;
    if (role == WF_ROLE_PENDING)
      wf_check_pending(&c->air, station, flight);
    else if (!active || station->site->is_mark)
      continue;
    else if (role == WF_ROLE_VOLATILE)
      wf_check_volatile_pair(&c->air, station, flight);
    else if (role == WF_ROLE_SCALAR)
      wf_check_scalar_pair(&c->air, station, flight);
    else
      wf_check_fenced_pair(&c->air, station, flight);
  }
}

static void run_visit(controller *c, int index, bool judges) {
  const wf_inquiry *q = c->air.q;
  wf_visit visit = c->air.lanes.visits.items[index];
  const wf_stations *stations = &c->air.stations[visit.stretch];
  c->now.count = 0;
  for (int i = 0; i < c->entering[index].count; i++)
    *WF_PUSH(q->arena, &c->now) = c->entering[index].items[i];
  for (const wf_station *station = stations->items;
       station < stations->items + stations->count; station++) {
    wf_arrive(q, station, &c->now, &c->spare);
    if (judges && station->site && station->site->effects.count)
      judge_arrivals(c, station, visit.active);
    wf_pass(q, station, visit.active, &c->now, &c->spare);
    wf_start_flights(q, station, visit.active, &c->now);
  }
}

static bool starts_any_flight(const wf_inquiry *q,
                              const wf_stations *stations) {
  for (int s = 0; s < q->layout.stretches.count; s++)
    for (int i = 0; i < stations[s].count; i++)
      if (stations[s].items[i].starts.count)
        return true;
  return false;
}

const char *wf_check_traffic(wf_inquiry *q, const wf_scope *onward) {
  controller c = {
      .air = {.q = q, .stations = wf_find_stations(q), .onward = onward}};
  if (!starts_any_flight(q, c.air.stations))
    return NULL;
  if (!wf_lanes_of(q))
    return "its lane masks take too many values to follow";
  c.air.lanes = *wf_lanes_of(q);
  const wf_block_order *order = &c.air.lanes.order;
  c.entering = WF_NEW(q->arena, wf_flights, order->count);
  wf_worklist work = wf_new_worklist(q->arena, order->count);
  for (int rank = 0; rank < order->sorted.count; rank++)
    wf_add_work(&work, rank);
  for (int rank; (rank = wf_take_work(&work)) >= 0;) {
    const wf_indexes *successors =
        &order->successors[order->sorted.items[rank]];
    run_visit(&c, order->sorted.items[rank], false);
    if (c.now.count > MOST_FLIGHTS)
      return "its accesses can be in too many states to follow";
    for (int s = 0; s < successors->count; s++)
      for (int i = 0; i < c.now.count; i++)
        if (wf_add_flight(q->arena, &c.entering[successors->items[s]],
                          c.now.items[i]))
          wf_add_work(&work, order->rank[successors->items[s]]);
  }
  for (int rank = 0; rank < order->sorted.count; rank++)
    run_visit(&c, order->sorted.items[rank], true);
  return NULL;
}

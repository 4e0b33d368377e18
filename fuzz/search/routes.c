// A route earns time by being the first to show a fault. Time is reckoned from
// counts of programs, not from a clock, so that a seeded run repeats.
#include "search/routes.h"

#include <math.h>
#include <string.h>

enum { FROM_IR, FROM_MIR, ROUTE_COUNT };
enum {
  IR_COST = 7,      // of a program, where one from MIR costs 1
  OPENING = 160,    // programs, all from IR
  HALF_LIFE = 4000, // of what a route has earned, in its own cost
};
static const double least_ir_share = 0.25, most_ir_share = 0.5;

struct wf_routes {
  wf_arena *arena;
  wf_map faults; // that have been seen
  double earned[ROUTE_COUNT];
  int lag;
  double *ir_shares; // of the time, for each batch up to `lag` ahead
  double *ir_leads;  // for each target, what IR has had beyond its share
  int opened;        // programs that have been planned, up to OPENING
};

// With nothing found by either, IR has its least.
static double ir_share(const wf_routes *routes) {
  const double *earned = routes->earned;
  return least_ir_share + (most_ir_share - least_ir_share) * earned[FROM_IR] /
                              (earned[FROM_IR] + earned[FROM_MIR] + 1);
}

wf_routes *wf_new_routes(wf_arena *arena, int targets, int lag) {
  assert(targets > 0 && lag > 0);
  wf_routes *routes = WF_NEW(arena, wf_routes, 1);
  *routes = (wf_routes){.arena = arena,
                        .earned[FROM_IR] = 1,
                        .lag = lag,
                        .ir_shares = WF_NEW(arena, double, lag),
                        .ir_leads = WF_NEW(arena, double, targets)};
  for (int i = 0; i < lag; i++)
    routes->ir_shares[i] = ir_share(routes);
  return routes;
}

// A batch costs about the same either way.
int wf_choose_route(wf_routes *routes, const wf_batch *batch, int size) {
  if (routes->opened < OPENING) {
    routes->opened += size;
    return 0;
  }
  double share = routes->ir_shares[batch->number % (uint64_t)routes->lag];
  double *lead = &routes->ir_leads[batch->target];
  bool from_mir = *lead >= 0;
  *lead += size * (from_mir ? -share : 1 - share);
  return from_mir ? size * IR_COST : 0;
}

void wf_credit_route(wf_routes *routes, const wf_batch *batch) {
  for (int i = 0; i < batch->items.count; i++) {
    bool from_mir = wf_is_from_mir(batch->items.items[i].subject);
    routes->earned[from_mir] *= exp2(-(from_mir ? 1.0 : IR_COST) / HALF_LIFE);
  }
  for (int i = 0; i < batch->alarms.count; i++) {
    const wf_alarm *alarm = &batch->alarms.items[i].alarm;
    const char *fault =
        alarm->blame.fault ? alarm->blame.fault : alarm->signature;
    bool *seen =
        WF_MAP_GET(routes->arena, &routes->faults, fault, strlen(fault), bool);
    routes->earned[wf_is_from_mir(alarm->subject)] += !*seen;
    *seen = true;
  }
  routes->ir_shares[batch->number % (uint64_t)routes->lag] = ir_share(routes);
}

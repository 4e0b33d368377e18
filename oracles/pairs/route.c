// A breadth-first search with that one first end, and then a replay.
#include "pairs/route.h"

#include <string.h>

enum { MOST_LEGS = 20000, MOST_ROUTES = 100 };

// The flight enters a visit at a station.
typedef struct leg {
  int visit, station;
  int parent; // or -1, if the station before has started it
  wf_flight flight;
} leg;

typedef struct search {
  const wf_airspace *air;
  wf_arena *arena; // its own
  const wf_flight *goal;
  const wf_station *last;
  WF_LIST(leg) legs;
  wf_map seen;
  wf_flights one, spare;
  wf_open_fault *fault; // while replaying
} search;

static const wf_stations *stations_of(const search *s, int visit) {
  return &s->air->stations[s->air->lanes.visits.items[visit].stretch];
}

static void add_leg(search *s, leg added) {
  struct {
    int visit, station;
    wf_flight_shape shape;
    uint8_t ages[WF_FLIGHT_SLOTS];
  } key;
  memset(&key, 0, sizeof key);
  key.visit = added.visit;
  key.station = added.station;
  key.shape = added.flight.shape;
  memcpy(key.ages, added.flight.ages, sizeof key.ages);
  bool *seen = WF_MAP_GET(s->arena, &s->seen, &key, sizeof key, bool);
  if (!*seen)
    *WF_PUSH(s->arena, &s->legs) = added;
  *seen = true;
}

static void record(search *s, int instruction, bool is_landmark) {
  wf_arena *arena = s->air->q->arena;
  if (!s->fault)
    return;
  if (!s->fault->path.count ||
      s->fault->path.items[s->fault->path.count - 1] != instruction)
    *WF_PUSH(arena, &s->fault->path) = instruction;
  if (is_landmark)
    *WF_PUSH(arena, &s->fault->landmarks) = instruction;
}

// Returns whether it arrives at the goal. The flight is left in `one`.
static bool fly(search *s, const leg *from) {
  const wf_inquiry *q = s->air->q;
  const wf_visit *visit = &s->air->lanes.visits.items[from->visit];
  const wf_stations *stations = stations_of(s, from->visit);
  const wf_stretch *stretch = &q->layout.stretches.items[visit->stretch];
  s->one.count = 0;
  *WF_PUSH(q->arena, &s->one) = from->flight;
  if (!from->station && stretch->first < stretch->end &&
      q->layout.code[stretch->first].opcode->unit == WF_UNIT_LABEL)
    record(s, stretch->first, false);
  for (int i = from->station; i < stations->count && s->one.count; i++) {
    const wf_station *station = &stations->items[i];
    wf_arrive(q, station, &s->one, &s->spare);
    if (station == s->last && s->one.count &&
        (visit->active || s->goal->shape.fencing.role == WF_ROLE_PENDING) &&
        memcmp(&s->one.items->shape, &s->goal->shape, sizeof s->goal->shape) ==
            0)
      return true;
    int length = s->one.count ? s->one.items->shape.residue.length : 0;
    wf_pass(q, station, visit->active, &s->one, &s->spare);
    if (!station->site || !station->site->is_mark)
      record(s, station->instruction,
             s->one.count && s->one.items->shape.residue.length > length);
  }
  if (stretch->taken >= 0)
    record(s, stretch->end - 1, false);
  return false;
}

static void add_starts(search *s, int name) {
  const wf_flight_shape *goal = &s->goal->shape;
  for (int v = 0; v < s->air->lanes.visits.count; v++)
    for (int i = 0; i < stations_of(s, v)->count; i++) {
      const wf_flights *starts = &stations_of(s, v)->items[i].starts;
      for (const wf_flight *each = starts->items;
           each < starts->items + starts->count; each++)
        if (wf_has_bit(each->firsts, name) &&
            each->shape.fencing.role == goal->fencing.role &&
            memcmp(&each->shape.first, &goal->first, sizeof goal->first) == 0 &&
            (s->air->lanes.visits.items[v].active ||
             goal->fencing.role == WF_ROLE_PENDING))
          add_leg(s, (leg){v, i + 1, -1, *each});
    }
}

static void replay(search *s, int last_leg, wf_open_fault *fault) {
  wf_indexes legs = {0};
  for (int at = last_leg; at >= 0; at = s->legs.items[at].parent)
    *WF_PUSH(s->arena, &legs) = at;
  const leg *first = &s->legs.items[legs.items[legs.count - 1]];
  const wf_station *start =
      &stations_of(s, first->visit)->items[first->station - 1];
  s->fault = fault;
  *WF_PUSH(s->air->q->arena, &fault->landmarks) = start->instruction;
  if (!start->site || start->site->kind != WF_EFFECT_ENTRY)
    record(s, start->instruction, false);
  while (legs.count)
    fly(s, &s->legs.items[legs.items[--legs.count]]);
}

void wf_find_route(const wf_airspace *air, const wf_flight *flight, int name,
                   const wf_station *last, wf_open_fault *fault) {
  search s = {
      .air = air, .arena = wf_arena_new(), .goal = flight, .last = last};
  if (air->q->verdict.faults.count <= MOST_ROUTES)
    add_starts(&s, name);
  for (int at = 0; at < s.legs.count && at < MOST_LEGS && !s.fault; at++) {
    const wf_indexes *next =
        &air->lanes.order.successors[s.legs.items[at].visit];
    if (fly(&s, &s.legs.items[at]))
      replay(&s, at, fault);
    for (int i = 0; !s.fault && s.one.count && i < next->count; i++)
      add_leg(&s, (leg){next->items[i], 0, at, s.one.items[0]});
  }
  *WF_PUSH(air->q->arena, &fault->path) =
      *WF_PUSH(air->q->arena, &fault->landmarks) = last->instruction;
  wf_arena_free(s.arena);
}

// Which flights each site starts, and what each station does to those in the
// air.
#include "pairs/stations.h"

#include "hardware/precautions.h"

#include <string.h>

// A callee waits for all else (AMDGPUUsage, "Calling Conventions").
static const wf_queues outliving =
    WF_IN(STORE) | WF_IN(ASYNC_LOAD) | WF_IN(ASYNC_STORE) | WF_IN(TENSOR);

typedef struct builder {
  wf_inquiry *q;
  const wf_device *device;
  wf_instruction actions[WF_MAX_CACHE_INSTRUCTIONS];
  int action_count;
  bool has_scalar_load, follows_pending;
} builder;

wf_queues wf_queues_to_drain(const wf_inquiry *q, const wf_code_site *site,
                             const char **doubt) {
  const wf_effect *effect =
      site->effects.count ? &q->effects[site->effects.items[0]] : NULL;
  if (!effect || (site->kind != WF_EFFECT_STORE &&
                  !(site->signals && effect->scope == WF_WORKGROUP)))
    return 0;
  return wf_precaution_before(
      &q->subject->target, site->signals ? WF_EVENT_SIGNAL : WF_EVENT_STORE,
      effect->is_volatile && effect->ordering == WF_PLAIN &&
          site->spaces & effect->spaces & WF_GLOBAL,
      doubt);
}

static wf_queues queues_of(const builder *b, const wf_code_site *site,
                           wf_side_of_pair side) {
  if (site->kind == WF_EFFECT_BARRIER)
    return 0;
  return wf_counting_of(b->device, &b->q->layout.code[site->instruction],
                        side == WF_IN_LOCAL ? WF_FLAT_LDS : WF_FLAT_GLOBAL)
      .joins;
}

static void start(builder *b, wf_station *station, wf_fencing fencing,
                  wf_end end, wf_queues queues, int name) {
  end.space = (uint8_t)wf_space_of_side(fencing.side);
  if (end.space == WF_LOCAL && end.kind != WF_END_COPY)
    end.bits = end.scope = 0;
  wf_flight flight =
      wf_new_flight(fencing, end, queues, wf_one_bit(b->q->arena, name));
  if (!wf_flight_is_over(&flight))
    wf_add_flight(b->q->arena, &station->starts, flight);
}

// Before the entry, anything may have been issued. After a call, only a store
// can still be in flight.
static void start_foreign(builder *b, wf_station *station, wf_fencing fencing,
                          wf_end_kind kind, int name) {
  wf_traffic traffic = fencing.side == WF_IN_LOCAL ? WF_TRAFFIC_LDS
                       : kind == WF_END_LOAD       ? WF_TRAFFIC_LOAD
                                                   : WF_TRAFFIC_STORE;
  wf_queues queues =
      kind == WF_END_BARRIER
          ? 0
          : wf_queues_of_traffic(b->device->target.family, traffic);
  queues &= station->site->kind == WF_EFFECT_CALL ? outliving
            : b->q->layout.callable               ? ~0U
                                                  : 0;
  start(b, station, fencing,
        (wf_end){.kind = (uint8_t)kind,
                 .widest = fencing.role != WF_ROLE_DATA &&
                           fencing.side == WF_IN_GLOBAL},
        queues, name);
}

static void start_fenced(builder *b, wf_station *station, wf_fencing fencing,
                         int name) {
  const wf_code_site *site = station->site;
  bool reads = fencing.role == WF_ROLE_FLAG || fencing.role == WF_ROLE_RELAY;
  for (int i = 0; i < site->outlasted.count; i++)
    wf_pass_effect(&b->q->source.rules,
                   &b->q->effects[site->outlasted.items[i]], &fencing);
  if (site->kind != WF_EFFECT_ENTRY && site->kind != WF_EFFECT_CALL) {
    if (fencing.side == WF_IN_BARRIER
            ? site->leaves
            : site->spaces & wf_space_of_side(fencing.side))
      start(b, station, fencing, site->end, queues_of(b, site, fencing.side),
            name);
  } else if (fencing.side == WF_IN_BARRIER) {
    start_foreign(b, station, fencing, WF_END_BARRIER, name);
  } else {
    if (reads || fencing.role == WF_ROLE_DATA)
      start_foreign(b, station, fencing, WF_END_LOAD, name);
    if (!reads)
      start_foreign(b, station, fencing, WF_END_STORE, name);
  }
}

static void start_for_effect(builder *b, wf_station *station, int index) {
  const wf_effect *effect = &b->q->effects[index];
  const wf_code_site *site = station->site;
  int name = b->q->sites.names[index];
  wf_fencing fencings[WF_MOST_FENCINGS];
  int count = wf_start_fencings(&b->q->source.rules, effect, fencings);
  for (int i = 0; i < count; i++)
    if (wf_has_bit(b->q->demands.wanted[fencings[i].role], name))
      start_fenced(b, station, fencings[i], name);
  if (!wf_is_access(effect) || site->kind == WF_EFFECT_COPY ||
      !(site->spaces & effect->spaces & WF_GLOBAL))
    return;
  wf_queues queues = queues_of(b, site, WF_IN_GLOBAL);
  if (effect->is_volatile && effect->ordering == WF_PLAIN)
    start(b, station, (wf_fencing){.role = WF_ROLE_VOLATILE}, site->end, queues,
          name);
  // These go by the site, whose effects say what it may alias.
  if (b->has_scalar_load &&
      (site->end.route == WF_ROUTE_SCALAR || site->kind != WF_EFFECT_LOAD))
    start(b, station, (wf_fencing){.role = WF_ROLE_SCALAR}, site->end, queues,
          (int)(site - b->q->sites.all.items));
}

// These go by the instruction, plus 1. The caller's stores are 0.
static void start_pending(builder *b, wf_station *station) {
  wf_fencing fencing = {.role = WF_ROLE_PENDING};
  const wf_code_site *site = station->site;
  if (site && (site->kind == WF_EFFECT_CALL ||
               (site->kind == WF_EFFECT_ENTRY && b->q->layout.callable)))
    start(b, station, fencing, (wf_end){0},
          wf_queues_of_traffic(b->device->target.family, WF_TRAFFIC_STORE) &
              outliving,
          0);
  bool accesses = site && !site->note.unshared &&
                  site->kind >= WF_EFFECT_LOAD && site->kind <= WF_EFFECT_COPY;
  if (accesses ||
      (station->action.number >= 0 && station->action.action.writes_back_to))
    start(b, station, fencing, (wf_end){0}, station->counting.joins,
          station->instruction + 1);
  fencing.is_copy = true; // for the marks
  if (accesses && site->effects.count &&
      b->q->effects[site->effects.items[0]].asynchronous)
    start(b, station, fencing, (wf_end){0}, station->counting.joins,
          station->instruction + 1);
}

static wf_numbered_action number_action(builder *b,
                                        const wf_instruction *instruction) {
  wf_numbered_action found = {.number = -1};
  if (!wf_has_trait(instruction, WF_CLASS_ACTS_ON_CACHE))
    return found;
  if (!wf_cache_action_of(&b->q->machine, instruction, &found.action))
    wf_doubt(b->q, WF_OBLIGATION_MEANING, WF_NO_EFFECT,
             "the model has no meaning for %s on %s", instruction->opcode->name,
             b->device->target.processor);
  for (int i = 0; i < b->action_count; i++) {
    const wf_instruction *listed = &b->actions[i];
    if (listed->opcode->hash == instruction->opcode->hash &&
        listed->scope == instruction->scope &&
        listed->bits == (instruction->bits & (WF_BIT_SC0 | WF_BIT_SC1)))
      found.number = i;
  }
  return found;
}

static wf_flat_space flat_space_of(const wf_inquiry *q,
                                   const wf_code_site *site) {
  unsigned spaces = site && site->effects.count ? 0 : WF_GLOBAL | WF_LOCAL;
  for (int i = 0; site && i < site->effects.count; i++)
    spaces |= q->effects[site->effects.items[i]].spaces;
  return spaces == WF_GLOBAL  ? WF_FLAT_GLOBAL
         : spaces == WF_LOCAL ? WF_FLAT_LDS
                              : WF_FLAT_UNKNOWN;
}

static void add_station(builder *b, wf_stations *stations, int at,
                        const wf_code_site *site) {
  wf_station station = {.instruction = at, .site = site, .action.number = -1};
  if (!site || (!site->is_mark && site->kind != WF_EFFECT_ENTRY)) {
    const wf_instruction *instruction = &b->q->layout.code[at];
    station.wait = wf_awaited_by(b->device, instruction);
    station.counting =
        wf_counting_of(b->device, instruction, flat_space_of(b->q, site));
    station.action = number_action(b, instruction);
    station.drained = site && site->kind == WF_EFFECT_CALL ? ~outliving : 0;
  }
  if (!site && !station.wait.counters && !station.counting.joins &&
      station.action.number < 0)
    return;
  for (int i = 0; site && !site->is_mark && i < site->effects.count; i++)
    start_for_effect(b, &station, site->effects.items[i]);
  if (b->follows_pending)
    start_pending(b, &station);
  *WF_PUSH(b->q->arena, stations) = station;
}

wf_stations *wf_find_stations(wf_inquiry *q) {
  builder b = {.q = q, .device = &q->machine.device};
  const wf_code_site *sites = q->sites.all.items,
                     *end = sites + q->sites.all.count;
  const char *doubt;
  b.action_count = wf_list_cache_instructions(&q->machine, q->arena, b.actions);
  for (const wf_code_site *site = sites; site < end; site++) {
    b.has_scalar_load |=
        site->effects.count && site->end.route == WF_ROUTE_SCALAR;
    b.follows_pending |=
        (site->effects.count && site->kind == WF_EFFECT_WAIT) ||
        wf_queues_to_drain(q, site, &doubt);
  }
  wf_stations *stations =
      WF_NEW(q->arena, wf_stations, q->layout.stretches.count);
  for (int s = 0; s < q->layout.stretches.count; s++) {
    const wf_stretch *stretch = &q->layout.stretches.items[s];
    for (int at = stretch->first;
         q->layout.order.rank[s] >= 0 && at <= stretch->end; at++) {
      bool is_site = false;
      for (; sites < end && sites->spot.block == s && sites->instruction == at;
           sites++) {
        is_site = !sites->is_mark && sites->kind != WF_EFFECT_ENTRY;
        add_station(&b, &stations[s], at, sites);
      }
      if (!is_site && at < stretch->end &&
          q->layout.code[at].opcode->unit >= WF_UNIT_CONTROL)
        add_station(&b, &stations[s], at, NULL);
    }
  }
  return stations;
}

// A flight whose shape has changed may have become one with another.
static void set_aside(const wf_inquiry *q, wf_flights *flights, int index,
                      wf_flights *spare) {
  if (!wf_flight_is_over(&flights->items[index]))
    *WF_PUSH(q->arena, spare) = flights->items[index];
  flights->items[index] = flights->items[--flights->count];
}

static void put_back(const wf_inquiry *q, wf_flights *flights,
                     wf_flights *spare) {
  while (spare->count)
    wf_add_flight(q->arena, flights, spare->items[--spare->count]);
}

void wf_arrive(const wf_inquiry *q, const wf_station *station,
               wf_flights *flights, wf_flights *spare) {
  for (int i = flights->count - 1; i >= 0; i--)
    if (wf_await_flight(&q->machine.device, station->wait, station->drained,
                        &flights->items[i]))
      set_aside(q, flights, i, spare);
  put_back(q, flights, spare);
}

// Of several effects that a site may be, it passes the first. They differ only
// where a compiler has merged them, which the source's own paths then show.
void wf_pass(const wf_inquiry *q, const wf_station *station, bool active,
             wf_flights *flights, wf_flights *spare) {
  const wf_code_site *site = station->site;
  const wf_effect *effect = active && site && site->effects.count
                                ? &q->effects[site->effects.items[0]]
                                : NULL;
  for (int i = flights->count - 1; i >= 0; i--) {
    wf_flight *flight = &flights->items[i];
    wf_fencing before = flight->shape.fencing;
    wf_age_flight(station->counting.ages, flight);
    if (effect && wf_effect_orders(effect))
      wf_pass_effect(&q->source.rules, effect, &flight->shape.fencing);
    if (before.role == WF_ROLE_PENDING && before.is_copy &&
        before.marks < WF_MOST_MARKS && site && site->effects.count &&
        q->effects[site->effects.items[0]].is_async_mark)
      flight->shape.fencing.marks++;
    if ((station->action.number >= 0 &&
         wf_add_action(station->action, station->counting.joins, flight)) ||
        memcmp(&before, &flight->shape.fencing, sizeof before) != 0)
      set_aside(q, flights, i, spare);
  }
  put_back(q, flights, spare);
}

void wf_start_flights(const wf_inquiry *q, const wf_station *station,
                      bool active, wf_flights *flights) {
  for (int i = 0; i < station->starts.count; i++)
    if (active ||
        station->starts.items[i].shape.fencing.role == WF_ROLE_PENDING)
      wf_add_flight(q->arena, flights, station->starts.items[i]);
}

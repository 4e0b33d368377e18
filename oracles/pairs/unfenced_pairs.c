// These flights are over once they are complete, bar a write before a scalar
// load, so most code has none left to judge.
#include "pairs/unfenced_pairs.h"

#include "isa/wait.h"
#include "pairs/aliasing.h"

#include <string.h>

typedef struct pair {
  const wf_airspace *air;
  const wf_station *station;
  const wf_flight *flight;
  wf_obligation_kind kind;
  int name;          // of the first end, in the flight
  int first, second; // effects
  int owner;
} pair;

static void examine(pair p, wf_overlap overlap) {
  wf_inquiry *q = p.air->q;
  wf_pair_question question = {.kind = (uint8_t)p.kind,
                               .is_volatile =
                                   p.kind == WF_OBLIGATION_VOLATILE_ORDER,
                               .first = p.flight->shape.first,
                               .second = p.station->site->end,
                               .residue = p.flight->shape.residue};
  question.second.space = WF_GLOBAL;
  wf_reply reply =
      q->subject->examiner.ask(q->subject->examiner.context, &question);
  wf_open_fault *fault = NULL;
  if (reply.soundness == WF_INCONCLUSIVE)
    wf_doubt(q, p.kind, p.owner, "%s", reply.reason);
  else if (reply.soundness == WF_UNSOUND && overlap == WF_OVERLAP_POSSIBLE)
    wf_doubt(q, p.kind, p.owner,
             "nothing orders it with %s, which it may or may not overlap",
             wf_name_effect(q, p.first + p.second - p.owner));
  else if (reply.soundness == WF_UNSOUND)
    fault = wf_new_open_fault(q, p.kind, p.owner, &question, sizeof question);
  if (!fault)
    return;
  fault->effects[0] = p.first;
  fault->effects[1] = p.second;
  fault->question = WF_COPY(q->arena, &question, 1);
  wf_find_route(p.air, p.flight, p.name, p.station, fault);
}

// The parts of one wide access, and two accesses to one word, need no wait.
void wf_check_volatile_pair(const wf_airspace *air, const wf_station *station,
                            const wf_flight *flight) {
  const wf_inquiry *q = air->q;
  int second = station->site->effects.items[0];
  const wf_effect *later = &q->effects[second];
  if (!later->is_volatile || later->ordering != WF_PLAIN ||
      !(station->site->spaces & later->spaces & WF_GLOBAL))
    return;
  WF_EACH_BIT (first, flight->firsts)
    if (first != q->sites.names[second] &&
        !wf_have_same_address(q->effects[first].pointee, later->pointee) &&
        wf_reaches(&q->source.order, q->source.spots[first],
                   q->source.spots[second]))
      examine((pair){air, station, flight, WF_OBLIGATION_VOLATILE_ORDER, first,
                     first, second, second},
              WF_OVERLAP_CERTAIN);
}

void wf_check_scalar_pair(const wf_airspace *air, const wf_station *station,
                          const wf_flight *flight) {
  const wf_inquiry *q = air->q;
  const wf_code_site *later = station->site;
  bool load_first = flight->shape.first.route == WF_ROUTE_SCALAR;
  if (load_first
          ? later->kind != WF_EFFECT_STORE && later->kind != WF_EFFECT_UPDATE
          : later->end.route != WF_ROUTE_SCALAR)
    return;
  WF_EACH_BIT (name, flight->firsts) {
    const wf_code_site *earlier = &q->sites.all.items[name];
    int first = earlier->effects.items[0], second = later->effects.items[0];
    wf_overlap overlap = later->spaces & WF_GLOBAL
                             ? wf_sites_overlap(q, earlier, later, WF_GLOBAL)
                             : WF_OVERLAP_NEVER;
    overlap = wf_overlap_as_scalar(q, load_first ? earlier : later,
                                   load_first ? second : first, overlap);
    if (overlap)
      examine((pair){air, station, flight, WF_OBLIGATION_SCALAR_LOAD, name,
                     first, second, load_first ? first : second},
              overlap);
  }
}

// The counts of `wait` that would have completed the flight.
static wf_wait missing_wait(const wf_device *device, wf_wait wait,
                            const wf_flight *flight) {
  wf_wait missing = {0};
  for (int slot = 0; slot < 2; slot++) {
    uint8_t queue = flight->shape.queues[slot];
    if (queue == WF_EMPTY_SLOT ||
        !wf_has_left(device, queue, flight->ages[slot], wait))
      continue;
    wf_counter counter = wf_queue_counter(device->target.family, queue);
    if (wait.counters >> counter & 1) {
      missing.counters |= (uint16_t)(1U << counter);
      missing.count[counter] = wait.count[counter];
    }
  }
  return missing;
}

// What a wait of the source asks of the flight, and the code has not done.
static wf_wait unmet_part(const wf_device *device, const wf_effect *asked,
                          const wf_flight *flight) {
  const wf_fencing *fencing = &flight->shape.fencing;
  wf_family family = device->target.family;
  if (asked->is_async_mark || asked->awaits_marks != fencing->is_copy)
    return (wf_wait){0};
  if (!asked->awaits_marks)
    return missing_wait(
        device, wf_decode_wait(family, asked->name, asked->wait_immediate),
        flight);
  wf_wait missing = {0};
  uint8_t queue = flight->shape.queues[0];
  if (fencing->marks > asked->wait_immediate && queue != WF_EMPTY_SLOT) {
    wf_counter counter = wf_queue_counter(family, queue);
    int most = wf_counter_limit(family, counter) - 1;
    missing.counters = (uint16_t)(1U << counter);
    missing.count[counter] =
        (uint8_t)(flight->ages[0] < most ? flight->ages[0] : most);
  }
  return missing;
}

static void check_wait(const wf_airspace *air, const wf_station *station,
                       const wf_flight *flight) {
  wf_inquiry *q = air->q;
  wf_family family = q->subject->target.family;
  int owner = station->site->effects.items[0],
      name = wf_next_bit(flight->firsts, 0);
  wf_wait missing = unmet_part(&q->machine.device, &q->effects[owner], flight);
  if (!missing.counters)
    return;
  wf_traffic traffic =
      name ? wf_traffic_of(&q->layout.code[name - 1]) : WF_TRAFFIC_STORE;
  const char *word = traffic == WF_TRAFFIC_WRITE_BACK ||
                             (name && wf_has_trait(&q->layout.code[name - 1],
                                                   WF_CLASS_ACTS_ON_CACHE))
                         ? "writeback"
                         : wf_traffic_rows[traffic].word;
  wf_open_fault *fault =
      wf_new_open_fault(q, WF_OBLIGATION_WAIT, owner, word, strlen(word));
  if (!fault)
    return;
  int site = name ? q->sites.of_instruction[name - 1] : -1;
  if (site >= 0 && q->sites.all.items[site].effects.count)
    fault->effects[0] = q->sites.all.items[site].effects.items[0];
  fault->effects[1] = owner;
  fault->kind = WF_FAULT_WAIT_HAZARD;
  fault->signature = wf_format(q->arena, "wait:%s", word);
  fault->summary = wf_format(
      q->arena,
      "The source waits here, and the code goes on with %s in flight.",
      name ? q->layout.code[name - 1].opcode->name
           : "another function's store");
  wf_insert_wait(q->arena, family, (wf_place){0, 0, station->instruction},
                 missing, &fault->repair);
  wf_find_route(air, flight, name, station, fault);
}

void wf_check_pending(const wf_airspace *air, const wf_station *station,
                      const wf_flight *flight) {
  const char *doubt = NULL;
  if (station->site->kind == WF_EFFECT_WAIT)
    check_wait(air, station, flight);
  else if (wf_queues_to_drain(air->q, station->site, &doubt) &
           wf_queues_of_first(flight))
    wf_doubt(air->q, WF_OBLIGATION_PRECAUTIONS, WF_NO_EFFECT,
             "at line %d, the code %s",
             air->q->effects[station->site->effects.items[0]].line, doubt);
}

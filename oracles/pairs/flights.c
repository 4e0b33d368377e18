// Leaving an action out of a residue can only weaken it, so the rules for that
// can raise a false alarm, and never hide a fault.
#include "pairs/flights.h"

#include <assert.h>
#include <string.h>

// No counter's field holds more.
enum { OLDEST = 64 };

wf_flight wf_new_flight(wf_fencing fencing, wf_end first, wf_queues queues,
                        wf_bits firsts) {
  wf_flight flight = {.shape = {.fencing = fencing, .first = first},
                      .firsts = firsts};
  memset(flight.shape.queues, WF_EMPTY_SLOT, sizeof flight.shape.queues);
  memset(flight.shape.residue.done, WF_NEVER_DONE,
         sizeof flight.shape.residue.done);
  queues &= WF_COMPLETION_QUEUES;
  flight.shape.residue.done[0] = queues ? WF_NEVER_DONE : 0;
  for (int slot = 0; queues; slot++, queues &= queues - 1) {
    assert(slot < 2);
    flight.shape.queues[slot] = (uint8_t)__builtin_ctz(queues);
  }
  return flight;
}

// A pair is at its worst with the fewest younger accesses, since a wait is then
// least likely to complete it. A wait that was asked for covers most with most.
static bool is_no_better(const wf_flight *a, const wf_flight *b) {
  bool oldest_counts =
      a->shape.fencing.role == WF_ROLE_PENDING && !a->shape.fencing.is_copy;
  for (int slot = 0; slot < WF_FLIGHT_SLOTS; slot++)
    if (oldest_counts ? a->ages[slot] < b->ages[slot]
                      : a->ages[slot] > b->ages[slot])
      return false;
  return true;
}

bool wf_add_flight(wf_arena *arena, wf_flights *list, wf_flight added) {
  wf_flight *same = NULL;
  for (wf_flight *each = list->items;
       each < list->items + list->count && added.firsts.count; each++) {
    if (memcmp(&each->shape, &added.shape, sizeof added.shape) != 0 ||
        !is_no_better(each, &added))
      continue;
    if (memcmp(each->ages, added.ages, sizeof added.ages) == 0)
      same = each;
    else
      added.firsts = wf_bits_without(arena, added.firsts, each->firsts);
  }
  if (!added.firsts.count)
    return false;
  if (!same) {
    *WF_PUSH(arena, list) = added;
    return true;
  }
  const uint64_t *before = same->firsts.words;
  same->firsts = wf_bits_with(arena, same->firsts, added.firsts);
  return same->firsts.words != before;
}

bool wf_await_flight(const wf_device *device, wf_wait wait, wf_queues drained,
                     wf_flight *flight) {
  wf_flight_shape *shape = &flight->shape;
  bool changed = false;
  for (int slot = 0; slot < 2 + shape->residue.length; slot++) {
    uint8_t queue = shape->queues[slot];
    if (queue == WF_EMPTY_SLOT ||
        !(drained >> queue & 1 ||
          wf_has_left(device, queue, flight->ages[slot], wait)))
      continue;
    shape->queues[slot] = WF_EMPTY_SLOT;
    flight->ages[slot] = 0;
    if (slot > 1 || !wf_queues_of_first(flight))
      shape->residue.done[slot > 1 ? slot - 1 : 0] = shape->residue.length;
    changed = true;
  }
  return changed;
}

static bool bears_on(wf_cache_action action, const wf_flight_shape *shape) {
  switch ((wf_role)shape->fencing.role) {
  case WF_ROLE_DATA:
    return action.writes_back_to && shape->fencing.side == WF_IN_GLOBAL;
  case WF_ROLE_FLAG:
    return action.invalidates;
  case WF_ROLE_RELAY:
  case WF_ROLE_SEQ_CST:
    return action.writes_back_to || action.invalidates;
  case WF_ROLE_SCALAR:
    return action.invalidates && action.scalar &&
           shape->first.route != WF_ROUTE_SCALAR;
  case WF_ROLE_VOLATILE:
  case WF_ROLE_PENDING:
  case WF_ROLE_COUNT:
    break;
  }
  return false;
}

// A repeated action is kept if it follows some other for the first time, as the
// last of "gl0, gl1, gl0" does. The count starts again once the first end is
// complete.
static bool is_repeat(const wf_residue *residue, int number) {
  uint32_t seen = 0;
  bool repeat = false;
  for (int i = residue->done[0] == WF_NEVER_DONE ? 0 : residue->done[0];
       i < residue->length; i++) {
    repeat = residue->actions[i] == number ||
             (repeat && seen >> residue->actions[i] & 1);
    seen |= 1U << residue->actions[i];
  }
  return repeat;
}

bool wf_add_action(wf_numbered_action action, wf_queues queues,
                   wf_flight *flight) {
  wf_flight_shape *shape = &flight->shape;
  wf_residue *residue = &shape->residue;
  if (!bears_on(action.action, shape) || is_repeat(residue, action.number))
    return false;
  queues &= WF_COMPLETION_QUEUES;
  shape->truncated = residue->length == WF_LONGEST_RESIDUE;
  if (shape->truncated)
    return true;
  shape->queues[2 + residue->length] =
      queues ? (uint8_t)__builtin_ctz(queues) : WF_EMPTY_SLOT;
  residue->actions[residue->length++] = (uint8_t)action.number;
  return true;
}

void wf_age_flight(wf_queues aged, wf_flight *flight) {
  for (int slot = 0; slot < 2 + flight->shape.residue.length; slot++) {
    uint8_t queue = flight->shape.queues[slot];
    if (queue != WF_EMPTY_SLOT && aged >> queue & 1 &&
        !wf_queue_rows[queue].unordered && flight->ages[slot] < OLDEST)
      flight->ages[slot]++;
  }
}

bool wf_flight_is_over(const wf_flight *flight) {
  const wf_flight_shape *shape = &flight->shape;
  return shape->residue.done[0] != WF_NEVER_DONE &&
         shape->fencing.role >= WF_ROLE_VOLATILE &&
         (shape->fencing.role != WF_ROLE_SCALAR ||
          shape->first.route == WF_ROUTE_SCALAR);
}

wf_queues wf_queues_of_first(const wf_flight *flight) {
  wf_queues queues = 0;
  for (int slot = 0; slot < 2; slot++)
    if (flight->shape.queues[slot] != WF_EMPTY_SLOT)
      queues |= (wf_queues)1 << flight->shape.queues[slot];
  return queues;
}

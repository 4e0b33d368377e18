// First ends on their way through the code: what each has passed, and what of
// it is still in flight. Private to this room.
#ifndef WF_PAIRS_FLIGHTS_H
#define WF_PAIRS_FLIGHTS_H

#include "hardware/machine.h"
#include "pairs/demands.h"
#include "verdict/question.h"
#include "waits/counters.h"

// The first end has two, since a flat access is in two queues. Each action of
// the residue has one.
enum { WF_FLIGHT_SLOTS = 2 + WF_LONGEST_RESIDUE, WF_EMPTY_SLOT = UINT8_MAX };

// It is compared as bytes.
typedef struct wf_flight_shape {
  wf_fencing fencing;
  wf_end first;
  wf_residue residue;
  bool truncated; // an action did not fit
  uint8_t queues[WF_FLIGHT_SLOTS];
} wf_flight_shape;

typedef struct wf_flight {
  wf_flight_shape shape;
  uint8_t ages[WF_FLIGHT_SLOTS]; // younger accesses in each slot's queue
  wf_bits firsts;
} wf_flight;

typedef WF_LIST(wf_flight) wf_flights;

// A cache instruction, by its number among wf_list_cache_instructions.
typedef struct wf_numbered_action {
  int number; // or -1
  wf_cache_action action;
} wf_numbered_action;

wf_flight wf_new_flight(wf_fencing fencing, wf_end first, wf_queues queues,
                        wf_bits firsts);
// Leaves out the first ends that are there already, and in no better state.
// Returns whether any was added.
bool wf_add_flight(wf_arena *arena, wf_flights *list, wf_flight added);

// Each of these returns whether the flight's shape changed.
// What is in one of the `drained` queues leaves it, whatever the wait.
bool wf_await_flight(const wf_device *device, wf_wait wait, wf_queues drained,
                     wf_flight *flight);
bool wf_add_action(wf_numbered_action action, wf_queues queues,
                   wf_flight *flight);
void wf_age_flight(wf_queues aged, wf_flight *flight);

// Whether nothing more can be asked of it.
bool wf_flight_is_over(const wf_flight *flight);
// The queues that its first end is in.
wf_queues wf_queues_of_first(const wf_flight *flight);

#endif

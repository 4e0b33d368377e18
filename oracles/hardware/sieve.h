// Whether an outcome is sought, while its slots are picked one by one.
#ifndef WF_HARDWARE_SIEVE_H
#define WF_HARDWARE_SIEVE_H

#include "graph/outcome.h"
#include "graph/proposition.h"

// With neither member, every outcome is sought.
typedef struct wf_sought {
  const wf_outcomes *allowed;  // those that match none of these
  const wf_proposition *state; // or those of which this is true
} wf_sought;

typedef WF_LIST(wf_proposition) wf_propositions;

typedef enum wf_sifting {
  WF_MAYBE_SOUGHT,
  WF_SOUGHT,
  WF_NOT_SOUGHT
} wf_sifting;

typedef struct wf_sieve {
  wf_arena *arena;
  wf_sought sought;
  uint32_t *values; // of the slots, filled in by the caller
  bool *picked;
  // At each depth, the allowed outcomes that still match.
  struct {
    int *items, count;
  } *matching;
  int depth;
  wf_sifting *terms; // of the state
} wf_sieve;

wf_sieve wf_start_sieve(wf_arena *arena, wf_sought sought, int slots);
// Takes in those of the slots from `first` up to `end` that are `picked`.
void wf_push_slots(wf_sieve *sieve, int first, int end);
// Undoes the last push, and leaves its slots unpicked.
void wf_pop_slots(wf_sieve *sieve, int first, int end);
// What holds whatever the slots that are not picked turn out to be.
wf_sifting wf_sift(const wf_sieve *sieve);
// Whether the slot's value can still make a difference.
bool wf_slot_matters(const wf_sieve *sieve, int slot);

#endif

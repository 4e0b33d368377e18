// Seeded random numbers (SplitMix64), the same on every machine.
#ifndef WF_BASE_RANDOM_H
#define WF_BASE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wf_random {
  uint64_t state; // any value is a seed
} wf_random;

uint64_t wf_random_next(wf_random *random);
int wf_random_below(wf_random *random, int bound);
bool wf_random_percent(wf_random *random, int percent);

#endif

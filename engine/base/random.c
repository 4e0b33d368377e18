// SplitMix64 (Steele, Lea and Flood, 2014).
#include "base/random.h"

#include <assert.h>

uint64_t wf_random_next(wf_random *random) {
  uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

int wf_random_below(wf_random *random, int bound) {
  assert(bound > 0);
  return (int)((wf_random_next(random) >> 32) * (uint64_t)bound >> 32);
}

bool wf_random_percent(wf_random *random, int percent) {
  return wf_random_below(random, 100) < percent;
}

// Weakening code at random, so that a measurement meets unsound code too.
#ifndef WF_BENCH_WEAKEN_H
#define WF_BENCH_WEAKEN_H

#include "base/random.h"
#include "isa/assembly.h"

// A copy in which one thread has lost a wait, a cache action or a load's bits.
const wf_code *wf_weaken_code(wf_arena *arena, wf_random *random,
                              const wf_code *threads, int count);

#endif

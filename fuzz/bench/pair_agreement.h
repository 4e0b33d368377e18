// Setting `validate`, on a generated program's IR, against `check` on the
// program itself.
#ifndef WF_BENCH_PAIR_AGREEMENT_H
#define WF_BENCH_PAIR_AGREEMENT_H

#include "base/map.h"
#include "pipeline/backend.h"

typedef struct wf_counted_word {
  const char *word;
  int count;
} wf_counted_word;

typedef struct wf_pair_agreement {
  // By whether the code was weakened, check's verdict, and validate's.
  int programs[2][WF_SOUNDNESS_COUNT][WF_SOUNDNESS_COUNT];
  wf_map misses; // a wf_counted_word for the first signature of each that
                 // validate passes
} wf_pair_agreement;

typedef struct wf_pair_trial {
  wf_backend_options backend;
  wf_targets targets;
  uint64_t seed;
  int programs;
  bool verbose; // each disagreement goes to standard error
} wf_pair_trial;

// Each program is judged as it is lowered. The engine's code is also judged
// with one step taken out.
bool wf_measure_pair_agreement(wf_arena *arena, const wf_pair_trial *trial,
                               wf_pair_agreement *result, wf_error *error);

#endif

// The native screen against Z3, on generated programs.
#ifndef WF_BENCH_AGREEMENT_H
#define WF_BENCH_AGREEMENT_H

#include "pipeline/backend.h"

typedef struct wf_agreement {
  uint64_t programs; // distinct, and decided by both
  uint64_t vacuous, unsound, disagreements;
  uint64_t undecided; // by either
  double native_cpu, z3_cpu;
} wf_agreement;

// Judges `count` programs both ways. Every other one first loses a wait, a
// cache action or its cache bits, so that many are unsound. Each disagreement
// is printed on standard error.
wf_agreement wf_measure_agreement(wf_backend *backend, const wf_target *target,
                                  uint64_t seed, uint64_t count);

#endif

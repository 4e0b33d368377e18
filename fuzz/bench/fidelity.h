// How faithfully the lane executor reads compiled code: generated programs are
// lowered, traced, and compared with a sequential run of their source.
#ifndef WF_BENCH_FIDELITY_H
#define WF_BENCH_FIDELITY_H

#include "pipeline/backend.h"

typedef struct wf_fidelity {
  int programs, threads;                    // that were lowered
  int inconclusive, wrong_code, unfaithful; // programs
  int64_t runs;
  double cpu_seconds; // of tracing
} wf_fidelity;

// Adds `count` programs, which share one swarm and so one set of llc flags, to
// `totals`. Each program that does not agree is appended to `log`.
void wf_measure_fidelity(wf_backend *backend, const wf_target *target,
                         uint64_t seed, int count, wf_fidelity *totals,
                         wf_text *log);

#endif

// The model command against herd7, on outside suites.
#ifndef WF_BENCH_MODEL_SPEED_H
#define WF_BENCH_MODEL_SPEED_H

#include "bench/bench.h"

typedef struct wf_model_speed {
  const char *measure;
  const char *figures; // both times
  double ratio;        // herd7's CPU time over ours
} wf_model_speed;

enum { WF_MODEL_SPEED_ROWS = 3 };

// The suites are the folders c11 and scaling in the first operand, or in
// ../shared/suites. False if they or herd7 are absent, or a run fails.
bool wf_measure_model_speed(const wf_bench_options *options,
                            wf_model_speed rows[WF_MODEL_SPEED_ROWS],
                            wf_error *error);

#endif

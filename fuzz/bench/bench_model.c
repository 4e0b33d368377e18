// `wavefence bench model [SUITES]`: the model command against herd7.
#include "bench/model_speed.h"

#include <stdio.h>

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_model_speed rows[WF_MODEL_SPEED_ROWS];
  if (!wf_measure_model_speed(options, rows, error))
    return false;
  puts("| Measure | Ratio | CPU time |\n|---|--:|---|");
  for (int i = 0; i < WF_MODEL_SPEED_ROWS; i++)
    printf("| %s | %.0f | %s |\n", rows[i].measure, rows[i].ratio,
           rows[i].figures);
  return true;
}

const wf_bench wf_bench_model = {
    "model", "time the model command against herd7 on outside suites", run};

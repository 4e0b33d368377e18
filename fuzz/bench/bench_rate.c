// Distinct programs a second through a real llc, with `fuzz`'s default
// settings, so with its minimizing. Each operand is another build of wavefence
// to set beside this one.
#include "bench/bench.h"

#include "base/process.h"
#include "reports/prose.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

enum { DEFAULT_SECONDS = 60, SPARE_SECONDS = 120 };

typedef struct rate {
  double programs, from_mir, findings, seconds, cpu_seconds;
} rate;

static wf_strings command_for(const wf_bench_options *options,
                              const char *program, const char *folder,
                              double seconds) {
  wf_arena *arena = options->arena;
  wf_strings targets = {0}, words = {0};
  for (int i = 0; i < options->targets.count; i++)
    *WF_PUSH(arena, &targets) = options->targets.items[i].name;
  const char *pairs[][2] = {
      {program, "fuzz"},
      {"--llc", options->backend.llc ? options->backend.llc : "llc-22"},
      {"--mcpu", targets.count ? wf_joined(arena, &targets, ",") : "all"},
      {"--time", wf_format(arena, "%g", seconds)},
      {"--seed", wf_format(arena, "%" PRIu64, options->seed)},
      {"--out", folder},
      {"--json", NULL}};
  for (int i = 0; i < 2 * WF_COUNT(pairs); i++)
    *WF_PUSH(arena, &words) = pairs[i / 2][i % 2];
  return words;
}

static bool measure(const wf_bench_options *options, const char *program,
                    rate *result, wf_error *error) {
  double seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS;
  const char *folder = wf_make_temporary_folder(options->arena, error);
  if (!folder)
    return false;
  wf_process_result run;
  bool ran = wf_run_process(
      options->arena, command_for(options, program, folder, seconds).items, "",
      seconds + SPARE_SECONDS, &run, error);
  wf_remove_tree(folder);
  if (!ran)
    return false;
  json_t *json = json_loads(run.output, 0, NULL);
  *result = (rate){json_number_value(json_object_get(json, "programs")),
                   json_number_value(json_object_get(json, "from_mir")),
                   (double)json_array_size(json_object_get(json, "findings")),
                   json_number_value(json_object_get(json, "seconds")),
                   run.cpu_seconds};
  json_decref(json);
  return result->programs > 0 ||
         wf_fail(error, "%s judged no program: %.200s", program, run.errors);
}

static bool run_rate(const wf_bench_options *options, wf_error *error) {
  puts("| Build | Programs | From MIR | Findings | CPU seconds | A second | A "
       "CPU second | This build is |\n|---|--:|--:|--:|--:|--:|--:|--:|");
  double own = 0;
  for (int i = -1; i < options->files.count; i++) {
    rate each;
    if (!measure(options,
                 i < 0 ? options->program_path : options->files.items[i], &each,
                 error))
      return false;
    double speed = each.programs / each.cpu_seconds;
    own = i < 0 ? speed : own;
    printf("| %s | %.0f | %.0f | %.0f | %.1f | %.0f | %.0f | %.2f times |\n",
           i < 0 ? "this" : options->files.items[i], each.programs,
           each.from_mir, each.findings, each.cpu_seconds,
           each.programs / each.seconds, speed, own / speed);
    fflush(stdout);
  }
  return true;
}

const wf_bench wf_bench_rate = {
    "rate",
    "Programs a second of fuzz --llc, beside each other build that is named",
    run_rate};

// Times whole runs of `wavefence model`, and of the herd7 on PATH.
#include "bench/model_speed.h"

#include "base/process.h"

#include <assert.h>
#include <math.h>

enum { OUR_RUNS = 5, SECONDS_FOR_A_RUN = 600 };

static const char *const large_tests[] = {"sbring-14", "writers-08"};

typedef struct timer {
  const wf_bench_options *options;
  wf_error *error;
} timer;

// The least CPU time of `runs` runs, or 0 if one fails.
static double time_command(const timer *clock, const char *const *command,
                           const wf_strings *files, int runs) {
  wf_arena *arena = clock->options->arena;
  wf_strings words = {0};
  for (const char *const *word = command; *word; word++)
    *WF_PUSH(arena, &words) = *word;
  for (int i = 0; i <= files->count; i++)
    *WF_PUSH(arena, &words) = i < files->count ? files->items[i] : NULL;
  double least = INFINITY;
  for (int i = 0; i < runs; i++) {
    wf_process_result result;
    if (!wf_run_process(arena, words.items, NULL, SECONDS_FOR_A_RUN, &result,
                        clock->error))
      return 0;
    if (result.end != WF_PROCESS_EXITED || result.code != 0) {
      wf_fail(clock->error, "%s did not finish on %s: %s", command[0],
              files->items[0], result.errors);
      return 0;
    }
    least = fmin(least, fmax(result.cpu_seconds, 1e-4));
  }
  return least;
}

static double time_ours(const timer *clock, const wf_strings *files) {
  const char *const command[] = {clock->options->program_path, "model", NULL};
  return time_command(clock, command, files, OUR_RUNS);
}

// herd7's time over ours, or 0 if a run fails.
static double compare(const timer *clock, const wf_strings *files,
                      bool speedcheck, wf_text *figures) {
  const char *const herd[] = {"herd7",
                              "-model",
                              "rc11.cat",
                              "-speedcheck",
                              speedcheck ? "true" : "false",
                              NULL};
  double ours = time_ours(clock, files);
  if (ours <= 0)
    return 0;
  double theirs = time_command(clock, herd, files, 1);
  wf_appendf(figures, "%.1f ms against %.0f ms", 1e3 * ours, 1e3 * theirs);
  return theirs / ours;
}

static wf_strings list_tests(const timer *clock, const char *folder) {
  wf_arena *arena = clock->options->arena;
  wf_strings names = wf_list_folder(arena, folder);
  wf_strings paths = {0};
  for (int i = 0; i < names.count; i++)
    if (wf_ends_with(names.items[i], ".litmus"))
      *WF_PUSH(arena, &paths) =
          wf_format(arena, "%s/%s", folder, names.items[i]);
  if (!paths.count)
    wf_fail(clock->error, "there are no litmus tests in %s", folder);
  return paths;
}

static bool measure(const timer *clock, const char *what,
                    const wf_strings *tests, bool speedcheck,
                    wf_model_speed *row) {
  wf_arena *arena = clock->options->arena;
  wf_text figures = {.arena = arena};
  row->measure = wf_format(arena, "`model` on %s against herd7%s", what,
                           speedcheck ? " `-speedcheck true`" : "");
  row->ratio = tests->count ? compare(clock, tests, speedcheck, &figures) : 0;
  row->figures = wf_text_string(&figures);
  return row->ratio > 0;
}

bool wf_measure_model_speed(const wf_bench_options *options,
                            wf_model_speed rows[WF_MODEL_SPEED_ROWS],
                            wf_error *error) {
  static_assert(WF_MODEL_SPEED_ROWS == 1 + WF_COUNT(large_tests), "one each");
  wf_arena *arena = options->arena;
  const timer clock = {options, error};
  const char *suites =
      options->files.count ? options->files.items[0] : "../shared/suites";
  if (!wf_program_exists("herd7"))
    return wf_fail(error, "herd7 is not on PATH");
  wf_strings small = list_tests(&clock, wf_format(arena, "%s/c11", suites));
  bool done = measure(&clock, wf_format(arena, "%d C11 tests", small.count),
                      &small, false, rows);
  for (int i = 0; done && i < WF_COUNT(large_tests); i++) {
    const char *path =
        wf_format(arena, "%s/scaling/%s.litmus", suites, large_tests[i]);
    done = measure(&clock, large_tests[i], &(wf_strings){&path, 1, 1}, true,
                   &rows[1 + i]);
  }
  return done;
}

// Times whole runs of `wavefence model`, and of herd7 where it is on PATH.
#include "bench/model_speed.h"

#include "base/process.h"

#include <math.h>

enum {
  OUR_RUNS = 5,
  SECONDS_FOR_A_RUN = 600,
  C11_GOAL = 10,
  SCALING_GOAL = 30
};

// The CPU seconds of herd7 7.57 that come with the suites.
static const double quoted_seconds_a_c11_test = 0.0047;
static const struct {
  const char *name;
  double quoted_seconds;
} large_tests[] = {{"sbring-14", 8.5}, {"writers-08", 8.2}};

typedef struct timer {
  const wf_bench_options *options;
  wf_error *error;
  bool has_herd;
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
                      bool speedcheck, double quoted, wf_text *figures) {
  const char *const herd[] = {"herd7",
                              "-model",
                              "rc11.cat",
                              "-speedcheck",
                              speedcheck ? "true" : "false",
                              NULL};
  double ours = time_ours(clock, files);
  if (ours <= 0)
    return 0;
  double theirs =
      clock->has_herd ? time_command(clock, herd, files, 1) : quoted;
  wf_appendf(figures, "%.1f ms against %.1f s", 1e3 * ours, theirs);
  return theirs / ours;
}

static const char *herd_note(const timer *clock) {
  return clock->has_herd ? "" : " (herd7's quoted, not run here)";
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

static bool measure_c11(const timer *clock, const char *folder,
                        wf_model_speed *row) {
  wf_arena *arena = clock->options->arena;
  wf_strings tests = list_tests(clock, folder);
  if (!tests.count)
    return false;
  wf_text figures = {.arena = arena};
  row->measure =
      wf_format(arena, "`model` on %d C11 tests against herd7", tests.count);
  row->goal = wf_format(arena, "%d times", C11_GOAL);
  row->ratio = compare(clock, &tests, false,
                       tests.count * quoted_seconds_a_c11_test, &figures);
  wf_append(&figures, herd_note(clock));
  row->figures = wf_text_string(&figures);
  row->met = row->ratio >= C11_GOAL;
  return row->ratio > 0;
}

static bool measure_scaling(const timer *clock, const char *folder,
                            wf_model_speed *row) {
  wf_arena *arena = clock->options->arena;
  wf_strings tests = list_tests(clock, folder);
  double all = tests.count ? time_ours(clock, &tests) : 0;
  wf_text figures = {.arena = arena};
  row->ratio = all > 0 ? INFINITY : 0;
  for (int i = 0; row->ratio > 0 && i < WF_COUNT(large_tests); i++) {
    wf_strings one = {0};
    *WF_PUSH(arena, &one) =
        wf_format(arena, "%s/%s.litmus", folder, large_tests[i].name);
    wf_append(&figures, i ? " and " : "");
    row->ratio =
        fmin(row->ratio, compare(clock, &one, true,
                                 large_tests[i].quoted_seconds, &figures));
  }
  wf_appendf(&figures, "%s; all %d scaling tests in %.1f ms", herd_note(clock),
             tests.count, 1e3 * all);
  row->measure = "`model` on sbring-14 and writers-08 against herd7 "
                 "`-speedcheck true`";
  row->goal = wf_format(arena, "%d times; all finish", SCALING_GOAL);
  row->figures = wf_text_string(&figures);
  row->met = row->ratio >= SCALING_GOAL;
  return row->ratio > 0;
}

bool wf_measure_model_speed(const wf_bench_options *options,
                            wf_model_speed rows[WF_MODEL_SPEED_ROWS],
                            wf_error *error) {
  const timer clock = {options, error, wf_program_exists("herd7")};
  const char *suites =
      options->files.count ? options->files.items[0] : "../shared/suites";
  return measure_c11(&clock, wf_format(options->arena, "%s/c11", suites),
                     &rows[0]) &&
         measure_scaling(
             &clock, wf_format(options->arena, "%s/scaling", suites), &rows[1]);
}

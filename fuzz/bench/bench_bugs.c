// How long a search takes to find each real bug, from an empty corpus. A bug is
// found when the search reports the fault of the bug's own test, or the cause
// that this reduces to.
#include "bench/bench.h"

#include "base/process.h"
#include "bench/search.h"
#include "bench/wrapper.h"
#include "program/litmus.h"
#include "reduce/complete.h"
#include "reports/prose.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORPUS "corpus/litmus"

enum { TEST, MCPU, LLC, LLC_ARGS, VERDICT, REPORT, COLUMN_COUNT };
enum { DEFAULT_SEEDS = 5, DEFAULT_SECONDS = 120, CORES = 2 };

typedef struct hunt {
  wf_cause cause;
  double seconds;     // infinite until it is found
  double cpu_seconds; // at the start, and then those that it took
} hunt;

static bool watch_for_cause(void *context, const wf_summary *summary) {
  hunt *quarry = context;
  for (int i = 0; i < summary->causes.count && isinf(quarry->seconds); i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    if ((row->cause.blame.fault &&
         wf_is_same_fault(&row->cause.blame, &quarry->cause.blame)) ||
        wf_cause_covers(&quarry->cause, &row->cause) ||
        wf_cause_covers(&row->cause, &quarry->cause)) {
      quarry->seconds = row->found_after;
      quarry->cpu_seconds = wf_all_cpu_seconds() - quarry->cpu_seconds;
    }
  }
  return !isinf(quarry->seconds);
}

static bool cause_of_test(wf_arena *arena, const char *name,
                          const wf_campaign_options *search, wf_cause *cause,
                          wf_error *error) {
  const wf_program *program = wf_read_litmus_file(
      arena, wf_format(arena, CORPUS "/%s.litmus", name), error);
  wf_reducer reducer = {
      .backend = program ? wf_new_backend(&search->backend, error) : NULL,
      .target = search->targets.items[0]};
  if (!reducer.backend)
    return false;
  reducer.judge = wf_new_judge(&search->judge);
  wf_verdict verdict =
      wf_try_program(&reducer, arena, program, WF_DEPTH_CAUSE, NULL);
  wf_finding finding;
  bool named =
      verdict.faults.count
          ? wf_reduce(&reducer, arena, program, verdict.faults.items->signature,
                      &finding, error) &&
                wf_parse_cause(arena, finding.cause, cause, error)
          : wf_fail(error, "%s has no fault under %s", name,
                    search->backend.llc);
  if (named && verdict.faults.count) {
    wf_blame_finding(&reducer, arena, &finding);
    cause->blame = finding.blame;
  }
  wf_free_judge(reducer.judge);
  wf_free_backend(reducer.backend);
  return named;
}

static int compare_hunts(const void *first, const void *second) {
  const hunt *a = first, *b = second;
  return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

static const char *spell_time(wf_arena *arena, double seconds, double limit) {
  return isinf(seconds) ? wf_format(arena, "over %.0f", limit)
                        : wf_format(arena, "%.1f", seconds);
}

static bool measure_bug(const wf_bench_options *options,
                        const char *const *columns, wf_error *error) {
  wf_arena *arena = options->arena;
  wf_campaign_options search = {
      .backend = {.llc = wf_format(arena, "llc-%s", columns[LLC]),
                  .llc_args = columns[LLC_ARGS]},
      .seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS,
      .jobs = CORES};
  const char *bug = wf_format(arena, "| %s (#%s) | %s | %s |", columns[TEST],
                              columns[REPORT], columns[MCPU], columns[LLC]);
  if (!wf_program_exists(search.backend.llc)) {
    printf("%s %s is absent | | | |\n", bug, search.backend.llc);
    return true;
  }
  wf_cause cause;
  if (!wf_parse_targets(arena, columns[MCPU], &search.targets, error) ||
      !cause_of_test(arena, columns[TEST], &search, &cause, error))
    return false;
  int seeds =
      options->runs ? (int)fmin((double)options->runs, 1000) : DEFAULT_SEEDS;
  hunt *hunts = WF_NEW(arena, hunt, seeds), *cpu = WF_NEW(arena, hunt, seeds);
  for (int i = 0; i < seeds; i++) {
    hunts[i] = (hunt){cause, INFINITY, wf_all_cpu_seconds()};
    search.seed = options->seed + (uint64_t)i;
    wf_search_cost cost;
    if (!wf_time_search(search, watch_for_cause, &hunts[i], &cost, error))
      return false;
    cpu[i] = (hunt){.seconds = isinf(hunts[i].seconds) ? INFINITY
                                                       : hunts[i].cpu_seconds};
  }
  qsort(cpu, (size_t)seeds, sizeof *cpu, compare_hunts);
  qsort(hunts, (size_t)seeds, sizeof *hunts, compare_hunts);
  printf("%s `%s` | %s | %s | %.1f |\n", bug, wf_spell_cause(arena, &cause),
         spell_time(arena, hunts[seeds / 2].seconds, search.seconds),
         spell_time(arena, hunts[seeds - 1].seconds, search.seconds),
         cpu[seeds / 2].seconds);
  fflush(stdout);
  return true;
}

static bool run_bugs(const wf_bench_options *options, wf_error *error) {
  wf_arena *arena = options->arena;
  const char *table =
      wf_read_text(arena, CORPUS "/expected.csv", 1 << 20, error);
  if (!table)
    return false;
  puts("| Bug | Target | llc | Cause | Median (s) | Slowest (s) | Median CPU "
       "(s) |\n|---|---|---|---|---|---|---|");
  wf_strings lines = wf_split_lines(arena, table);
  for (int i = 1; i < lines.count; i++) {
    char *rest = wf_format(arena, "%s", lines.items[i]);
    const char *columns[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
      columns[column] = rest ? strsep(&rest, ",") : "";
    if (strcmp(columns[VERDICT], "unsound") == 0 &&
        (!options->files.count ||
         wf_has_word(&options->files, columns[TEST])) &&
        !measure_bug(options, columns, error))
      return false;
  }
  return true;
}

const wf_bench wf_bench_bugs = {"bugs",
                                "Seconds to find each bug of " CORPUS
                                ", or those named, over --runs seeds",
                                run_bugs};

// How long `fuzz --programs all --baseline` takes to find each real bug of
// waitcnt insertion, from an empty corpus. A bug is found when the search has a
// finding with the signature and the fault that the bug's own file has.
#include "bench/bench.h"

#include "base/process.h"
#include "bench/search.h"
#include "reports/prose.h"
#include "search/stored_case.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEEDS = 3, DEFAULT_SECONDS = 100, CORES = 2 };

static const struct {
  const char *file, *mcpu, *flags, *bad, *good;
} bugs[] = {
    {"waits/dma_gfx10_wrong_counter", "gfx1030", "", "llc-17", "llc-18"},
    {"waits/dma_phantom_lgkm", "gfx90a", "", "llc-22", "llc-21"},
    {"waits/gfx115_point_sample_waw", "gfx1150", "", "llc-20", "llc-21"},
    {"waits/gfx11_d16_other_half", "gfx1100", "-mattr=+real-true16", "llc-21",
     "llc-22"},
    {"waits/gfx12_isfirst_scc", "gfx1200", "", "llc-21", "llc-22"},
    {"waits/gfx12_load_waw", "gfx1200", "", "llc-18", "llc-19"},
    {"waits/gfx12_msaa_wrong_counter", "gfx1200", "", "llc-18", "llc-19"},
    {"validate/dma-lost-to-tbaa", "gfx942", "", "llc-22", "llc-21"}};

typedef struct quarry {
  const char *signature, *fault;
  double seconds; // infinite until it is found
} quarry;

static bool watch_for_fault(void *context, const wf_summary *summary) {
  quarry *wanted = context;
  const wf_cause_table *table = &summary->results.causes;
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *each = &table->causes.items[i];
    if (each->cause.blame.fault &&
        !strcmp(each->cause.blame.fault, wanted->fault) &&
        !strcmp(each->cause.signature, wanted->signature))
      wanted->seconds = fmin(wanted->seconds, each->found_after);
  }
  return !isinf(wanted->seconds);
}

static bool name_fault(wf_arena *arena, wf_case subject, wf_reducer reducer,
                       quarry *wanted) {
  wf_lowered lowered =
      wf_lower_case(reducer.backend, arena, &reducer.target, subject);
  if (lowered.status != WF_LOWERED)
    return false;
  wf_verdict verdict =
      subject.kind->judge(NULL, arena, subject.body, &reducer.target,
                          lowered.threads, WF_DEPTH_CAUSE);
  wf_explained_faults faults;
  subject.kind->explain(&reducer, arena,
                        &(wf_faulty_case){subject, lowered.threads, &verdict},
                        1, &faults);
  if (faults.count)
    *wanted =
        (quarry){wf_format(arena, "%s", faults.items->fault->signature),
                 wf_format(arena, "%s", faults.items->blame.fault), INFINITY};
  return faults.count > 0;
}

static bool read_bug(wf_arena *arena, int bug, quarry *wanted,
                     wf_error *error) {
  const char *path = wf_format(arena, "corpus/%s.ll", bugs[bug].file);
  wf_reducer reducer = {0};
  wf_kernel_judge *judge = NULL;
  wf_case subject;
  if (wf_parse_target(bugs[bug].mcpu, &reducer.target, error) &&
      wf_read_case(arena, path, NULL, &subject, NULL, error) &&
      wf_equip_case(arena, &subject, &(wf_judge_options){0}, &judge, error))
    reducer.backend =
        wf_new_backend(&(wf_backend_options){.llc = bugs[bug].bad,
                                             .llc_args = bugs[bug].flags},
                       error);
  bool named =
      reducer.backend &&
      (name_fault(arena, subject, reducer, wanted) ||
       wf_fail(error, "%s has no fault under %s", path, bugs[bug].bad));
  wf_free_backend(reducer.backend);
  wf_free_kernel_judge(judge);
  return named;
}

static bool measure_bug(const wf_bench_options *options, int bug,
                        wf_error *error) {
  wf_arena *arena = options->arena;
  wf_campaign_options search = {
      .targets = options->targets,
      .programs = WF_PROGRAMS_ALL,
      .backend.llc = bugs[bug].bad,
      .baseline.llc = bugs[bug].good,
      .seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS,
      .jobs = CORES};
  printf("| %s | %s | %s, %s |", strchr(bugs[bug].file, '/') + 1,
         options->targets.count
             ? wf_counted(arena, options->targets.count, "target")
             : bugs[bug].mcpu,
         bugs[bug].bad, bugs[bug].good);
  if (!wf_program_exists(bugs[bug].bad) || !wf_program_exists(bugs[bug].good)) {
    puts(" an llc is absent | |");
    return true;
  }
  quarry wanted;
  if (!read_bug(arena, bug, &wanted, error) ||
      (!search.targets.count &&
       !wf_parse_targets(arena, bugs[bug].mcpu, &search.targets, error)))
    return false;
  wf_strings walls = {0}, cpus = {0};
  for (uint64_t i = 0; i < (options->runs ? options->runs : DEFAULT_SEEDS);
       i++) {
    wanted.seconds = INFINITY;
    search.seed = options->seed + i;
    wf_search_cost cost;
    if (!wf_time_search(search, watch_for_fault, &wanted, &cost, error))
      return false;
    *WF_PUSH(arena, &walls) =
        isinf(wanted.seconds) ? wf_format(arena, "over %.0f", search.seconds)
                              : wf_format(arena, "%.1f", wanted.seconds);
    *WF_PUSH(arena, &cpus) =
        wf_format(arena, "%.1f", cost.own_cpu + cost.llc_cpu);
  }
  printf(" %s | %s |\n", wf_joined(arena, &walls, ", "),
         wf_joined(arena, &cpus, ", "));
  fflush(stdout);
  return true;
}

static bool run_waits(const wf_bench_options *options, wf_error *error) {
  puts("| Bug | Target | Faulty and baseline llc | Seconds for each seed | CPU "
       "seconds |\n|---|---|---|---|---|");
  for (int i = 0; i < WF_COUNT(bugs); i++)
    if ((!options->files.count ||
         wf_has_word(&options->files, strchr(bugs[i].file, '/') + 1)) &&
        !measure_bug(options, i, error))
      return false;
  return true;
}

const wf_bench wf_bench_waits = {
    "waits",
    "Seconds for fuzz --programs all to find each bug of corpus/waits, or "
    "those named, over --runs seeds",
    run_waits};

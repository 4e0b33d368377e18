// Speeds, each as a ratio of two figures from this one run.
#include "bench/bench.h"

#include "base/clock.h"
#include "bench/search.h"
#include "generate/generate.h"
#include "search/seen.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 10, LOWERED_PROGRAMS = 400, ENGINE_REPEATS = 50 };

typedef struct bench {
  const wf_bench_options *options;
  wf_campaign_options search; // on the engine, with one job
  const char *llc;
} bench;

static void print_row(const char *measure, const char *result) {
  printf("| %s | %s |\n", measure, result);
  fflush(stdout);
}

// Distinct, not vacuous, and in the default spelling.
static const wf_program **pick_programs(const bench *run, wf_backend *engine) {
  wf_arena *arena = run->options->arena;
  const wf_program **programs =
      WF_NEW(arena, const wf_program *, LOWERED_PROGRAMS);
  wf_reducer tools = {.backend = engine,
                      .judge = wf_new_judge(&run->search.judge),
                      .target = run->search.targets.items[0]};
  wf_seen seen = wf_new_seen(arena, 1 << 16);
  wf_random random = {run->options->seed};
  for (int count = 0; count < LOWERED_PROGRAMS;) {
    wf_swarm swarm = wf_pick_swarm(&random, &tools.target, true);
    wf_program *program = wf_generate(arena, &random, &swarm);
    program->llc_args = NULL;
    program->form = 0;
    if (wf_first_sight(&seen, wf_hash_program(program)) &&
        !wf_try_program(&tools, arena, program, WF_DEPTH_SCREEN, NULL).vacuous)
      programs[count++] = program;
  }
  wf_free_judge(tools.judge);
  return programs;
}

// CPU seconds for a kernel: llc's own, or this thread's for the engine.
static double time_lowering(const bench *run, wf_backend *backend,
                            const wf_program *const *programs, int repeats) {
  wf_arena *arena = wf_arena_new();
  wf_lowered results[LOWERED_PROGRAMS];
  uint64_t before = wf_count_backend(backend).threads;
  double start = wf_cpu_seconds();
  for (int i = 0; i < repeats; i++) {
    wf_lower_batch(backend, arena, run->search.targets.items, programs,
                   LOWERED_PROGRAMS, results);
    wf_arena_reset(arena);
  }
  double seconds = wf_cpu_seconds() - start;
  wf_arena_free(arena);
  wf_backend_counters counters = wf_count_backend(backend);
  return (wf_backend_llc(backend) ? counters.llc.cpu_seconds : seconds) /
         (double)(counters.threads - before);
}

static bool measure_lowering(const bench *run, wf_error *error) {
  wf_backend *engine =
      wf_new_backend(&(wf_backend_options){.design = "llvm-22"}, error);
  wf_backend *llc = wf_new_backend(
      &(wf_backend_options){.llc = run->llc, .no_thread_reuse = true}, error);
  if (engine && llc) {
    const wf_program **programs = pick_programs(run, engine);
    double ours = time_lowering(run, engine, programs, ENGINE_REPEATS);
    double theirs = time_lowering(run, llc, programs, 1);
    print_row("Engine lowering against batched llc, same kernels",
              wf_format(run->options->arena,
                        "%.0f times: %.1f against %.0f µs of CPU a kernel",
                        theirs / ours, ours * 1e6, theirs * 1e6));
  }
  wf_free_backend(engine);
  wf_free_backend(llc);
  return engine && llc;
}

static double useful(const wf_search_cost *cost) {
  return (double)(cost->tally.programs - cost->tally.vacuous -
                  cost->tally.inconclusive);
}

static bool measure_solvers(const bench *run, wf_error *error) {
  wf_campaign_options slow = run->search;
  slow.judge.solver = WF_SOLVER_Z3;
  wf_search_cost native, z3;
  if (!wf_time_search(run->search, NULL, NULL, &native, error) ||
      !wf_time_search(slow, NULL, NULL, &z3, error))
    return false;
  double fast = useful(&native) / native.own_cpu;
  double record = useful(&z3) / z3.own_cpu;
  print_row("`fuzz` on the engine, one core, against `--solver z3`",

            wf_format(run->options->arena,
                      "%.0f times: %.0f against %.0f programs a CPU second",
                      fast / record, fast, record));
  return true;
}

static bool measure_overhead(const bench *run, wf_error *error) {
  wf_campaign_options search = run->search;
  search.backend =
      (wf_backend_options){.llc = run->llc, .no_thread_reuse = true};
  search.seconds *= 2;
  wf_search_cost cost;
  if (!wf_time_search(search, NULL, NULL, &cost, error))
    return false;
  print_row("`fuzz --llc`: time outside llc, with thread reuse off",

            wf_format(run->options->arena, "%.0f%%: %.1f of %.1f CPU seconds",
                      100 * cost.own_cpu / (cost.own_cpu + cost.llc_cpu),
                      cost.own_cpu, cost.own_cpu + cost.llc_cpu));
  return true;
}

static bool measure_jobs(const bench *run, wf_error *error) {
  wf_campaign_options search = run->search;
  double rates[2];
  for (search.jobs = 1; search.jobs <= 2; search.jobs++) {
    wf_search_cost cost;
    if (!wf_time_search(search, NULL, NULL, &cost, error))
      return false;
    rates[search.jobs - 1] = useful(&cost) / cost.seconds;
  }
  print_row("`--jobs 2` against `--jobs 1`",
            wf_format(run->options->arena,
                      "%.2f times: %.0f against %.0f programs a second",
                      rates[1] / rates[0], rates[1], rates[0]));
  return true;
}

typedef struct memory {
  double halfway;                 // seconds
  double first_half, second_half; // the most that was resident, in MB
} memory;

static bool watch_memory(void *context, const wf_summary *summary) {
  memory *use = context;
  char line[128] = "", *pages = line;
  FILE *file = fopen("/proc/self/statm", "re");
  if (file && fgets(line, sizeof line, file))
    strtod(line, &pages); // the first figure is the virtual size
  if (file)
    fclose(file);
  double megabytes = strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
  double *most = summary->results.seconds < use->halfway ? &use->first_half
                                                         : &use->second_half;
  *most = megabytes > *most ? megabytes : *most;
  return false;
}

static bool run_speed(const wf_bench_options *options, wf_error *error) {
  bench run = {.options = options,
               .search = {.targets = options->targets,
                          .seconds = options->seconds > 0 ? options->seconds
                                                          : DEFAULT_SECONDS,
                          .seed = options->seed,
                          .jobs = 1},
               .llc = options->backend.llc ? options->backend.llc : "llc-22"};
  if (!run.search.targets.count &&
      !wf_parse_targets(options->arena, "gfx942,gfx1030", &run.search.targets,
                        error))
    return false;
  // First, while the process holds nothing of the other measurements.
  wf_campaign_options longer = run.search;
  longer.seconds *= 3;
  memory use = {.halfway = longer.seconds / 2};
  wf_search_cost cost;
  if (!wf_time_search(longer, watch_memory, &use, &cost, error))
    return false;
  puts("| Measure | Result |\n|---|---|");
  if (!measure_lowering(&run, error) || !measure_solvers(&run, error) ||
      !measure_overhead(&run, error))
    return false;
  if (!measure_jobs(&run, error))
    return false;
  print_row("Memory of a campaign",
            wf_format(options->arena,
                      "at most %.0f MB in the first %.0f s, and %.0f MB in the "
                      "next",
                      use.first_half, use.halfway, use.second_half));
  return true;
}

const wf_bench wf_bench_speed = {
    "speed", "Speeds, side by side; --time is that of one search", run_speed};

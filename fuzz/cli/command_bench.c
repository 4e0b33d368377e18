// wavefence bench: hands the command line to the program that has the
// benchmarks, fuzz/bench/bench_main.c.
#include "cli/command.h"
#include "drivers/home.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define BENCH_FILE "wavefence-bench"

static wf_exit run_bench(const wf_invocation *invocation) {
  wf_arena *arena = invocation->arena;
  const char *path =
      wf_format(arena, "%s/" BENCH_FILE,
                wf_home_of(arena, invocation->program_path, BENCH_FILE));
  wf_strings words = {0};
  *WF_PUSH(arena, &words) = path;
  *WF_PUSH(arena, &words) = invocation->program_path;
  for (const char *const *word = invocation->words; *word; word++)
    *WF_PUSH(arena, &words) = *word;
  *WF_PUSH(arena, &words) = NULL;
  execv(path, (char *const *)words.items);
  return wf_complain("cannot start %s: %s", path, strerror(errno));
}

static const wf_option options[] = {
    {"--runs", "N", "how many programs or trials to measure"},
    {"--seed", "N", "the seed of its random choices (default 1)"},
    {0},
};

const wf_command wf_command_bench = {
    .name = "bench",
    .operands = "[NAME [FILE...]]",
    .summary = "Repeat a measurement that the docs quote",
    .description = "Runs the benchmark NAME and prints its figures as a "
                   "Markdown table. Without a name, lists the benchmarks.",
    .options = options,
    .examples = "wavefence bench\n",
    .ignores = WF_OPTIONS_MODELS,
    .run = run_bench,
};

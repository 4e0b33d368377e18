// wavefence bench: repeats a measurement that the docs quote.
#include "cli/catalog.h"

#include <stdio.h>
#include <string.h>

static wf_exit run_one(const wf_invocation *invocation, const wf_bench *bench) {
  wf_bench_options options = {
      .arena = invocation->arena,
      .program_path = invocation->program_path,
      .targets = invocation->targets,
      .backend = invocation->backend,
      .seed = 1,
      .seconds = invocation->seconds,
  };
  for (int i = 1; i < invocation->files.count; i++)
    *WF_PUSH(options.arena, &options.files) = invocation->files.items[i];
  if (!wf_option_number(invocation, "--runs", 1, UINT64_MAX, &options.runs) ||
      !wf_option_number(invocation, "--seed", 0, UINT64_MAX, &options.seed))
    return WF_EXIT_BAD_INPUT;
  if (invocation->json)
    return wf_complain("bench prints Markdown tables, and has no JSON form");
  wf_error error;
  return bench->run(&options, &error) ? WF_EXIT_SOUND
                                      : wf_complain("%s", error.message);
}

static wf_exit run_bench(const wf_invocation *invocation) {
  if (!invocation->files.count) {
    for (const wf_bench *const *bench = wf_benches; *bench; bench++)
      printf("%-14s %s\n", (*bench)->name, (*bench)->summary);
    return WF_EXIT_SOUND;
  }
  const char *name = invocation->files.items[0];
  wf_strings names = {0};
  for (const wf_bench *const *bench = wf_benches; *bench; bench++) {
    if (strcmp((*bench)->name, name) == 0)
      return run_one(invocation, *bench);
    *WF_PUSH(invocation->arena, &names) = (*bench)->name;
  }
  const char *hint =
      wf_suggestion(invocation->arena, name, names.items, names.count);
  return wf_complain("there is no benchmark '%s'%s", name,
                     *hint ? hint : "; 'wavefence bench' lists them");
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

// The program of the benchmarks. `wavefence bench WORDS...` starts it as
// `wavefence-bench WAVEFENCE WORDS...`, with its own path.
#include "bench/bench.h"
#include "cli/options.h"

#include <stdio.h>
#include <string.h>

extern const wf_command wf_command_bench;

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

static wf_exit run(wf_arena *arena, int count, const char *const *words) {
  if (count < 2)
    return wf_complain("this program is started by 'wavefence bench'");
  wf_invocation invocation = {.arena = arena, .program_path = words[1]};
  wf_error error;
  if (!wf_read_command_line(&wf_command_bench, count - 2, words + 2,
                            &invocation, &error))
    return wf_complain("%s", error.message);
  return run_bench(&invocation);
}

int main(int argc, char **argv) {
  wf_arena *arena = wf_arena_new();
  wf_exit code = run(arena, argc, (const char *const *)argv);
  wf_arena_free(arena);
  return (int)wf_flush_output(code);
}

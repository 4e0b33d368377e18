// The program of the benchmarks. `wavefence bench WORDS...` starts it as
// `wavefence-bench WAVEFENCE WORDS...`, with its own path.
#include "bench/bench.h"
#include "cli/options.h"
#include "cli/program.h"
#include "reports/json.h"
#include "reports/prose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const wf_command wf_command_bench;

static json_t *cells_of(wf_arena *arena, const char *row) {
  json_t *cells = json_array();
  for (const char *at = row + 1, *end; (end = strchr(at, '|')); at = end + 1) {
    at += strspn(at, " ");
    size_t length = (size_t)(end - at);
    while (length && at[length - 1] == ' ')
      length--;
    json_array_append_new(cells, wf_json_text(wf_copy_text(arena, at, length)));
  }
  return cells;
}

// Each table has its "columns" and its "rows". Other lines are "notes".
static json_t *tables_json(wf_arena *arena, const char *name,
                           const char *markdown) {
  json_t *tables = json_array(), *notes = json_array(), *rows = NULL;
  wf_strings lines = wf_split_lines(arena, markdown);
  for (int i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (*line != '|') {
      rows = NULL;
      if (*line)
        json_array_append_new(notes, wf_json_text(line));
    } else if (!rows) {
      rows = json_array();
      json_array_append_new(
          tables,
          json_pack("{so so}", "columns", cells_of(arena, line), "rows", rows));
    } else if (!wf_starts_with(line, "|--")) {
      json_array_append_new(rows, cells_of(arena, line));
    }
  }
  return json_pack("{si ss so so}", "format", 1, "name", name, "tables", tables,
                   "notes", notes);
}

static bool run_for_json(const wf_bench *bench, const wf_bench_options *options,
                         wf_error *error) {
  char *markdown = NULL;
  size_t length = 0;
  FILE *usual = stdout, *memory = open_memstream(&markdown, &length);
  if (!memory)
    return wf_fail(error, "out of memory");
  stdout = memory;
  bool measured = bench->run(options, error);
  stdout = usual;
  fclose(memory);
  if (measured)
    wf_print_json(tables_json(options->arena, bench->name, markdown));
  free(markdown);
  return measured;
}

static wf_exit list_benches(bool json) {
  json_t *list = json ? json_array() : NULL;
  for (const wf_bench *const *bench = wf_benches; *bench; bench++)
    if (json)
      json_array_append_new(list, json_pack("{ss ss}", "name", (*bench)->name,
                                            "summary", (*bench)->summary));
    else
      printf("%-14s %s\n", (*bench)->name, (*bench)->summary);
  if (json)
    wf_print_json(json_pack("{si so}", "format", 1, "benchmarks", list));
  return WF_EXIT_SOUND;
}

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
  wf_error error;
  bool measured = invocation->json ? run_for_json(bench, &options, &error)
                                   : bench->run(&options, &error);
  return measured ? WF_EXIT_SOUND : wf_complain("%s", error.message);
}

static wf_exit run_bench(const wf_invocation *invocation) {
  if (!invocation->files.count)
    return list_benches(invocation->json);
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
  return wf_run_program(run, argc, (const char *const *)argv);
}

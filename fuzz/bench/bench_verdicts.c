// `wavefence bench verdicts record FILE` stores seeded programs, their code and
// their verdicts. `compare FILE` judges the same code with this build, so that
// a change to the oracles can be accounted for, verdict by verdict.
//
// The file is a JSON object on each line: format, target, litmus, assembly and
// verdict.
#include "bench/bench.h"

#include "bench/weaken.h"
#include "generate/generate.h"
#include "pipeline/judging.h"
#include "program/litmus.h"
#include "reports/json.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, DEFAULT_PROGRAMS = 100000, BATCH = 20 };

// The soundness, and then each fault's signature.
static const char *judge_in_words(wf_judge *judge, wf_arena *arena,
                                  const wf_program *program,
                                  const wf_target *target,
                                  const wf_code *threads) {
  wf_verdict verdict =
      wf_judge_program(judge, arena, program, target, threads, WF_DEPTH_CAUSE);
  wf_text words = {.arena = arena};
  wf_append(&words, verdict.soundness == WF_SOUND     ? "sound"
                    : verdict.soundness == WF_UNSOUND ? "unsound"
                                                      : "inconclusive");
  for (int i = 0; i < verdict.faults.count; i++)
    wf_appendf(&words, " %s", verdict.faults.items[i].signature);
  return words.data;
}

static void record_one(wf_judge *judge, wf_arena *arena, FILE *file,
                       const wf_program *program, const wf_target *target,
                       const wf_code *threads) {
  wf_text litmus = {.arena = arena}, assembly = {.arena = arena};
  wf_print_litmus(&litmus, program);
  wf_print_assembly(&assembly, target, threads, program->threads.count);
  json_t *entry =
      json_pack("{si ss ss ss ss}", "format", FORMAT, "target", target->name,
                "litmus", litmus.data, "assembly", assembly.data, "verdict",
                judge_in_words(judge, arena, program, target, threads));
  json_dumpf(entry, file, JSON_COMPACT);
  fputc('\n', file);
  json_decref(entry);
}

static bool record(const wf_bench_options *options, wf_judge *judge, FILE *file,
                   wf_error *error) {
  wf_targets targets = options->targets;
  if (!targets.count &&
      !wf_parse_targets(options->arena, "all", &targets, error))
    return false;
  wf_backend *backend = wf_new_backend(&options->backend, error);
  if (!backend)
    return false;
  uint64_t wanted = options->runs ? options->runs : DEFAULT_PROGRAMS, done = 0;
  wf_random random = {options->seed};
  wf_arena *arena = wf_arena_new();
  for (uint64_t drawn = 0; done < wanted && drawn < 2 * wanted;
       drawn += BATCH) {
    wf_arena_reset(arena);
    const wf_target *target =
        &targets.items[drawn / BATCH % (uint64_t)targets.count];
    wf_swarm swarm = wf_pick_swarm(&random, target, wf_backend_llc(backend));
    const wf_program *programs[BATCH];
    wf_lowered lowered[BATCH];
    for (int i = 0; i < BATCH; i++)
      programs[i] = wf_generate(arena, &random, &swarm);
    wf_lower_batch(backend, arena, target, programs, BATCH, lowered);
    for (int i = 0; i < BATCH && done < wanted; i++)
      if (lowered[i].status == WF_LOWERED)
        record_one(judge, arena, file, programs[i], target,
                   done++ % 2
                       ? wf_weaken_code(arena, &random, lowered[i].threads,
                                        programs[i]->threads.count)
                       : lowered[i].threads);
  }
  wf_arena_free(arena);
  wf_free_backend(backend);
  printf("| Programs recorded |\n|--:|\n| %llu |\n", (unsigned long long)done);
  return true;
}

// NULL if the entry cannot be read.
static const char *judge_entry(wf_judge *judge, wf_arena *arena,
                               const json_t *entry, const char *place,
                               wf_error *error) {
  wf_target target;
  wf_module module;
  if (wf_int_member(entry, "format") != FORMAT) {
    wf_fail(error, "%s: error: no record of format %d", place, FORMAT);
    return NULL;
  }
  const wf_program *program = wf_read_litmus(
      arena, place, wf_text_member(arena, entry, "litmus", ""), error);
  if (!program ||
      !wf_parse_target(wf_text_member(arena, entry, "target", ""), &target,
                       error) ||
      !wf_read_assembly(arena, place,
                        wf_text_member(arena, entry, "assembly", ""), &target,
                        &module, error))
    return NULL;
  wf_code *threads = WF_NEW(arena, wf_code, program->threads.count);
  for (int t = 0; t < program->threads.count; t++)
    wf_extract_code(arena, &module, wf_format(arena, "P%d", t), &threads[t]);
  return judge_in_words(judge, arena, program, &target, threads);
}

// Each changed verdict goes to standard error, and the table counts them.
static bool compare(const char *path, wf_judge *judge, FILE *file,
                    wf_error *error) {
  wf_arena *arena = wf_arena_new();
  char *line = NULL;
  size_t capacity = 0;
  int count = 0, same = 0, resigned = 0, inconclusive = 0;
  const char *now = "";
  while (now && getline(&line, &capacity, file) > 0) {
    wf_arena_reset(arena);
    const char *place = wf_format(arena, "%s:%d", path, ++count);
    json_t *entry = json_loads(line, 0, NULL);
    const char *then = wf_text_member(arena, entry, "verdict", "");
    now = judge_entry(judge, arena, entry, place, error);
    if (now && strcmp(now, then) != 0) {
      fprintf(stderr, "%s: %s: %s -> %s\n", place,
              wf_text_member(arena, entry, "target", ""), then, now);
      resigned += now[0] == then[0];
    }
    same += now && strcmp(now, then) == 0;
    inconclusive += now && wf_starts_with(now, "inconclusive");
    json_decref(entry);
  }
  bool read = now != NULL;
  free(line);
  wf_arena_free(arena);
  if (read)
    printf("| Programs | The same | Other signatures | Another verdict | "
           "Inconclusive now |\n|--:|--:|--:|--:|--:|\n"
           "| %d | %d | %d | %d | %d |\n",
           count, same, resigned, count - same - resigned, inconclusive);
  return read;
}

static bool run(const wf_bench_options *options, wf_error *error) {
  const char *const *words = options->files.items;
  bool records = options->files.count == 2 && strcmp(words[0], "record") == 0;
  if (!records &&
      (options->files.count != 2 || strcmp(words[0], "compare") != 0))
    return wf_fail(error, "expected 'record FILE' or 'compare FILE'");
  FILE *file = fopen(words[1], records ? "wx" : "r");
  if (!file)
    return wf_fail_at(error, words[1], 0, 0, "%s", strerror(errno));
  wf_judge *judge =
      wf_new_judge(&(wf_judge_options){.solver = WF_SOLVER_NATIVE});
  bool done = records ? record(options, judge, file, error)
                      : compare(words[1], judge, file, error);
  wf_free_judge(judge);
  if (fclose(file) != 0 && done)
    return wf_fail_at(error, words[1], 0, 0, "%s", strerror(errno));
  return done;
}

const wf_bench wf_bench_verdicts = {
    "verdicts", "record verdicts in a file, or compare this build's with them",
    run};

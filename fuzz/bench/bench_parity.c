// How often a design's two passes do exactly what llc's do.
//
//   bench parity [matrix] [generated] [show] [FILE...]
//
// --runs is the number of generated programs or, for the matrix alone, of cells
// sampled on each target. `show` prints the shortest case of each difference.
#include "bench/bench.h"

#include "bench/parity_matrix.h"
#include "generate/generate.h"
#include "pipeline/compare.h"
#include "program/litmus.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PROGRAMS = 10000, PROGRAMS_A_BATCH = 100 };

typedef struct tally {
  int strengths[WF_INCOMPARABLE + 1], failed;
} tally;

// The differences that share a key, on any target.
typedef struct kind {
  const char *key, *example;
  int count;
} kind;

typedef struct study {
  const wf_bench_options *options;
  wf_arena *scratch;
  wf_backend *llc, *engine;
  wf_targets targets;
  bool shows;
  tally total;
  WF_LIST(kind) kinds;
} study;

static void note_kind(study *work, const wf_target *target,
                      const wf_program *program, const wf_comparison *result) {
  bool lowered = result->lowered.status == WF_LOWERED;
  const char *key =
      lowered ? wf_format(work->scratch, "%s: %s",
                          wf_strength_name(result->difference.strength),
                          result->difference.key)
              : wf_format(work->scratch, "not compared: %.70s",
                          result->lowered.reason);
  wf_text example = {.arena = work->scratch};
  wf_appendf(&example, "// P%d on %s\n", result->thread, target->name);
  wf_print_litmus(&example, program);
  wf_append(&example, lowered ? result->difference.listing : "");
  wf_arena *arena = work->options->arena;
  int index = 0;
  while (index < work->kinds.count &&
         strcmp(work->kinds.items[index].key, key) != 0)
    index++;
  if (index == work->kinds.count)
    *WF_PUSH(arena, &work->kinds) = (kind){.key = wf_format(arena, "%s", key)};
  kind *found = &work->kinds.items[index];
  if (!found->count++ || example.length < strlen(found->example))
    found->example = wf_copy_text(arena, example.data, example.length);
}

static void compare(study *work, const wf_target *target,
                    const wf_matrix *programs, tally *row) {
  wf_comparison *results =
      WF_NEW(work->scratch, wf_comparison, programs->count);
  wf_compare_batch(work->llc, work->engine, work->scratch, target,
                   programs->items, programs->count, results);
  for (int i = 0; i < programs->count; i++) {
    wf_strength strength = results[i].difference.strength;
    bool lowered = results[i].lowered.status == WF_LOWERED;
    tally *tallies[] = {row, &work->total};
    for (int t = 0; t < WF_COUNT(tallies); t++)
      ++*(lowered ? &tallies[t]->strengths[strength] : &tallies[t]->failed);
    if (!lowered || strength)
      note_kind(work, target, programs->items[i], &results[i]);
  }
}

// A program that could not be compared does not count as a match.
static void print_row(const char *name, const tally *row) {
  int programs = row->failed;
  for (int i = 0; i <= WF_INCOMPARABLE; i++)
    programs += row->strengths[i];
  int hundredths =
      programs
          ? (int)(INT64_C(10000) * row->strengths[WF_SAME_STRENGTH] / programs)
          : 0;
  printf("| %s | %d | %d | %d.%02d%% | %d | %d | %d | %d |\n", name, programs,
         row->strengths[WF_SAME_STRENGTH], hundredths / 100, hundredths % 100,
         row->strengths[WF_LLC_STRONGER], row->strengths[WF_ENGINE_STRONGER],
         row->strengths[WF_INCOMPARABLE], row->failed);
  fflush(stdout);
}

static void study_matrix(study *work, int index, uint64_t cells, tally *row) {
  const wf_target *target = &work->targets.items[index];
  wf_matrix matrix = wf_parity_matrix(work->scratch, target);
  if (cells && cells < (uint64_t)matrix.count) {
    wf_random random = {work->options->seed + (uint64_t)index};
    for (int i = 0; i < (int)cells; i++) {
      int other = i + wf_random_below(&random, matrix.count - i);
      const wf_program *picked = matrix.items[other];
      matrix.items[other] = matrix.items[i];
      matrix.items[i] = picked;
    }
    matrix.count = (int)cells;
  }
  compare(work, target, &matrix, row);
}

// A program with a branch, a loop or a DMA. The IR's form varies, but not llc's
// flags, since the engine has no optimization levels.
static const wf_program *generate(wf_arena *arena, wf_random *random,
                                  const wf_target *target) {
  const uint64_t wanted = WF_FEATURE_BIT(WF_FEATURE_CHOICE) |
                          WF_FEATURE_BIT(WF_FEATURE_VALUE_BRANCH) |
                          WF_FEATURE_BIT(WF_FEATURE_LOOP) |
                          WF_FEATURE_BIT(WF_FEATURE_DMA);
  for (;;) {
    wf_swarm swarm = wf_pick_swarm(random, target, true);
    swarm.llc_args = NULL;
    const wf_program *program = wf_generate(arena, random, &swarm);
    if (wf_program_features(program) & wanted)
      return program;
  }
}

// The programs are shared out among the targets.
static void study_generated(study *work, int index, uint64_t programs,
                            tally *row) {
  const wf_target *target = &work->targets.items[index];
  uint64_t targets = (uint64_t)work->targets.count;
  uint64_t left = programs / targets + ((uint64_t)index < programs % targets);
  wf_random random = {work->options->seed << 8 | (uint64_t)index};
  while (left) {
    wf_arena_reset(work->scratch);
    wf_matrix batch = {0};
    for (; left && batch.count < PROGRAMS_A_BATCH; left--)
      *WF_PUSH(work->scratch, &batch) =
          generate(work->scratch, &random, target);
    compare(work, target, &batch, row);
  }
}

static int by_count(const void *a, const void *b) {
  const kind *left = a, *right = b;
  return left->count != right->count ? right->count - left->count
                                     : strcmp(left->key, right->key);
}

static void print_kinds(study *work) {
  if (!work->kinds.count)
    return;
  qsort(work->kinds.items, (size_t)work->kinds.count, sizeof(kind), by_count);
  printf("| Programs | First difference |\n|---:|---|\n");
  for (int i = 0; i < work->kinds.count; i++)
    printf("| %d | %s |\n", work->kinds.items[i].count,
           work->kinds.items[i].key);
  printf("\n");
  for (int i = 0; work->shows && i < work->kinds.count; i++)
    printf("### %s\n\n```\n%s```\n\n", work->kinds.items[i].key,
           work->kinds.items[i].example);
}

typedef enum part { MATRIX, GENERATED, FILES } part;

static void study_part(study *work, part which, uint64_t runs,
                       const wf_matrix *files) {
  static const char *const titles[] = {"Matrix", "Generated", "Files"};
  work->total = (tally){0};
  work->kinds.count = 0;
  printf("| %s | Programs | Same | Share | llc stronger | Engine stronger | "
         "Incomparable | Not compared "
         "|\n|---|---:|---:|---:|---:|---:|---:|---:|\n",
         titles[which]);
  for (int i = 0; i < work->targets.count; i++) {
    tally row = {0};
    wf_arena_reset(work->scratch);
    if (which == FILES)
      compare(work, &work->targets.items[i], files, &row);
    else
      (which == MATRIX ? study_matrix : study_generated)(work, i, runs, &row);
    print_row(work->targets.items[i].name, &row);
  }
  print_row("all", &work->total);
  printf("\n");
  print_kinds(work);
}

static bool study_parts(study *work, wf_error *error) {
  const wf_bench_options *options = work->options;
  bool matrix = false, generated = false;
  wf_matrix files = {0};
  for (int i = 0; i < options->files.count; i++) {
    const char *word = options->files.items[i];
    if (strcmp(word, "matrix") == 0) {
      matrix = true;
    } else if (strcmp(word, "generated") == 0) {
      generated = true;
    } else if (strcmp(word, "show") == 0) {
      work->shows = true;
    } else {
      const wf_program *program =
          wf_read_litmus_file(options->arena, word, error);
      if (!program)
        return false;
      *WF_PUSH(options->arena, &files) = program;
    }
  }
  if (!matrix && !generated && !files.count)
    matrix = generated = true;
  if (matrix)
    study_part(work, MATRIX, generated ? 0 : options->runs, NULL);
  if (generated)
    study_part(work, GENERATED,
               options->runs ? options->runs : DEFAULT_PROGRAMS, NULL);
  if (files.count)
    study_part(work, FILES, 0, &files);
  printf("LLVM %s against the design %s; %.0f s of CPU in llc.\n",
         wf_backend_llc(work->llc)->version,
         wf_design_name(wf_backend_design(work->engine)),
         wf_count_backend(work->llc).llc.cpu_seconds);
  return true;
}

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_backend_options llc = options->backend;
  wf_backend_options engine = {.design = llc.design ? llc.design : "llvm-22"};
  llc.llc = llc.llc ? llc.llc : "llc-22";
  study work = {.options = options, .targets = options->targets};
  if (!work.targets.count &&
      !wf_parse_targets(options->arena, "all", &work.targets, error))
    return false;
  work.scratch = wf_arena_new();
  work.llc = wf_new_backend(&llc, error);
  work.engine = work.llc ? wf_new_backend(&engine, error) : NULL;
  bool measured = work.engine && study_parts(&work, error);
  wf_free_backend(work.engine);
  wf_free_backend(work.llc);
  wf_arena_free(work.scratch);
  return measured;
}

const wf_bench wf_bench_parity = {
    .name = "parity",
    .summary = "How often the llvm-22 design does what llc-22 does "
               "([matrix] [generated] [show] [FILE...])",
    .run = run,
};

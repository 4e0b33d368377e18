// Deletes one wait at a time from real code, and counts how often the wait
// checker notices. The waits whose loss it misses are sorted by what is near.
#include "bench/bench.h"

#include "bench/audited.h"
#include "base/random.h"
#include "reports/code.h"
#include "waits/counters.h"
#include "waits/waits.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_SAMPLE = 1000, NEARBY = 8 };

typedef enum fate {
  CAUGHT,
  AT_ENTRY,
  FOR_BARRIER,
  FOR_FENCE,
  FOR_REPLAY,
  FOR_LDS_OVERWRITE,
  FOR_OLD_FLAT,
  FOR_MIXED_QUEUES,
  REPEATED,
  UNEXPLAINED,
  FATE_COUNT
} fate;

static const char *const fates[FATE_COUNT] = {
    [CAUGHT] = "Caught",
    [AT_ENTRY] = "Missed: at a function's entry or return, for a counter that "
                 "holds no register there",
    [FOR_BARRIER] = "Missed: orders memory before a barrier",
    [FOR_FENCE] = "Missed: orders memory for a fence or a volatile access",
    [FOR_REPLAY] = "Missed: xcnt, where another wait or a branch implies it",
    [FOR_LDS_OVERWRITE] = "Missed: one LDS read overwrites another's result, "
                          "which is in order anyway",
    [FOR_OLD_FLAT] = "Missed: gfx7 and gfx8, where a flat access is taken to be "
                     "global",
    [FOR_MIXED_QUEUES] = "Missed: an earlier wait was already enough, by a "
                         "count that llc does not rely on",
    [REPEATED] = "Missed: the next wait does the same",
    [UNEXPLAINED] = "Missed: other",
};

typedef struct experiment {
  wf_random random;
  bool counting;            // the first of two passes
  long long unseen, wanted; // waits
  long long counts[FATE_COUNT];
} experiment;

static bool waits_on(const wf_instruction *wait, wf_counter counter) {
  return wait->wait.counters >> counter & 1;
}

// The first instruction after `at`, going by `step`, that is not a wait.
static const wf_instruction *neighbour(const wf_instructions *code, int at,
                                       int step) {
  for (at += step; at >= 0 && at < code->count; at += step) {
    const wf_opcode *opcode = code->items[at].opcode;
    if (opcode->unit != WF_UNIT_WAIT && opcode->unit != WF_UNIT_LABEL &&
        strcmp(opcode->name, "s_clause") != 0 &&
        strcmp(opcode->name, "s_nop") != 0 &&
        strcmp(opcode->name, "s_waitcnt_depctr") != 0 &&
        strcmp(opcode->name, "s_wait_alu") != 0)
      return &code->items[at];
  }
  return NULL;
}

static bool is_fence_part(const wf_instruction *instruction) {
  return instruction && instruction->opcode->unit >= WF_UNIT_BUFFER &&
         (instruction->opcode->verb == WF_VERB_CACHE ||
          instruction->opcode->verb == WF_VERB_ATOMIC || instruction->scope ||
          instruction->bits & (WF_BIT_GLC | WF_BIT_SC0 | WF_BIT_SC1));
}

static bool precedes_barrier(const wf_instructions *code, int at) {
  for (int i = at + 1; i < code->count && i <= at + NEARBY; i++)
    if (wf_starts_with(code->items[i].opcode->name, "s_barrier"))
      return true;
  return false;
}

static bool is_repeated(const wf_instructions *code, int at) {
  const wf_wait *own = &code->items[at].wait;
  for (int i = at + 1; i < code->count && i <= at + NEARBY; i++) {
    wf_wait both = wf_both_waits(code->items[i].wait, *own);
    if (memcmp(&both, &code->items[i].wait, sizeof both) == 0)
      return true;
  }
  return false;
}

static fate explain(const wf_target *target, const wf_instructions *code,
                    int at) {
  const wf_instruction *wait = &code->items[at];
  const wf_instruction *before = neighbour(code, at, -1);
  const wf_instruction *after = neighbour(code, at, 1);
  bool on_lds = waits_on(wait, WF_LGKMCNT) || waits_on(wait, WF_DSCNT);
  if (!before || !after || strstr(after->opcode->name, "set_pc") ||
      strstr(after->opcode->name, "setpc"))
    return AT_ENTRY;
  if (precedes_barrier(code, at))
    return FOR_BARRIER;
  if (is_fence_part(before) || is_fence_part(after) ||
      waits_on(wait, WF_VSCNT) || waits_on(wait, WF_STORECNT))
    return FOR_FENCE;
  if (waits_on(wait, WF_XCNT))
    return FOR_REPLAY;
  if (on_lds && after->opcode->unit == WF_UNIT_DS && wf_returns_value(after))
    return FOR_LDS_OVERWRITE;
  if (target->family < WF_GFX9 && after->opcode->unit == WF_UNIT_FLAT &&
      wf_returns_value(after))
    return FOR_OLD_FLAT;
  return is_repeated(code, at) ? REPEATED : UNEXPLAINED;
}

static void try_deleting(experiment *run, wf_arena *arena,
                         const wf_audit_source *source, wf_function *copy,
                         int at, int hazards) {
  wf_instruction *wait = &copy->instructions.items[at];
  wf_instruction original = *wait;
  *wait = (wf_instruction){.opcode = wf_opcode_named(arena, "s_nop")};
  wf_arena *scratch = wf_arena_new();
  wf_wait_report report;
  wf_check_waits(scratch, &source->target, copy, &report);
  wf_arena_free(scratch);
  *wait = original;
  fate result = report.hazards.count > hazards
                    ? CAUGHT
                    : explain(&source->target, &copy->instructions, at);
  run->counts[result]++;
  if (result == UNEXPLAINED)
    fprintf(stderr, "other: %s, line %d, address 0x%x: %s\n", source->name,
            wait->line, wait->address, wf_instruction_text(arena, wait));
}

// Selection sampling: every set of `wanted` waits is equally likely.
static void visit(void *context, wf_arena *arena, const wf_audit_source *source,
                  const wf_function *function) {
  experiment *run = context;
  wf_function copy = *function;
  copy.instructions.items =
      WF_COPY(arena, copy.instructions.items, copy.instructions.count);
  wf_wait_report report;
  wf_check_waits(arena, &source->target, function, &report);
  for (int at = 0; at < copy.instructions.count; at++) {
    if (copy.instructions.items[at].opcode->unit != WF_UNIT_WAIT)
      continue;
    if (run->counting) {
      run->unseen++;
      continue;
    }
    if (run->unseen > 0 &&
        wf_random_next(&run->random) % (uint64_t)run->unseen <
            (uint64_t)run->wanted) {
      run->wanted--;
      try_deleting(run, arena, source, &copy, at, report.hazards.count);
    }
    run->unseen--;
  }
}

static bool run_deletions(const wf_bench_options *options, wf_error *error) {
  experiment run = {.random = {options->seed}, .counting = true};
  if (!wf_audit_for_bench(options, visit, &run, NULL, error))
    return false;
  long long waits = run.unseen;
  long long sample = options->runs ? (long long)options->runs : DEFAULT_SAMPLE;
  sample = sample < waits ? sample : waits;
  if (!sample)
    return wf_fail(error, "these files have no waits");
  run.counting = false;
  run.wanted = sample;
  if (!wf_audit_for_bench(options, visit, &run, NULL, error))
    return false;
  printf("| Of %lld waits, sampled from %lld | Waits | Share |\n|---|--:|--:|\n",
         sample, waits);
  for (fate each = 0; each < FATE_COUNT; each++)
    if (run.counts[each] || each == CAUGHT)
      printf("| %s | %lld | %.1f%% |\n", fates[each], run.counts[each],
             100.0 * (double)run.counts[each] / (double)sample);
  return true;
}

const wf_bench wf_bench_deletions = {
    "deletions",
    "Delete one wait at a time from the code in FILEs, and audit it again",
    run_deletions};

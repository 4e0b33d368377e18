// Deletes one wait at a time from real code, and counts how often the wait
// checker notices. The waits whose loss it misses are sorted by what they do.
#include "bench/bench.h"

#include "base/random.h"
#include "bench/audited.h"
#include "waits/counters.h"
#include "waits/waits.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_SAMPLE = 1000 };

typedef enum fate {
  CAUGHT,
  IDLE,
  ORDERS_MEMORY,
  AWAITED_AGAIN,
  OVERWRITTEN_IN_ORDER,
  FREED_ANYWAY,
  FATE_COUNT
} fate;

static const char *const fates[FATE_COUNT] = {
    [CAUGHT] = "Caught",
    [IDLE] = "Missed: nothing that it waits for can be in flight",
    [ORDERS_MEMORY] = "Missed: it completes only stores, LDS writes or cache "
                      "actions, for a fence or a barrier",
    [AWAITED_AGAIN] = "Missed: a later wait brings its results before they "
                      "are touched, or they never are",
    [OVERWRITTEN_IN_ORDER] = "Missed: an LDS or flat load follows, which "
                             "overwrites its result in order",
    [FREED_ANYWAY] = "Missed: it frees only source registers, which stay "
                     "unchanged until something else does",
};

typedef struct experiment {
  wf_random random;
  uint64_t seen, size; // waits, and the most that the sample holds
  WF_LIST(fate) sample;
  wf_arena *arena;
} experiment;

static bool precedes_ordered_load(const wf_instructions *code, int at) {
  while (at < code->count && code->items[at].opcode->unit == WF_UNIT_WAIT)
    at++;
  const wf_instruction *next = &code->items[at];
  return at < code->count &&
         (next->opcode->unit == WF_UNIT_DS ||
          next->opcode->unit == WF_UNIT_FLAT) &&
         wf_returns_value(next);
}

static fate explain(wf_arena *arena, const wf_target *target,
                    const wf_function *function, int at) {
  switch (wf_effect_of_wait(arena, WF_DEFAULT_DEVICE(target), function, at)) {
  case WF_WAIT_IS_IDLE:
    return IDLE;
  case WF_WAIT_FREES_SOURCES:
    return FREED_ANYWAY;
  case WF_WAIT_ORDERS_MEMORY:
    return ORDERS_MEMORY;
  case WF_WAIT_BRINGS_RESULTS:
    break;
  }
  return precedes_ordered_load(&function->instructions, at)
             ? OVERWRITTEN_IN_ORDER
             : AWAITED_AGAIN;
}

static fate try_deleting(const wf_target *target, wf_function *copy, int at,
                         int hazards) {
  wf_arena *arena = wf_arena_new();
  wf_instruction *wait = &copy->instructions.items[at];
  wf_instruction original = *wait;
  *wait = (wf_instruction){.opcode = wf_opcode_named(arena, "s_nop")};
  wf_wait_report report;
  wf_check_waits(arena, WF_DEFAULT_DEVICE(target), copy, &report);
  *wait = original;
  fate result = report.hazards.count > hazards
                    ? CAUGHT
                    : explain(arena, target, copy, at);
  wf_arena_free(arena);
  return result;
}

// Reservoir sampling: every set of `size` waits is equally likely.
static void visit(void *context, wf_arena *arena, const wf_audit_source *source,
                  const wf_function *function) {
  experiment *run = context;
  wf_function copy = *function;
  copy.instructions.items =
      WF_COPY(arena, copy.instructions.items, copy.instructions.count);
  wf_wait_report report;
  wf_check_waits(arena, WF_DEFAULT_DEVICE(&source->target), function, &report);
  for (int at = 0; at < copy.instructions.count; at++) {
    if (copy.instructions.items[at].opcode->unit != WF_UNIT_WAIT)
      continue;
    run->seen++;
    uint64_t slot = run->seen <= run->size
                        ? run->seen - 1
                        : wf_random_next(&run->random) % run->seen;
    if (slot >= run->size)
      continue;
    fate result =
        try_deleting(&source->target, &copy, at, report.hazards.count);
    if (run->seen <= run->size)
      *WF_PUSH(run->arena, &run->sample) = result;
    else
      run->sample.items[slot] = result;
  }
}

static bool run_deletions(const wf_bench_options *options, wf_error *error) {
  experiment run = {.random = {options->seed},
                    .size = options->runs ? options->runs : DEFAULT_SAMPLE,
                    .arena = options->arena};
  if (!wf_audit_for_bench(options, visit, &run, NULL, error))
    return false;
  if (!run.seen)
    return wf_fail(error, "these files have no waits");
  int counts[FATE_COUNT] = {0};
  for (int i = 0; i < run.sample.count; i++)
    counts[run.sample.items[i]]++;
  printf("| Of %d waits, sampled from %" PRIu64
         " | Waits | Share |\n|---|--:|--:|\n",
         run.sample.count, run.seen);
  for (fate each = 0; each < FATE_COUNT; each++)
    printf("| %s | %d | %.1f%% |\n", fates[each], counts[each],
           100.0 * counts[each] / run.sample.count);
  return true;
}

const wf_bench wf_bench_deletions = {
    "deletions",
    "Delete one wait at a time from the code in FILEs, and audit it again",
    run_deletions};

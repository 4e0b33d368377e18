// Lowers a batch with llc. Threads that are not in the cache are grouped by
// their flags and compiled, each distinct one once, on a thread of our own.
#include "pipeline/backend_state.h"

#include "program/abi.h"
#include "program/ir.h"
#include "program/support.h"
#include <pthread.h>
#include <string.h>
#include <xxhash.h>

typedef struct flag_group {
  const char *test_args;
  const wf_error *refusal; // of those arguments, or NULL
  uint64_t seed;           // of its kernels' keys
  wf_llc_batch batch;
  WF_LIST(uint64_t) keys; // of the batch's kernels
} flag_group;

// A thread that waits for a kernel.
typedef struct request {
  int program, thread;
  const flag_group *group;
  int kernel;
} request;

struct wf_pending_batch {
  wf_backend *backend;
  wf_arena *arena; // the caller's
  wf_arena *own;   // the worker's, while it runs
  wf_lowered *results;
  wf_code **threads; // of each program
  WF_LIST(flag_group *) groups;
  WF_LIST(request) requests;
  pthread_t worker;
  bool has_worker;
};

static flag_group *group_for(wf_pending_batch *pending, const wf_target *target,
                             const wf_program *program) {
  const char *test_args = program->llc_args ? program->llc_args : "";
  for (int i = 0; i < pending->groups.count; i++)
    if (strcmp(pending->groups.items[i]->test_args, test_args) == 0)
      return pending->groups.items[i];
  const wf_backend *backend = pending->backend;
  flag_group *group = WF_NEW(pending->own, flag_group, 1);
  *WF_PUSH(pending->own, &pending->groups) = group;
  group->test_args = test_args;
  group->batch = (wf_llc_batch){.llc = backend->llc, .target = *target};
  wf_error error;
  if (!wf_llc_flags(pending->own, &backend->llc, target, test_args,
                    backend->llc_args, &group->batch.flags, &error))
    group->refusal = WF_COPY(pending->own, &error, 1);
  for (int i = 0; i < group->batch.flags.count; i++) {
    const char *flag = group->batch.flags.items[i];
    group->seed = XXH3_64bits_withSeed(flag, strlen(flag), group->seed);
  }
  return group;
}

// Gives a batch's kernel, and the function that it calls, their thread's name.
static void rename_code(wf_arena *arena, wf_code *code, int thread) {
  const char *old = code->functions[0].name;
  const char *name = wf_format(arena, "P%d", thread);
  for (int f = 0; f < code->count; f++)
    if (wf_starts_with(code->functions[f].name, old))
      code->functions[f].name =
          wf_format(arena, "%s%s", name, code->functions[f].name + strlen(old));
  wf_instructions *instructions = &code->functions[0].instructions;
  for (int i = 0; code->count > 1 && i < instructions->count; i++) {
    wf_instruction *instruction = &instructions->items[i];
    wf_operand *operands =
        WF_COPY(arena, instruction->operands, instruction->operand_count);
    instruction->operands = operands;
    for (int o = 0; o < instruction->operand_count; o++)
      if (operands[o].kind == WF_OPERAND_SYMBOL &&
          wf_starts_with(operands[o].text, old))
        operands[o].text =
            wf_format(arena, "%s%s", name, operands[o].text + strlen(old));
  }
}

static void deliver(wf_pending_batch *pending, int program, int thread,
                    const wf_llc_kernel *kernel) {
  static const unsigned statuses[] = {
      [WF_LLC_UNSUPPORTED] = WF_LOWER_UNSUPPORTED,
      [WF_LLC_CRASHED] = WF_LOWER_CRASHED,
      [WF_LLC_HUNG] = WF_LOWER_HUNG,
      [WF_LLC_UNREADABLE] = WF_LOWER_UNREADABLE,
      [WF_LLC_OUT_OF_TIME] = WF_LOWER_OUT_OF_TIME};
  wf_lowered *result = &pending->results[program];
  if (result->status != WF_LOWERED)
    return;
  if (kernel->status != WF_LLC_DONE) {
    *result =
        (wf_lowered){.status = statuses[kernel->status],
                     .reason = wf_format(pending->arena, "%s", kernel->reason)};
    return;
  }
  wf_code *code = &pending->threads[program][thread];
  *code = wf_copy_code(pending->arena, &kernel->code);
  rename_code(pending->arena, code, thread);
}

static int queued_kernel(const flag_group *group, uint64_t key) {
  for (int i = 0; i < group->keys.count; i++)
    if (group->keys.items[i] == key)
      return i;
  return -1;
}

static void request_thread(wf_pending_batch *pending, flag_group *group,
                           const wf_program *program, int index, int thread) {
  wf_kernel_cache *cache = pending->backend->cache;
  uint64_t key = wf_hash_thread(program, thread) ^ group->seed;
  const wf_llc_kernel *known = cache ? wf_find_kernel(cache, key) : NULL;
  if (known) {
    deliver(pending, index, thread, known);
    return;
  }
  int kernel = cache ? queued_kernel(group, key) : -1;
  if (kernel < 0) {
    kernel = group->keys.count;
    *WF_PUSH(pending->own, &group->keys) = key;
    *WF_PUSH(pending->own, &group->batch.kernels) =
        (wf_llc_kernel){.program = program, .thread = thread};
  }
  *WF_PUSH(pending->own, &pending->requests) =
      (request){index, thread, group, kernel};
}

static void request_program(wf_pending_batch *pending, const wf_target *target,
                            const wf_program *program, int index) {
  wf_lowered *result = &pending->results[index];
  wf_error reason;
  if (!wf_target_runs(target, program, &reason) ||
      !wf_ir_expresses(program, pending->backend->llc.major, &reason)) {
    *result = wf_refuse_program(pending->arena, &reason);
    return;
  }
  flag_group *group = group_for(pending, target, program);
  if (group->refusal) {
    *result = wf_refuse_program(pending->arena, group->refusal);
    return;
  }
  pending->threads[index] =
      WF_NEW(pending->arena, wf_code, program->threads.count);
  *result =
      (wf_lowered){.status = WF_LOWERED, .threads = pending->threads[index]};
  for (int i = 0; i < program->threads.count && result->status == WF_LOWERED;
       i++)
    request_thread(pending, group, program, index, i);
}

static void *compile_groups(void *argument) {
  wf_pending_batch *pending = argument;
  for (int i = 0; i < pending->groups.count; i++)
    wf_compile_to_code(pending->own, &pending->groups.items[i]->batch);
  return NULL;
}

wf_pending_batch *wf_start_llc_batch(wf_backend *backend, wf_arena *arena,
                                     const wf_target *target,
                                     const wf_program *const *programs,
                                     int count, wf_lowered *results) {
  wf_arena *own = wf_arena_new();
  wf_pending_batch *pending = WF_NEW(own, wf_pending_batch, 1);
  *pending = (wf_pending_batch){.backend = backend,
                                .arena = arena,
                                .own = own,
                                .results = results,
                                .threads = WF_NEW(own, wf_code *, count)};
  for (int i = 0; i < count; i++)
    request_program(pending, target, programs[i], i);
  if (!pending->requests.count)
    return pending;
  pending->has_worker =
      pthread_create(&pending->worker, NULL, compile_groups, pending) == 0;
  if (!pending->has_worker)
    compile_groups(pending);
  return pending;
}

static void remember(wf_backend *backend, const flag_group *group) {
  wf_llc_cost *cost = &backend->counters.llc;
  cost->runs += group->batch.cost.runs;
  cost->kernels += group->batch.cost.kernels;
  cost->cpu_seconds += group->batch.cost.cpu_seconds;
  for (int i = 0; backend->cache && i < group->keys.count; i++) {
    const wf_llc_kernel *kernel = &group->batch.kernels.items[i];
    if (kernel->status != WF_LLC_OUT_OF_TIME)
      wf_keep_kernel(backend->cache, group->keys.items[i], kernel);
  }
}

void wf_finish_batch(wf_pending_batch *pending) {
  if (!pending) // the engine has done all at the start
    return;
  if (pending->has_worker)
    pthread_join(pending->worker, NULL);
  for (int i = 0; i < pending->groups.count; i++)
    remember(pending->backend, pending->groups.items[i]);
  for (int i = 0; i < pending->requests.count; i++) {
    const request *wanted = &pending->requests.items[i];
    deliver(pending, wanted->program, wanted->thread,
            &wanted->group->batch.kernels.items[wanted->kernel]);
  }
  wf_arena_free(pending->own);
}

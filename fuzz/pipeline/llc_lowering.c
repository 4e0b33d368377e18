// Lowers a batch with llc. Threads that are not in the cache are compiled, each
// distinct one once, on a worker thread.
#include "pipeline/backend_state.h"

#include "pipeline/plan.h"
#include <pthread.h>
#include <string.h>

struct wf_pending_batch {
  wf_plan plan;    // with an arena of its own; the worker's while it runs
  wf_arena *arena; // the caller's
  wf_lowered *results;
  wf_code **threads; // of each program
  pthread_t worker;
  bool has_worker;
};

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
  wf_lowered *result = &pending->results[program];
  if (result->status != WF_LOWERED)
    return;
  if (kernel->status != WF_LLC_DONE) {
    *result = wf_kernel_failure(pending->arena, kernel);
    return;
  }
  wf_code *code = &pending->threads[program][thread];
  *code = wf_copy_code(pending->arena, &kernel->code);
  rename_code(pending->arena, code, thread);
}

static void request_program(wf_pending_batch *pending,
                            const wf_program *program, int index) {
  wf_plan *plan = &pending->plan;
  wf_lowered *result = &pending->results[index];
  wf_error reason;
  int group = wf_plan_group(plan, program, &reason);
  if (group < 0) {
    *result = wf_refuse_program(pending->arena, &reason);
    return;
  }
  pending->threads[index] =
      WF_NEW(pending->arena, wf_code, program->threads.count);
  *result =
      (wf_lowered){.status = WF_LOWERED, .threads = pending->threads[index]};
  wf_kernel_cache *cache = plan->backend->cache;
  for (int i = 0; i < program->threads.count && result->status == WF_LOWERED;
       i++) {
    uint64_t key = wf_kernel_key(plan, group, program, i);
    const wf_llc_kernel *known = cache ? wf_find_kernel(cache, key) : NULL;
    if (known)
      deliver(pending, index, i, known);
    else
      wf_plan_request(
          plan, program, key,
          (wf_request){.program = index, .thread = i, .group = group});
  }
}

static void *compile_groups(void *argument) {
  wf_plan *plan = argument;
  for (int i = 0; i < plan->groups.count; i++)
    wf_compile_to_code(plan->arena, &plan->groups.items[i].batch);
  return NULL;
}

wf_pending_batch *wf_start_llc_batch(wf_backend *backend, wf_arena *arena,
                                     const wf_target *target,
                                     const wf_program *const *programs,
                                     int count, wf_lowered *results) {
  wf_arena *own = wf_arena_new();
  wf_pending_batch *pending = WF_NEW(own, wf_pending_batch, 1);
  *pending = (wf_pending_batch){
      .plan = {.arena = own, .backend = backend, .target = *target},
      .arena = arena,
      .results = results,
      .threads = WF_NEW(own, wf_code *, count)};
  for (int i = 0; i < count; i++)
    request_program(pending, programs[i], i);
  if (!pending->plan.requests.count)
    return pending;
  pending->has_worker = pthread_create(&pending->worker, NULL, compile_groups,
                                       &pending->plan) == 0;
  if (!pending->has_worker)
    compile_groups(&pending->plan);
  return pending;
}

static void remember(wf_kernel_cache *cache, const wf_flag_group *group) {
  for (int i = 0; i < group->keys.count; i++) {
    const wf_llc_kernel *kernel = &group->batch.kernels.items[i];
    if (kernel->status != WF_LLC_OUT_OF_TIME)
      wf_keep_kernel(cache, group->keys.items[i], kernel);
  }
}

void wf_finish_batch(wf_pending_batch *pending) {
  if (!pending) // the engine has done all at the start
    return;
  if (pending->has_worker)
    pthread_join(pending->worker, NULL);
  const wf_plan *plan = &pending->plan;
  wf_account_plan(plan);
  for (int i = 0; plan->backend->cache && i < plan->groups.count; i++)
    remember(plan->backend->cache, &plan->groups.items[i]);
  for (int i = 0; i < plan->requests.count; i++) {
    wf_request request = plan->requests.items[i];
    deliver(
        pending, request.program, request.thread,
        &plan->groups.items[request.group].batch.kernels.items[request.kernel]);
  }
  wf_arena_free(plan->arena);
}

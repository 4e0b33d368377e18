// Threads that are not in the cache are compiled, each distinct one once.
#include "pipeline/llc_lowering.h"

#include <assert.h>
#include <string.h>

typedef struct lowering {
  wf_llc_plan plan; // with an arena of its own
  wf_arena *arena;  // the caller's
  wf_lowered *results;
  wf_code **threads; // of each program
} lowering;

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

static void deliver(lowering *work, int program, int thread,
                    const wf_llc_kernel *kernel) {
  wf_lowered *result = &work->results[program];
  if (result->status != WF_LOWERED)
    return;
  if (kernel->status != WF_LLC_DONE) {
    *result = wf_kernel_failure(work->arena, kernel);
    return;
  }
  assert(thread < result->thread_count && kernel->code.count > 0);
  wf_code *code = &work->threads[program][thread];
  *code = wf_copy_code(work->arena, &kernel->code);
  rename_code(work->arena, code, thread);
}

static void request_program(lowering *work, const wf_program *program,
                            int index) {
  wf_llc_plan *plan = &work->plan;
  wf_lowered *result = &work->results[index];
  wf_error reason;
  int group = wf_plan_group(plan, program, &reason);
  if (group < 0) {
    *result = wf_refuse_program(work->arena, &reason);
    return;
  }
  work->threads[index] = WF_NEW(work->arena, wf_code, program->threads.count);
  *result = (wf_lowered){.status = WF_LOWERED,
                         .threads = work->threads[index],
                         .thread_count = program->threads.count};
  wf_kernel_cache *cache = plan->backend->cache;
  for (int i = 0; i < program->threads.count && result->status == WF_LOWERED;
       i++) {
    uint64_t key = wf_kernel_key(plan, group, program, i);
    const wf_llc_kernel *known = cache ? wf_find_kernel(cache, key) : NULL;
    if (known)
      deliver(work, index, i, known);
    else
      wf_plan_request(
          plan, program, key,
          (wf_kernel_request){.program = index, .thread = i, .group = group});
  }
}

// What says nothing of the kernel itself is not remembered.
static void remember(wf_kernel_cache *cache, const wf_flag_group *group) {
  for (int i = 0; i < group->keys.count; i++) {
    const wf_llc_kernel *kernel = &group->batch.kernels.items[i];
    if (kernel->status != WF_LLC_OUT_OF_TIME &&
        kernel->status != WF_LLC_NOT_STARTED)
      wf_keep_kernel(cache, group->keys.items[i], kernel);
  }
}

void wf_lower_with_llc(wf_llc_backend *backend, wf_arena *arena,
                       const wf_target *target,
                       const wf_program *const *programs, int count,
                       wf_lowered *results) {
  wf_arena *own = wf_arena_new();
  lowering work = {
      .plan = {.arena = own, .backend = backend, .target = *target},
      .arena = arena,
      .results = results,
      .threads = WF_NEW(own, wf_code *, count)};
  const wf_llc_plan *plan = &work.plan;
  for (int i = 0; i < count; i++)
    request_program(&work, programs[i], i);
  for (int i = 0; i < plan->groups.count; i++) {
    wf_compile_to_code(own, &plan->groups.items[i].batch);
    if (backend->cache)
      remember(backend->cache, &plan->groups.items[i]);
  }
  wf_account_plan(plan);
  for (int i = 0; i < plan->requests.count; i++) {
    wf_kernel_request request = plan->requests.items[i];
    const wf_llc_batch *batch = &plan->groups.items[request.group].batch;
    assert(request.program < count && request.kernel < batch->kernels.count);
    deliver(&work, request.program, request.thread,
            &batch->kernels.items[request.kernel]);
  }
  wf_arena_free(own);
}

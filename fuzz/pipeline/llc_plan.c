// Grouping kernels by their flags, and asking for each distinct one once.
#include "pipeline/llc_plan.h"

#include "llc/mir_print.h"
#include "program/abi.h"
#include "program/ir.h"
#include "program/support.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

static void start_from_mir(wf_llc_plan *plan, wf_flag_group *group) {
  wf_llc_backend *backend = plan->backend;
  const char *name = plan->target.name;
  wf_mir_limits *limits = WF_MAP_GET(backend->arena, &backend->mir_limits, name,
                                     strlen(name), wf_mir_limits);
  limits->arena = backend->arena;
  group->batch.from_mir = limits;
  if (!limits->all)
    return;
  wf_error *refusal = WF_NEW(plan->arena, wf_error, 1);
  wf_fail(refusal, "%s", limits->all);
  group->refusal = refusal;
}

static void add_group(wf_llc_plan *plan, const char *test_args) {
  const wf_llc_backend *backend = plan->backend;
  wf_flag_group *group = WF_PUSH(plan->arena, &plan->groups);
  *group = (wf_flag_group){
      .test_args = test_args,
      .batch = {.llc = backend->compiler, .target = plan->target}};
  wf_error error;
  if (!wf_llc_flags(plan->arena, &backend->compiler, &plan->target, test_args,
                    backend->args, &group->batch.flags, &error))
    group->refusal = WF_COPY(plan->arena, &error, 1);
  else if (strcmp(test_args, WF_FROM_MIR_FLAG) == 0)
    start_from_mir(plan, group);
  for (int i = 0; i < group->batch.flags.count; i++) {
    const char *flag = group->batch.flags.items[i];
    group->seed = XXH3_64bits_withSeed(flag, strlen(flag), group->seed);
  }
}

int wf_plan_group(wf_llc_plan *plan, const wf_program *program,
                  wf_error *reason) {
  if (!wf_target_runs(&plan->target, program, reason) ||
      !wf_ir_expresses(program, &plan->target, plan->backend->compiler.major,
                       reason))
    return -1;
  const char *test_args = program->llc_args ? program->llc_args : "";
  int group = 0;
  while (group < plan->groups.count &&
         strcmp(plan->groups.items[group].test_args, test_args) != 0)
    group++;
  if (group == plan->groups.count)
    add_group(plan, test_args);
  if (!plan->groups.items[group].refusal)
    return group;
  *reason = *plan->groups.items[group].refusal;
  return -1;
}

uint64_t wf_kernel_key(const wf_llc_plan *plan, int group,
                       const wf_program *program, int thread) {
  assert(0 <= group && group < plan->groups.count);
  assert(0 <= thread && thread < program->threads.count);
  return wf_hash_thread(program, thread) ^ plan->groups.items[group].seed;
}

void wf_plan_request(wf_llc_plan *plan, const wf_program *program, uint64_t key,
                     wf_kernel_request request) {
  wf_flag_group *group = &plan->groups.items[request.group];
  bool reuses = plan->backend->cache != NULL;
  request.kernel = reuses ? 0 : group->keys.count;
  while (request.kernel < group->keys.count &&
         group->keys.items[request.kernel] != key)
    request.kernel++;
  if (request.kernel == group->keys.count) {
    *WF_PUSH(plan->arena, &group->keys) = key;
    *WF_PUSH(plan->arena, &group->batch.kernels) =
        (wf_llc_kernel){.program = program, .thread = request.thread};
  }
  assert(!group->refusal && group->keys.count == group->batch.kernels.count);
  *WF_PUSH(plan->arena, &plan->requests) = request;
}

void wf_account_plan(const wf_llc_plan *plan) {
  wf_llc_cost *total = &plan->backend->cost;
  for (int i = 0; i < plan->groups.count; i++) {
    const wf_llc_cost *cost = &plan->groups.items[i].batch.cost;
    total->runs += cost->runs;
    total->kernels += cost->kernels;
    total->hangs += cost->hangs;
    total->cpu_seconds += cost->cpu_seconds;
  }
  // A first hang is followed by a run on an empty kernel.
  plan->backend->compiler.always_hangs =
      total->hangs > 1 && total->hangs == total->runs;
}

#include "pipeline/plan.h"

#include "pipeline/backend_state.h"
#include "program/abi.h"
#include "program/ir.h"
#include "program/support.h"
#include <string.h>
#include <xxhash.h>

static void add_group(wf_plan *plan, const char *test_args) {
  const wf_backend *backend = plan->backend;
  wf_flag_group *group = WF_PUSH(plan->arena, &plan->groups);
  *group =
      (wf_flag_group){.test_args = test_args,
                      .batch = {.llc = backend->llc, .target = plan->target}};
  wf_error error;
  if (!wf_llc_flags(plan->arena, &backend->llc, &plan->target, test_args,
                    backend->llc_args, &group->batch.flags, &error))
    group->refusal = WF_COPY(plan->arena, &error, 1);
  for (int i = 0; i < group->batch.flags.count; i++) {
    const char *flag = group->batch.flags.items[i];
    group->seed = XXH3_64bits_withSeed(flag, strlen(flag), group->seed);
  }
}

int wf_plan_group(wf_plan *plan, const wf_program *program, wf_error *reason) {
  if (!wf_target_runs(&plan->target, program, reason) ||
      !wf_ir_expresses(program, plan->backend->llc.major, reason))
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

uint64_t wf_kernel_key(const wf_plan *plan, int group,
                       const wf_program *program, int thread) {
  return wf_hash_thread(program, thread) ^ plan->groups.items[group].seed;
}

void wf_plan_request(wf_plan *plan, const wf_program *program, uint64_t key,
                     wf_request request) {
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
  *WF_PUSH(plan->arena, &plan->requests) = request;
}

void wf_account_plan(const wf_plan *plan) {
  wf_llc_cost *total = &plan->backend->counters.llc;
  for (int i = 0; i < plan->groups.count; i++) {
    const wf_llc_cost *cost = &plan->groups.items[i].batch.cost;
    total->runs += cost->runs;
    total->kernels += cost->kernels;
    total->hangs += cost->hangs;
    total->cpu_seconds += cost->cpu_seconds;
  }
  // A first hang is followed by a run on an empty kernel.
  plan->backend->llc.always_hangs =
      total->hangs > 1 && total->hangs == total->runs;
}

wf_lowered wf_kernel_failure(wf_arena *arena, const wf_llc_kernel *kernel) {
  static const unsigned statuses[] = {
      [WF_LLC_UNSUPPORTED] = WF_LOWER_UNSUPPORTED,
      [WF_LLC_CRASHED] = WF_LOWER_CRASHED,
      [WF_LLC_HUNG] = WF_LOWER_HUNG,
      [WF_LLC_UNREADABLE] = WF_LOWER_UNREADABLE,
      [WF_LLC_OUT_OF_TIME] = WF_LOWER_OUT_OF_TIME};
  return (wf_lowered){.status = statuses[kernel->status],
                      .reason = wf_format(arena, "%s", kernel->reason)};
}

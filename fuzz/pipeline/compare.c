// Stops llc before its legalizer and after its waitcnt insertion, runs the
// engine's passes on the first MIR, and compares the result with the second.
#include "pipeline/compare.h"

#include <assert.h>

typedef struct comparer {
  wf_arena *arena, *scratch;
  wf_engine *engine;
  const wf_target *target;
  const char *llc_path;
} comparer;

// What emits no code is left out, since a wait may lie on either side of it.
static void flatten(wf_arena *arena, const wf_machine_function *function,
                    wf_instructions *list) {
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *block =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < block->count; i++)
      if (block->items[i]->kind != WF_MACHINE_META ||
          block->items[i]->code.opcode->unit == WF_UNIT_LABEL)
        *WF_PUSH(arena, list) = block->items[i]->code;
  }
}

// With an engine, the MIR goes through its passes.
static bool read_kernel(const comparer *work, const wf_llc_kernel *kernel,
                        wf_engine *engine, wf_instructions *list,
                        wf_error *error) {
  for (int i = 0; i < kernel->documents.count; i++) {
    wf_machine_function function;
    if (!wf_read_mir_function(work->scratch, kernel->module,
                              kernel->documents.items[i], work->target->family,
                              &function, error))
      return false;
    if (engine)
      wf_engine_run_passes(engine, work->scratch, &function);
    flatten(work->scratch, &function, list);
  }
  return true;
}

static wf_comparison compare_kernel(const comparer *work,
                                    const wf_llc_kernel *before,
                                    const wf_llc_kernel *after) {
  const wf_llc_kernel *last = before->status == WF_LLC_DONE ? after : before;
  if (last->status != WF_LLC_DONE)
    return (wf_comparison){.lowered = wf_kernel_failure(work->arena, last)};
  wf_arena_reset(work->scratch);
  wf_instructions ours = {0}, theirs = {0};
  wf_error error;
  if (!read_kernel(work, before, work->engine, &ours, &error) ||
      !read_kernel(work, after, NULL, &theirs, &error))
    return (wf_comparison){
        .lowered = {.status = WF_LOWER_UNREADABLE,
                    .reason = wf_format(work->arena, "%s printed %s",
                                        work->llc_path, error.message)}};
  wf_difference difference =
      wf_compare_lowerings(work->scratch, work->target->family, &theirs, &ours);
  if (difference.places) {
    difference.key = wf_format(work->arena, "%s", difference.key);
    difference.listing = wf_format(work->arena, "%s", difference.listing);
  }
  return (wf_comparison){.difference = difference};
}

// The comparison of each of the batch's kernels.
static wf_comparison *compare_group(const comparer *work, wf_arena *arena,
                                    wf_llc_batch *batch) {
  int count = batch->kernels.count;
  wf_compile_to_mir(arena, batch, "-stop-before=si-memory-legalizer");
  const wf_llc_kernel *before = WF_COPY(arena, batch->kernels.items, count);
  wf_compile_to_mir(arena, batch, "-stop-after=si-insert-waitcnts");
  wf_comparison *comparisons = WF_NEW(arena, wf_comparison, count);
  for (int i = 0; i < count; i++)
    comparisons[i] = compare_kernel(work, &before[i], &batch->kernels.items[i]);
  return comparisons;
}

static void add_thread(wf_comparison *program, const wf_comparison *kernel,
                       int thread) {
  if (program->lowered.status != WF_LOWERED)
    return;
  if (kernel->lowered.status != WF_LOWERED || !program->difference.places) {
    *program = *kernel;
    program->thread = thread;
    return;
  }
  program->difference.strength |= kernel->difference.strength;
  program->difference.places += kernel->difference.places;
}

void wf_compare_batch(wf_backend *llc, wf_backend *engine, wf_arena *arena,
                      const wf_target *target,
                      const wf_program *const *programs, int count,
                      wf_comparison *results) {
  assert(wf_backend_llc(llc) && wf_backend_design(engine));
  wf_llc_plan plan = {.arena = wf_arena_new(),
                      .backend = wf_backend_llc_state(llc),
                      .target = *target};
  for (int i = 0; i < count; i++) {
    wf_error reason;
    int group = wf_plan_group(&plan, programs[i], &reason);
    results[i] = (wf_comparison){0};
    if (group >= 0 && plan.groups.items[group].batch.from_mir) {
      wf_fail(&reason, "a test that starts from MIR is not compared");
      group = -1;
    }
    if (group < 0)
      results[i].lowered = wf_refuse_program(arena, &reason);
    for (int t = 0; group >= 0 && t < programs[i]->threads.count; t++)
      wf_plan_request(
          &plan, programs[i], wf_kernel_key(&plan, group, programs[i], t),
          (wf_kernel_request){.program = i, .thread = t, .group = group});
  }
  const comparer work = {arena, wf_arena_new(),
                         wf_backend_engine(engine, target), target,
                         plan.backend->compiler.path};
  wf_comparison **groups =
      WF_NEW(plan.arena, wf_comparison *, plan.groups.count);
  for (int i = 0; i < plan.groups.count; i++)
    groups[i] = compare_group(&work, plan.arena, &plan.groups.items[i].batch);
  for (int i = 0; i < plan.requests.count; i++) {
    wf_kernel_request request = plan.requests.items[i];
    add_thread(&results[request.program],
               &groups[request.group][request.kernel], request.thread);
  }
  wf_account_plan(&plan);
  wf_arena_free(work.scratch);
  wf_arena_free(plan.arena);
}

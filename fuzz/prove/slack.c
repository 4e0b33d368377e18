#include "prove/slack.h"

#include "pipeline/workers.h"

#include <stdatomic.h>

typedef struct slack_worker {
  const wf_design *proved;
  const wf_target *target;
  const wf_slack_options *options;
  wf_weakenings *list;
  atomic_int *next;
  wf_arena *arena;
} slack_worker;

static void *work(void *context) {
  const slack_worker *w = context;
  wf_variant_prover *prover =
      wf_new_variant_prover(w->proved, w->target, w->options->judge);
  for (int i; (i = atomic_fetch_add(w->next, 1)) < w->list->count;)
    w->list->items[i].verdict =
        wf_decide_variant(prover, w->arena, w->list->items[i].mutant.design,
                          w->options->with_assumptions, w->options->deadline);
  wf_free_variant_prover(prover);
  return NULL;
}

void wf_decide_weakenings(wf_arena *arena, const wf_design *proved,
                          const wf_target *target,
                          const wf_slack_options *options,
                          wf_weakenings *list) {
  wf_design_mutants mutants = wf_mutate_design(arena, proved, target);
  int first = list->count;
  atomic_int next = first;
  for (int i = 0; i < mutants.count; i++)
    if (mutants.items[i].mutation != WF_MUTATION_STRENGTHEN)
      *WF_PUSH(arena, list) =
          (wf_weakening){.target = target, .mutant = mutants.items[i]};
  slack_worker *workers = WF_NEW(arena, slack_worker, options->jobs);
  for (int i = 0; i < options->jobs; i++)
    workers[i] =
        (slack_worker){proved, target, options, list, &next, wf_arena_new()};
  wf_run_workers(arena, work, workers, sizeof *workers, options->jobs);
  for (int i = first; i < list->count; i++) {
    wf_variant_verdict *verdict = &list->items[i].verdict;
    if (verdict->program)
      verdict->program = wf_copy_program(arena, verdict->program);
    if (verdict->reason)
      verdict->reason = wf_format(arena, "%s", verdict->reason);
  }
  for (int i = 0; i < options->jobs; i++)
    wf_arena_free(workers[i].arena);
}

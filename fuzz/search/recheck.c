// A cause is replayed on each target that has it. One that names a target for
// its test is replayed there, once for all.
#include "search/recheck.h"

#include <string.h>

typedef struct recheck {
  const wf_known_cause *known;
  const wf_target *target;
  bool done;
} recheck;

typedef WF_LIST(recheck) rechecks;

static rechecks list_rechecks(wf_worker *worker, const wf_target *target) {
  const wf_cause_table *table = &worker->shared->results.causes;
  rechecks all = {0};
  pthread_mutex_lock(&worker->shared->lock);
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *each = &table->causes.items[i];
    if (!each->known || strcmp(each->target, target->name) != 0)
      continue;
    const wf_target *own = each->known->target;
    int first = 0;
    while (table->causes.items[first].known != each->known)
      first++;
    if (!own || first == i)
      *WF_PUSH(worker->scratch, &all) =
          (recheck){each->known, own ? own : target, false};
  }
  pthread_mutex_unlock(&worker->shared->lock);
  return all;
}

static void mark_gone(wf_shared *shared, const recheck *gone) {
  wf_cause_table *table = &shared->results.causes;
  pthread_mutex_lock(&shared->lock);
  for (int i = 0; i < table->causes.count; i++) {
    wf_target_cause *each = &table->causes.items[i];
    if (each->known == gone->known &&
        (gone->known->target || !strcmp(each->target, gone->target->name)))
      each->status = WF_STATUS_GONE;
  }
  pthread_mutex_unlock(&shared->lock);
}

// Those from `first` on that have its target and its kind, in one batch.
static void replay_alike(wf_worker *worker, recheck *first,
                         const recheck *end) {
  wf_arena *arena = worker->scratch;
  const wf_case_kind *kind = first->known->test.kind;
  wf_reducer reducer = wf_worker_reducer(worker, WF_SUBJECT, first->target);
  WF_LIST(const recheck *) chosen = {0};
  WF_LIST(wf_case) tests = {0};
  for (recheck *at = first; at < end; at++)
    if (at->known->test.kind == kind &&
        strcmp(at->target->name, reducer.target.name) == 0) {
      at->done = true;
      *WF_PUSH(arena, &chosen) = at;
      *WF_PUSH(arena, &tests) = at->known->test;
    }
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, tests.count);
  kind->lower(reducer.backend, arena, &reducer.target, tests.items, tests.count,
              lowered);
  for (int i = 0; i < tests.count && !worker->shared->aborted; i++) {
    if (lowered[i].status != WF_LOWERED)
      continue;
    wf_verdict verdict =
        kind->judge(worker->judge, arena, tests.items[i].body, &reducer.target,
                    lowered[i].threads, WF_DEPTH_CAUSE);
    if (verdict.soundness != WF_INCONCLUSIVE &&
        !wf_find_fault(&verdict, chosen.items[i]->known->tested, -1))
      mark_gone(worker->shared, chosen.items[i]);
  }
}

void wf_recheck_known(wf_worker *worker, int target) {
  rechecks all =
      list_rechecks(worker, &worker->shared->options.targets.items[target]);
  for (int i = 0; i < all.count; i++)
    if (!all.items[i].done)
      replay_alike(worker, &all.items[i], all.items + all.count);
}

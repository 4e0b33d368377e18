// Equipping a worker, and the ways in which one ends a search.
#include "search/worker.h"

#include "base/clock.h"

#include <assert.h>

// After the deadline, the last finding needs a moment to be confirmed.
enum { GRACE_SECONDS = 3, HALT_SECONDS = 1 };

void wf_halt_search(wf_shared *shared) {
  shared->stopped = true;
  if (!shared->aborted)
    shared->cutoff = wf_wall_seconds() + HALT_SECONDS;
  shared->aborted = true;
  pthread_cond_broadcast(&shared->changed);
}

void wf_abort_search(wf_shared *shared, const char *failure, bool own_bug) {
  assert(failure);
  if (!shared->results.failure) {
    shared->results.failure = wf_format(shared->arena, "%s", failure);
    shared->results.own_bug = own_bug;
  }
  wf_halt_search(shared);
}

void wf_heed_fail_fast(wf_shared *shared, wf_list list) {
  if (!shared->options.fail_fast || !wf_list_fails(&shared->options, list))
    return;
  shared->settled = true;
  wf_halt_search(shared);
}

void wf_stop_for_own_bug(wf_shared *shared, wf_case subject,
                         const wf_target *target, const char *reason) {
  pthread_mutex_lock(&shared->lock);
  if (!shared->results.failure) {
    wf_arena *arena = shared->arena;
    shared->results.bug = (wf_example){.subject = wf_copy_case(arena, subject),
                                       .target = *target,
                                       .key = wf_format(arena, "%s", reason)};
    wf_abort_search(
        shared,
        wf_format(arena, "a bug in wavefence, on %s: %s", target->name, reason),
        true);
  }
  pthread_mutex_unlock(&shared->lock);
}

bool wf_has_time(const wf_shared *shared) {
  return !shared->aborted &&
         (shared->deadline <= 0 || wf_wall_seconds() < shared->deadline);
}

bool wf_equip_worker(wf_worker *worker, wf_shared *shared,
                     const wf_worker *first, wf_error *error) {
  const wf_search_options *options = &shared->options;
  wf_judge_options judge = wf_search_judge_options(
      options->judge, options->sides[WF_SUBJECT].llc != NULL, options->seconds);
  *worker = (wf_worker){.shared = shared,
                        .judge = wf_new_judge(&judge),
                        .scratch = wf_arena_new()};
  for (wf_side side = 0; side < WF_SIDE_COUNT; side++) {
    const wf_backend_options *wanted = &options->sides[side];
    if (side != WF_SUBJECT && !wanted->llc && !wanted->design)
      continue;
    worker->backends[side] = first ? wf_copy_backend(first->backends[side])
                                   : wf_new_backend(wanted, error);
    if (!worker->backends[side])
      return false;
    wf_set_backend_cutoff(worker->backends[side], &shared->cutoff);
    wf_remember_backend_runs(worker->backends[side]);
  }
  return true;
}

void wf_free_worker(wf_worker *worker) {
  for (wf_side side = 0; side < WF_SIDE_COUNT; side++)
    wf_free_backend(worker->backends[side]);
  wf_free_judge(worker->judge);
  wf_arena_free(worker->scratch);
}

static bool is_aborted(void *context) {
  const wf_shared *shared = context;
  return shared->aborted;
}

wf_reducer wf_worker_reducer(wf_worker *worker, wf_side side,
                             const wf_target *target) {
  wf_shared *shared = worker->shared;
  wf_backend *backend = worker->backends[side];
  assert(backend);
  wf_set_backend_deadline(backend, shared->deadline > 0
                                       ? shared->deadline + worker->overtime +
                                             GRACE_SECONDS
                                       : 0);
  return (wf_reducer){
      .backend = backend,
      .judge = worker->judge,
      .target = *target,
      .assumptions = shared->options.judge.assumptions,
      .deadline = shared->deadline,
      .interrupted = is_aborted,
      .context = shared,
  };
}

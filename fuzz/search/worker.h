// A worker of a search: what is its own, and what it shares with the others.
#ifndef WF_SEARCH_WORKER_H
#define WF_SEARCH_WORKER_H

#include "search/batch.h"
#include "search/results.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

typedef struct wf_shared {
  // Fixed once the workers have started.
  wf_search_options options; // with the targets that are not left out
  wf_stream stream;          // all zeros if cases are submitted instead
  double started, deadline;  // the second is 0 for none

  sem_t llc_turns;
  atomic_bool aborted; // work that is under way ends as if time had run out
  wf_cutoff cutoff;    // for every llc, a moment after that
  atomic_bool settled; // the search has failed fast, so no more alarms matter

  // The rest is under the lock.
  pthread_mutex_t lock;
  pthread_cond_t changed;
  wf_arena *arena;
  wf_results results;
  WF_LIST(wf_arena *) finding_arenas;
  bool stopped; // no more batches are planned
} wf_shared;

// These three are called with the lock held.
void wf_halt_search(wf_shared *shared);
void wf_abort_search(wf_shared *shared, const char *failure, bool own_bug);
// The list has got a cause or a group.
void wf_heed_fail_fast(wf_shared *shared, wf_list list);

void wf_stop_for_own_bug(wf_shared *shared, wf_case subject,
                         const wf_target *target, const char *reason);
bool wf_has_time(const wf_shared *shared);

typedef struct wf_worker {
  wf_shared *shared;
  wf_backend *backends[WF_SIDE_COUNT]; // NULL for a side that is absent
  wf_judge *judge;
  wf_arena *scratch; // reset between tasks
  double overtime;   // how long past the deadline its llc may run, or 0
} wf_worker;

// The first worker, for which `first` is NULL, opens the backends. The others
// copy them, so it must be the last to be freed. Free it even if this fails.
bool wf_equip_worker(wf_worker *worker, wf_shared *shared,
                     const wf_worker *first, wf_error *error);
void wf_free_worker(wf_worker *worker);
wf_reducer wf_worker_reducer(wf_worker *worker, wf_side side,
                             const wf_target *target);

#endif

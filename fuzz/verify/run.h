// What the workers of a verification share, and the steps of one batch.
#ifndef WF_VERIFY_RUN_H
#define WF_VERIFY_RUN_H

#include "campaign/seen.h"
#include "verify/verify.h"

#include <pthread.h>

// How often each 64-bit key has come.
typedef struct wf_counts {
  struct wf_count {
    uint64_t key, count;
  } *slots;
  size_t used, capacity;
} wf_counts;

#define WF_ODD_KEY 0x9e3779b97f4a7c15 // multiplying by it spreads a key

uint64_t *wf_count_of(wf_counts *counts, uint64_t key);
bool wf_has_key(const wf_counts *counts, uint64_t key);

enum { WF_SUBJECT, WF_OTHER, WF_SIDE_COUNT };

typedef struct wf_verify_worker {
  struct wf_run *run;
  wf_backend *backends[WF_SIDE_COUNT]; // the other may be NULL
  wf_judge *judge;
  wf_arena *arena; // reset after each batch
  double triage_seconds;
  pthread_t thread;
} wf_verify_worker;

// Where the next batch of a target starts.
typedef struct wf_frontier {
  const wf_space *space;
  int corpus, systematic;
  uint64_t random;
  int corpus_done;
  int first_unfinished; // in the space
} wf_frontier;

// The lock guards all that changes, bar what is a worker's own.
typedef struct wf_run {
  pthread_mutex_t lock;
  wf_arena *arena;
  wf_verification result;
  double start, deadline;
  WF_LIST(const wf_program *) corpus;
  wf_frontier *frontiers;
  wf_verify_worker *workers;
  wf_counts listed;  // programs of the corpus and the space
  wf_seen generated; // random ones, in fixed memory
  wf_counts alarms;
  WF_LIST(wf_cause) causes[WF_LIST_COUNT]; // in step with the entries
  WF_LIST(wf_arena *) kept;                // that hold findings
} wf_run;

typedef struct wf_verify_batch {
  int target;
  enum { WF_FROM_CORPUS, WF_FROM_SPACE, WF_FROM_GENERATOR } source;
  uint64_t first; // index in the source
  int size;       // before duplicates are dropped
  const wf_program **programs;
  int count;
  wf_verify_tally tally;
  const char *refusal; // why the last unsupported program was
  bool cut_short;
} wf_verify_batch;

// An unsound program, and the code of the side that it is unsound on.
typedef struct wf_alarm {
  wf_list list;
  const wf_program *program;
  const wf_code *threads;
} wf_alarm;

typedef WF_LIST(wf_alarm) wf_alarms;

bool wf_run_is_over(const wf_run *run);
const wf_target *wf_batch_target(const wf_verify_worker *worker,
                                 const wf_verify_batch *batch);

// examine.c: lowers and judges the batch, and fills in its tally.
void wf_examine_batch(wf_verify_worker *worker, wf_verify_batch *batch);
// triage.c: finds the causes of a sample of the alarms.
void wf_triage_alarms(wf_verify_worker *worker, const wf_verify_batch *batch,
                      const wf_alarms *alarms);

// ledger.c; each takes the lock.
void wf_count_in_list(wf_run *run, wf_list list, const wf_verify_batch *batch,
                      const wf_program *program);
// Whether the example would be its key's first or smallest, and so needs its
// listing or finding.
bool wf_is_best_example(wf_run *run, wf_list list, const wf_entry *example);
// Copies the example, but for its finding. `cause` may be NULL.
void wf_enter_example(wf_run *run, wf_list list, const wf_entry *example,
                      const wf_cause *cause);
// Adds a target to an entry that exists.
void wf_enter_target(wf_run *run, wf_list list, int entry,
                     const wf_target *target);
void wf_note_own_bug(wf_run *run, const wf_program *program,
                     const wf_target *target, const char *reason);
void wf_sort_entries(wf_verification *result);

#endif

// The life of a search: its targets, its threads, and its lock for outsiders.
#include "search/pool.h"

#include "base/clock.h"
#include "search/classify.h"
#include "search/commit.h"
#include "search/schedule.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

typedef struct job {
  wf_pool *pool;
  wf_worker worker;
  pthread_t thread;
} job;

struct wf_pool {
  wf_shared shared;
  wf_schedule schedule;
  job *jobs;
  int job_count, thread_count; // that are equipped, and that were started
  // Under the lock.
  int running;
  double ended; // 0 until then
};

#define ADVICE                                                                 \
  "ask for fewer --jobs, or raise the limit on memory or processes (ulimit "   \
  "-v, -u)"

// A worker maps a stack, a heap of the C library's, and a stack for Z3's timer
// thread. Z3 cannot survive being refused the last, so all of it is asked for
// first.
static bool has_address_space(int workers, wf_error *error) {
  enum { MEBIBYTES_EACH = 8 + 64 + 8 };
  size_t size = (size_t)workers * MEBIBYTES_EACH << 20;
  void *space = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (space == MAP_FAILED)
    return wf_fail(error,
                   "cannot start %d worker threads, which need %zu MiB of "
                   "address space: %s; " ADVICE,
                   workers, size >> 20, strerror(errno));
  munmap(space, size);
  return true;
}

// With llc there is one worker more than there are turns at llc, so that one
// can judge while the others compile.
static bool equip_workers(wf_pool *pool, wf_error *error) {
  const wf_search_options *options = &pool->shared.options;
  int count = options->jobs + (options->sides[WF_SUBJECT].llc != NULL);
  if (!has_address_space(count, error))
    return false;
  pool->jobs = WF_NEW(pool->shared.arena, job, count);
  while (pool->job_count < count) {
    job *next = &pool->jobs[pool->job_count++];
    next->pool = pool;
    if (!wf_equip_worker(&next->worker, &pool->shared,
                         next == pool->jobs ? NULL : &pool->jobs->worker,
                         error))
      return false;
  }
  return true;
}

// Why the subject or the baseline lacks the target, or NULL.
static const char *refusal_of(wf_pool *pool, const wf_target *target) {
  wf_shared *shared = &pool->shared;
  wf_worker *worker = &pool->jobs->worker;
  for (wf_side side = WF_SUBJECT; side <= WF_BASELINE && worker->backends[side];
       side++) {
    wf_set_backend_deadline(worker->backends[side], shared->deadline);
    wf_lowered lowered = wf_lower_case(worker->backends[side], worker->scratch,
                                       target, shared->options.probe);
    if (lowered.status == WF_LOWER_UNSUPPORTED)
      return wf_format(shared->arena, "%s", lowered.reason);
  }
  return NULL;
}

static void choose_targets(wf_pool *pool) {
  wf_shared *shared = &pool->shared;
  wf_results *results = &shared->results;
  wf_arena *arena = shared->arena;
  wf_targets named = shared->options.targets, usable = {0};
  wf_strings names = {0};
  for (int i = 0; i < named.count; i++) {
    const wf_target *target = &named.items[i];
    if (wf_has_word(&names, target->name))
      continue;
    *WF_PUSH(arena, &names) = target->name;
    const char *refusal = refusal_of(pool, target);
    if (refusal) {
      *WF_PUSH(arena, &results->skipped) =
          (wf_skipped_target){*target, refusal};
      continue;
    }
    *WF_PUSH(arena, &usable) = *target;
    *WF_PUSH(arena, &results->targets) = (wf_target_results){.target = *target};
  }
  shared->options.targets = usable;
}

static void name_sides(wf_pool *pool, const wf_target *target) {
  wf_shared *shared = &pool->shared;
  wf_case probe = shared->options.probe;
  for (wf_side side = 0; side < WF_SIDE_COUNT; side++) {
    wf_text unused = {.arena = shared->arena};
    const wf_backend *backend = wf_pool_backend(pool, side);
    if (backend)
      shared->results.origins[side] =
          probe.kind->reproduce(&unused, backend, target, probe.body);
  }
}

wf_pool *wf_open_pool(const wf_search_options *options, wf_error *error) {
  assert(options->targets.count > 0 && options->probe.kind);
  assert(0 < options->jobs && options->jobs <= WF_MAX_JOBS);
  assert(!options->sides[WF_INTENT].design || options->sides[WF_SUBJECT].llc);
  assert(!options->only_compare || options->sides[WF_INTENT].design);
  wf_arena *arena = wf_arena_new();
  wf_pool *pool = WF_NEW(arena, wf_pool, 1);
  wf_shared *shared = &pool->shared;
  shared->arena = arena;
  shared->options = *options;
  shared->results.causes.names = wf_shipped_known(arena);
  shared->started = wf_wall_seconds();
  shared->deadline =
      options->seconds > 0 ? shared->started + options->seconds : 0;
  pthread_mutex_init(&shared->lock, NULL);
  pthread_cond_init(&shared->changed, NULL);
  sem_init(&shared->llc_turns, 0, (unsigned)options->jobs);
  if (!equip_workers(pool, error)) {
    wf_free_pool(pool);
    return NULL;
  }
  choose_targets(pool);
  name_sides(pool, options->targets.items);
  pool->schedule = wf_new_schedule(shared);
  return pool;
}

void wf_free_pool(wf_pool *pool) {
  wf_shared *shared = &pool->shared;
  wf_stop_pool(pool, true);
  for (int i = 0; i < pool->thread_count; i++)
    pthread_join(pool->jobs[i].thread, NULL);
  assert(!pool->running);
  if (pool->schedule.shared)
    wf_free_schedule(&pool->schedule);
  for (int i = pool->job_count; i--;)
    wf_free_worker(&pool->jobs[i].worker);
  for (int i = 0; i < shared->finding_arenas.count; i++)
    wf_arena_free(shared->finding_arenas.items[i]);
  sem_destroy(&shared->llc_turns);
  pthread_cond_destroy(&shared->changed);
  pthread_mutex_destroy(&shared->lock);
  wf_arena_free(shared->arena);
}

const wf_search_options *wf_pool_options(const wf_pool *pool) {
  return &pool->shared.options;
}

const wf_backend *wf_pool_backend(const wf_pool *pool, wf_side side) {
  assert(side < WF_SIDE_COUNT);
  return pool->jobs->worker.backends[side];
}

int wf_pool_window(const wf_pool *pool) {
  return pool->schedule.window;
}

wf_cause_table *wf_pool_causes(wf_pool *pool) {
  assert(!pool->thread_count);
  return &pool->shared.results.causes;
}

static wf_retrial retry(wf_worker *worker, wf_arena *arena,
                        const wf_target *target, bool explain,
                        wf_alarm *alarm) {
  wf_backend *backend = wf_worker_reducer(worker, WF_SUBJECT, target).backend;
  wf_case subject = alarm->subject;
  wf_lowered lowered = wf_lower_case(backend, arena, target, subject);
  if (lowered.status != WF_LOWERED)
    return WF_FAULT_IS_UNDECIDED;
  wf_hearing hearing = {.subject = subject,
                        .lowered = {&lowered},
                        .verdicts = {subject.kind->judge(
                            worker->judge, arena, subject.body, target,
                            lowered.threads, WF_DEPTH_CAUSE)}};
  if (hearing.verdicts->soundness == WF_INCONCLUSIVE)
    return WF_FAULT_IS_UNDECIDED;
  if (!wf_find_fault(hearing.verdicts, alarm->signature, -1))
    return WF_FAULT_IS_GONE;
  if (!explain)
    return WF_FAULT_STANDS;
  wf_classify(worker, arena, target, &hearing, 1);
  const wf_alarm *best = NULL;
  for (int i = 0; i < hearing.alarms.count; i++) {
    const wf_alarm *each = &hearing.alarms.items[i];
    if (strcmp(each->signature, alarm->signature) == 0 &&
        (!best || wf_is_same_fault(&each->blame, &alarm->blame)))
      best = each;
  }
  if (best)
    alarm->blame = best->blame;
  return best || hearing.cut_short ||
                 hearing.verdicts[WF_BASELINE].soundness != WF_UNSOUND
             ? WF_FAULT_STANDS
             : WF_FAULT_IS_SHARED;
}

wf_retrial wf_retry_in_pool(wf_pool *pool, wf_arena *arena,
                            const wf_target *target, bool explain,
                            wf_alarm *alarm) {
  assert(!pool->thread_count);
  wf_worker *worker = &pool->jobs->worker;
  wf_retrial result = retry(worker, worker->scratch, target, explain, alarm);
  alarm->blame = wf_copy_blame(arena, &alarm->blame);
  wf_arena_reset(worker->scratch);
  return result;
}

static void *run_job(void *argument) {
  job *own = argument;
  wf_pool *pool = own->pool;
  pthread_mutex_lock(&pool->shared.lock);
  wf_work(&pool->schedule, &own->worker);
  assert(pool->running > 0);
  if (!--pool->running)
    pool->ended = wf_wall_seconds();
  pthread_cond_broadcast(&pool->shared.changed);
  pthread_mutex_unlock(&pool->shared.lock);
  return NULL;
}

// No worker gets the lock before all have their threads, or the search is
// aborted.
bool wf_start_pool(wf_pool *pool, const wf_stream *stream, wf_error *error) {
  wf_shared *shared = &pool->shared;
  assert(!pool->thread_count);
  assert(!stream || (stream->plan && stream->fill));
  pthread_mutex_lock(&shared->lock);
  shared->stream = stream ? *stream : (wf_stream){0};
  shared->results.next_batch = pool->schedule.next_planned =
      pool->schedule.next_admitted = shared->stream.first_batch;
  int refusal = 0;
  while (!refusal && pool->thread_count < pool->job_count) {
    job *next = &pool->jobs[pool->thread_count];
    refusal = pthread_create(&next->thread, NULL, run_job, next);
    pool->thread_count += !refusal;
  }
  pool->running = pool->thread_count;
  if (refusal) {
    wf_fail(error, "cannot start worker thread %d of %d: %s; " ADVICE,
            pool->thread_count + 1, pool->job_count, strerror(refusal));
    wf_abort_search(shared, error->message, false);
  }
  pthread_mutex_unlock(&shared->lock);
  return !refusal;
}

bool wf_poll_pool(wf_pool *pool, double seconds) {
  wf_shared *shared = &pool->shared;
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  long long nanoseconds = until.tv_nsec + (long long)(seconds * 1e9);
  until.tv_sec += nanoseconds / 1000000000;
  until.tv_nsec = nanoseconds % 1000000000;
  pthread_mutex_lock(&shared->lock);
  pthread_cond_broadcast(&shared->changed); // a deadline may have passed
  while (pool->running && seconds > 0 &&
         pthread_cond_clockwait(&shared->changed, &shared->lock,
                                CLOCK_MONOTONIC, &until) != ETIMEDOUT)
    ;
  bool running = pool->running > 0;
  pthread_mutex_unlock(&shared->lock);
  return running;
}

void wf_stop_pool(wf_pool *pool, bool at_once) {
  wf_shared *shared = &pool->shared;
  pthread_mutex_lock(&shared->lock);
  shared->stopped = true;
  if (at_once)
    wf_halt_search(shared);
  pthread_cond_broadcast(&shared->changed);
  pthread_mutex_unlock(&shared->lock);
}

void wf_fail_pool(wf_pool *pool, const char *message, bool own_bug) {
  pthread_mutex_lock(&pool->shared.lock);
  wf_abort_search(&pool->shared, message, own_bug);
  pthread_mutex_unlock(&pool->shared.lock);
}

wf_results wf_read_results(wf_pool *pool, wf_arena *arena) {
  wf_shared *shared = &pool->shared;
  pthread_mutex_lock(&shared->lock);
  wf_results results = wf_copy_results(arena, &shared->results);
  results.seconds =
      (pool->ended > 0 ? pool->ended : wf_wall_seconds()) - shared->started;
  pthread_mutex_unlock(&shared->lock);
  return results;
}

void wf_count_case(wf_pool *pool, int target, uint64_t hash, uint64_t features,
                   bool from_mir, const wf_tally *outcome) {
  pthread_mutex_lock(&pool->shared.lock);
  if (wf_admit_hash(&pool->schedule, target, hash)) {
    wf_count_outcome(&pool->shared, target, outcome, features);
    pool->schedule.admitted -= outcome->unsupported;
    pool->shared.results.from_mir += from_mir;
  }
  pthread_mutex_unlock(&pool->shared.lock);
}

void wf_submit_case(wf_pool *pool, int target, wf_case subject) {
  pthread_mutex_lock(&pool->shared.lock);
  wf_add_to_inbox(&pool->schedule, target, subject);
  pthread_mutex_unlock(&pool->shared.lock);
}

bool wf_pool_wants_cases(wf_pool *pool) {
  pthread_mutex_lock(&pool->shared.lock);
  bool wanted = wf_wants_cases(&pool->schedule);
  pthread_mutex_unlock(&pool->shared.lock);
  return wanted;
}

// Opening, tending and closing a campaign.
#include "campaign/state.h"

#include "base/clock.h"
#include "reports/json.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SEEN_CAPACITY = 1 << 22, WINDOW = 32, SAVE_PERIOD_SECONDS = 2 };

int wf_available_cores(void) {
  cpu_set_t cores;
  int count =
      sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
  return count < WF_MAX_JOBS ? count : WF_MAX_JOBS;
}

const char *wf_campaign_path(const wf_campaign *campaign, wf_arena *arena,
                             const char *name) {
  const char *folder = campaign->options.folder;
  return wf_format(arena, "%s%s%s", folder,
                   wf_ends_with(folder, "/") ? "" : "/", name);
}

void wf_abort_campaign(wf_campaign *campaign, const char *message,
                       bool own_bug) {
  if (!campaign->failure) {
    campaign->failure = wf_format(campaign->arena, "%s", message);
    campaign->own_bug = own_bug;
  }
  campaign->search_stopped = true;
  campaign->aborted = true;
  pthread_cond_broadcast(&campaign->changed);
}

void wf_fail_campaign(wf_campaign *campaign, const char *message,
                      bool own_bug) {
  pthread_mutex_lock(&campaign->lock);
  wf_abort_campaign(campaign, message, own_bug);
  pthread_mutex_unlock(&campaign->lock);
}

static bool is_aborted(void *campaign) {
  return ((wf_campaign *)campaign)->aborted;
}

wf_reducer wf_worker_reducer(wf_worker *worker, const wf_target *target) {
  wf_campaign *campaign = worker->campaign;
  // The last finding needs a moment more, to be confirmed.
  wf_set_backend_deadline(worker->backend,
                          campaign->deadline > 0 ? campaign->deadline + 3 : 0);
  return (wf_reducer){
      .backend = worker->backend,
      .judge = worker->judge,
      .target = *target,
      .assumptions = campaign->options.judge.assumptions,
      .deadline = campaign->deadline,
      .interrupted = is_aborted,
      .context = campaign,
  };
}

// Z3 costs far less beside llc than beside the engine. One hard program must
// not hold up a search.
wf_judge_options wf_search_judge_options(const wf_campaign_options *options) {
  wf_judge_options judge = options->judge;
  if (!judge.recheck_period)
    judge.recheck_period = options->backend.llc ? 200 : 2000;
  if (judge.seconds <= 0)
    judge.seconds =
        options->seconds > 0 ? fmin(10, 3 + options->seconds / 20) : 20;
  return judge;
}

// With llc there is one worker more than there are turns at llc, so that one
// can judge while the others compile.
static bool hire_workers(wf_campaign *campaign, wf_error *error) {
  const wf_campaign_options *options = &campaign->options;
  int count = options->jobs + (options->backend.llc != NULL);
  wf_judge_options judge = wf_search_judge_options(options);
  campaign->workers = WF_NEW(campaign->arena, wf_worker, count);
  for (; campaign->worker_count < count; campaign->worker_count++) {
    wf_backend *backend = wf_new_backend(&options->backend, error);
    if (!backend)
      return false;
    campaign->workers[campaign->worker_count] =
        (wf_worker){.campaign = campaign,
                    .backend = backend,
                    .judge = wf_new_judge(&judge),
                    .scratch = wf_arena_new()};
  }
  const char *design = options->backend.design;
  wf_backend_options engine = {.design = design ? design : "llvm-22"};
  for (int i = 0; options->differential && i < count; i++) {
    campaign->workers[i].engine = wf_new_backend(&engine, error);
    if (!campaign->workers[i].engine)
      return false;
  }
  return true;
}

static const wf_program *smallest_program(wf_arena *arena) {
  wf_program *program = WF_NEW(arena, wf_program, 1);
  program->name = "probe";
  *WF_PUSH(arena, &program->locations) = (wf_location){"x", WF_GLOBAL, 0};
  wf_thread *thread = WF_PUSH(arena, &program->threads);
  *WF_PUSH(arena, &thread->statements) = wf_new_statement(WF_STORE);
  return program;
}

static bool is_listed(const wf_targets *targets, const wf_target *target) {
  for (int i = 0; i < targets->count; i++)
    if (strcmp(targets->items[i].name, target->name) == 0)
      return true;
  return false;
}

// Leaves out the targets that this llc does not have.
static bool choose_targets(wf_campaign *campaign, wf_error *error) {
  wf_arena *arena = campaign->arena;
  wf_backend *backend = campaign->workers->backend;
  const wf_program *probe = smallest_program(arena);
  wf_targets named = campaign->options.targets, usable = {0};
  wf_set_backend_deadline(backend, campaign->search_deadline);
  for (int i = 0; i < named.count; i++) {
    wf_lowered lowered = wf_lower_one(backend, arena, &named.items[i], probe);
    if (lowered.status == WF_LOWER_UNSUPPORTED) {
      wf_fail(error, "%s", lowered.reason);
      *WF_PUSH(arena, &campaign->warnings) = wf_format(
          arena, "%s is left out: %s", named.items[i].name, lowered.reason);
    } else if (!is_listed(&usable, &named.items[i])) {
      *WF_PUSH(arena, &usable) = named.items[i];
    }
  }
  if (!usable.count)
    return false;
  campaign->options.targets = usable;
  campaign->origin = wf_backend_origin(backend, arena, usable.items, probe);
  campaign->targets = WF_NEW(arena, wf_target_state, usable.count);
  for (int i = 0; i < usable.count; i++)
    campaign->targets[i] = (wf_target_state){
        .target = usable.items[i],
        .map = WF_NEW(arena, wf_steering_map, 1),
        .corpus = WF_NEW(arena, const wf_program *, WF_CORPUS_LIMIT)};
  return true;
}

// The search ends a little early, which leaves time to reduce its last leads.
static void set_deadlines(wf_campaign *campaign) {
  double seconds = campaign->options.seconds;
  campaign->started = campaign->saved_at = wf_wall_seconds();
  if (seconds <= 0)
    return;
  campaign->deadline = campaign->started + seconds;
  campaign->search_deadline =
      campaign->deadline - (campaign->options.backend.llc
                                ? fmin(seconds / 15, 2)
                                : fmin(seconds / 50, 0.25));
}

static bool start_workers(wf_campaign *campaign, wf_error *error) {
  const wf_campaign_options *options = &campaign->options;
  campaign->window =
      options->runs || 4 * options->jobs < WINDOW ? WINDOW : 4 * options->jobs;
  campaign->slots = WF_NEW(campaign->arena, wf_slot_state, campaign->window);
  uint64_t first = campaign->next_batch, window = (uint64_t)campaign->window;
  for (uint64_t batch = first; batch < first + window; batch++)
    campaign->slots[batch % window].corpus_count =
        campaign->targets[batch % (uint64_t)options->targets.count]
            .corpus_count;
  campaign->next_admitted = campaign->next_committed = first;
  campaign->seen = wf_new_seen(campaign->arena, SEEN_CAPACITY);
  pthread_mutex_lock(&campaign->lock);
  wf_save_record(campaign);
  for (int i = 0; i < campaign->worker_count && !campaign->failure; i++) {
    wf_worker *worker = &campaign->workers[i];
    int refusal = pthread_create(&worker->thread, NULL, wf_work, worker);
    if (refusal)
      wf_abort_campaign(campaign,
                        wf_format(campaign->arena, "cannot start job %d: %s",
                                  i + 1, strerror(refusal)),
                        false);
    campaign->running += !refusal;
  }
  bool started = !campaign->failure || wf_fail(error, "%s", campaign->failure);
  pthread_mutex_unlock(&campaign->lock);
  return started;
}

wf_campaign *wf_open_campaign(const wf_campaign_options *options,
                              wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_campaign *campaign = WF_NEW(arena, wf_campaign, 1);
  campaign->arena = arena;
  campaign->options = *options;
  campaign->folder_lock = -1;
  pthread_mutex_init(&campaign->lock, NULL);
  pthread_cond_init(&campaign->changed, NULL);
  sem_init(&campaign->llc_turns, 0, (unsigned)options->jobs);
  set_deadlines(campaign);
  if ((!options->known ||
       wf_read_known(arena, options->known, &campaign->known, error)) &&
      hire_workers(campaign, error) && choose_targets(campaign, error) &&
      wf_take_folder(campaign, error)) {
    wf_list_known(campaign);
    if (wf_resume(campaign, error)) {
      wf_load_corpus(campaign);
      if (start_workers(campaign, error))
        return campaign;
    }
  }
  wf_free_campaign(campaign);
  return NULL;
}

bool wf_tend_campaign(wf_campaign *campaign, double seconds) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  long long nanoseconds = until.tv_nsec + (long long)(seconds * 1e9);
  until.tv_sec += nanoseconds / 1000000000;
  until.tv_nsec = nanoseconds % 1000000000;
  pthread_mutex_lock(&campaign->lock);
  pthread_cond_broadcast(&campaign->changed); // a deadline may have passed
  while (campaign->running && seconds > 0 &&
         pthread_cond_clockwait(&campaign->changed, &campaign->lock,
                                CLOCK_MONOTONIC, &until) != ETIMEDOUT)
    ;
  bool running = campaign->running > 0;
  if (running && wf_wall_seconds() > campaign->saved_at + SAVE_PERIOD_SECONDS)
    wf_save_record(campaign);
  pthread_mutex_unlock(&campaign->lock);
  return running;
}

void wf_stop_campaign(wf_campaign *campaign, bool at_once) {
  pthread_mutex_lock(&campaign->lock);
  campaign->search_stopped = true;
  if (at_once)
    campaign->aborted = true;
  pthread_cond_broadcast(&campaign->changed);
  pthread_mutex_unlock(&campaign->lock);
}

static void join_workers(wf_campaign *campaign) {
  for (int i = 0; i < campaign->worker_count; i++)
    if (campaign->workers[i].thread) {
      pthread_join(campaign->workers[i].thread, NULL);
      campaign->workers[i].thread = 0;
    }
}

void wf_finish_campaign(wf_campaign *campaign) {
  while (wf_tend_campaign(campaign, 0.1))
    ;
  join_workers(campaign);
  pthread_mutex_lock(&campaign->lock);
  campaign->ended = wf_wall_seconds();
  wf_shelve_merged(campaign);
  if (campaign->options.minimize_corpus)
    wf_prune_corpus(campaign);
  wf_save_record(campaign);
  pthread_mutex_unlock(&campaign->lock);
}

void wf_free_campaign(wf_campaign *campaign) {
  wf_stop_campaign(campaign, true);
  join_workers(campaign);
  for (int i = 0; i < campaign->worker_count; i++) {
    wf_free_backend(campaign->workers[i].backend);
    wf_free_backend(campaign->workers[i].engine);
    wf_free_judge(campaign->workers[i].judge);
    wf_arena_free(campaign->workers[i].scratch);
  }
  for (int i = 0; campaign->targets && i < campaign->options.targets.count; i++)
    if (campaign->targets[i].inbox)
      wf_arena_free(campaign->targets[i].inbox->arena);
  if (campaign->folder_lock >= 0)
    close(campaign->folder_lock);
  json_decref(campaign->earlier);
  sem_destroy(&campaign->llc_turns);
  pthread_cond_destroy(&campaign->changed);
  pthread_mutex_destroy(&campaign->lock);
  wf_arena_free(campaign->arena);
}

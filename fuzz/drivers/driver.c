// The processes of libFuzzer or AFL++, and the socket that they report on.
#include "drivers/driver.h"

#include "base/clock.h"
#include "base/process.h"
#include "campaign/corpus.h"
#include "drivers/fuzzers.h"
#include "drivers/home.h"
#include "drivers/mutator.h"
#include "drivers/recipe.h"
#include "generate/generate.h"
#include "program/litmus.h"
#include "reports/folder.h"
#include "reports/prose.h"
#include "search/kernel_case.h"
#include "search/litmus_case.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  FIRST_INPUTS = 8,
  PACKET_LIMIT = sizeof(wf_notice) + WF_NOTICE_TEXT_LIMIT
};

struct wf_driver {
  const wf_fuzzer *fuzzer;
  wf_fuzzer_run run; // its arena holds the driver
  wf_arena *scratch;
  wf_pool *pool;
  wf_kernel_judge *judge; // NULL if there are only litmus tests
  uint8_t *packet;
  int target_count, channel;
  int llvm_major;      // that programs are made for
  WF_LIST(pid_t) jobs; // 0 once it has been waited for
  bool ended;
};

wf_driver *wf_find_driver(const char *name, const char *program_path,
                          wf_error *error) {
  const wf_fuzzer *fuzzer = wf_fuzzer_named(name);
  assert(fuzzer);
  wf_arena *arena = wf_arena_new();
  const char *home = wf_home_of(arena, program_path, fuzzer->file);
  if (!wf_path_exists(wf_format(arena, "%s/%s", home, fuzzer->file))) {
    wf_fail(error,
            "the %s driver is absent: install %s, and build wavefence again",
            name, fuzzer->packages);
  } else if (fuzzer->program && !wf_program_exists(fuzzer->program)) {
    wf_fail(error, "the %s driver is absent: it needs %s, from %s", name,
            fuzzer->program, fuzzer->packages);
  } else {
    wf_driver *driver = WF_NEW(arena, wf_driver, 1);
    *driver = (wf_driver){.fuzzer = fuzzer,
                          .run = {.arena = arena, .home = home},
                          .scratch = wf_arena_new(),
                          .packet = WF_NEW(arena, uint8_t, PACKET_LIMIT),
                          .channel = -1};
    return driver;
  }
  wf_arena_free(arena);
  return NULL;
}

static wf_strings settings_for(const wf_driver *driver,
                               const wf_campaign_options *options,
                               const wf_targets *targets, int channel) {
  wf_arena *arena = driver->run.arena;
  wf_strings names = {0}, settings = {0};
  for (int i = 0; i < targets->count; i++)
    *WF_PUSH(arena, &names) = targets->items[i].name;
  const char *pairs[][2] = {
      {WF_SETTING_MCPU, wf_joined(arena, &names, ",")},
      {WF_SETTING_PROGRAMS, wf_programs_name(options->programs)},
      {WF_SETTING_LLC, options->backend.llc},
      {WF_SETTING_LLC_ARGS, options->backend.llc_args},
      {WF_SETTING_LLC_TIME,
       wf_format(arena, "%.0f", ceil(options->backend.llc_seconds))},
      {WF_SETTING_LLVM, wf_format(arena, "%d", driver->llvm_major)},
      {WF_SETTING_CORPUS, driver->run.corpus},
      {WF_SETTING_DESIGN, options->backend.design},
      {WF_SETTING_ASSUME,
       wf_spell_assumptions(arena, options->judge.assumptions)},
      {WF_SETTING_SOLVER, options->judge.solver == WF_SOLVER_Z3 ? "z3" : NULL},
      {WF_SETTING_SHARD, wf_format(arena, "%d", options->shard)},
      {WF_SETTING_SHARDS, wf_format(arena, "%d", options->shards)},
      {WF_SETTING_CHANNEL, wf_format(arena, "%d", channel)},
  };
  for (int i = 0; i < WF_COUNT(pairs); i++)
    *WF_PUSH(arena, &settings) =
        wf_format(arena, "%s=%s", pairs[i][0], pairs[i][1] ? pairs[i][1] : "");
  return settings;
}

static const char *log_path(const wf_driver *driver, int job) {
  return wf_format(driver->run.arena, "%s/job%d.log", driver->run.work, job);
}

// In the child of a process with threads, so it makes only system calls. The
// job must not outlive us, even if we are killed.
static void become_job(char *const *words, char *const *environment, int log,
                       int channel, pid_t parent) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setpgid(0, 0);
  if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent &&
      dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 &&
      fcntl(channel, F_SETFD, 0) == 0)
    execvpe(words[0], words, environment);
  _exit(127);
}

static bool start_job(wf_driver *driver, wf_strings settings, int channel,
                      wf_error *error) {
  wf_arena *arena = driver->run.arena;
  int job = driver->jobs.count;
  wf_strings words = {0};
  *WF_PUSH(arena, &settings) = wf_format(
      arena, WF_SETTING_UPCOMING "=%s/job%d.upcoming", driver->run.work, job);
  driver->fuzzer->command(&driver->run, job, &words, &settings);
  for (char **variable = environ; *variable; variable++)
    if (!wf_starts_with(*variable, "WAVEFENCE_"))
      *WF_PUSH(arena, &settings) = *variable;
  *WF_PUSH(arena, &words) = NULL;
  *WF_PUSH(arena, &settings) = NULL;
  int log = open(log_path(driver, job),
                 O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  pid_t parent = getpid(), child = log < 0 ? -1 : fork();
  if (child == 0)
    become_job((char *const *)words.items, (char *const *)settings.items, log,
               channel, parent);
  if (child < 0)
    wf_fail(error, "cannot start %s: %s", words.items[0], strerror(errno));
  else
    *WF_PUSH(arena, &driver->jobs) = child;
  if (log >= 0)
    close(log);
  return child > 0;
}

// AFL++ does not start from nothing.
static bool seed_corpus(const wf_driver *driver, const wf_targets *targets,
                        wf_error *error) {
  wf_arena *arena = driver->run.arena;
  bool is_empty = !wf_list_folder(arena, driver->run.corpus).count;
  if (driver->judge &&
      !wf_write_text(wf_format(arena, "%s/first.recipe", driver->run.corpus),
                     wf_recipe_text(arena, (wf_recipe){driver->run.seed, 0}),
                     error))
    return false;
  wf_random random = {driver->run.seed};
  for (int i = 0; is_empty && i < FIRST_INPUTS; i++) {
    wf_swarm swarm = wf_pick_swarm_for(
        &random, &targets->items[i % targets->count], driver->llvm_major);
    wf_text text = {.arena = arena};
    wf_print_litmus(&text, wf_generate(arena, &random, &swarm));
    if (!wf_write_text(
            wf_format(arena, "%s/first-%d.litmus", driver->run.corpus, i),
            text.data, error))
      return false;
  }
  return true;
}

void wf_start_driver(wf_driver *driver, wf_campaign *campaign,
                     const wf_campaign_options *options) {
  wf_arena *arena = driver->run.arena;
  wf_summary summary = wf_summarize(campaign, arena);
  // A name that starts with a dash would be read as an option.
  const char *folder =
      wf_format(arena, "%s%s", summary.store->folder[0] == '-' ? "./" : "",
                summary.store->folder);
  driver->pool = wf_campaign_pool(campaign);
  driver->judge = wf_campaign_kernel_judge(campaign);
  const wf_targets *targets = &wf_pool_options(driver->pool)->targets;
  driver->target_count = targets->count;
  driver->llvm_major = summary.results.origins[WF_SUBJECT].llvm_major;
  assert(options->driver && !driver->jobs.count);
  driver->run.seed = summary.seed + summary.total_programs;
  driver->run.corpus = wf_format(arena, "%s/corpus", folder);
  driver->run.work = wf_format(arena, "%s/%s", folder, driver->fuzzer->name);
  wf_remove_tree(driver->run.work);
  int ends[2] = {-1, -1};
  wf_error error;
  bool started =
      wf_make_folders(driver->run.work, &error) &&
      seed_corpus(driver, targets, &error) &&
      (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ||
       wf_fail(&error, "cannot make a socket: %s", strerror(errno)));
  driver->channel = ends[0];
  for (int job = 0; started && job < options->jobs; job++)
    started = start_job(driver, settings_for(driver, options, targets, ends[1]),
                        ends[1], &error);
  if (ends[1] >= 0)
    close(ends[1]);
  if (!started)
    wf_fail_pool(driver->pool, error.message, false);
}

static void relay_kernel(wf_driver *driver, const wf_notice *notice,
                         wf_bytes text) {
  char *flags =
      wf_copy_text(driver->scratch, (const char *)text.data, text.size);
  char *end = strchr(flags, '\n');
  if (!end || !driver->judge)
    return;
  *end = '\0';
  wf_kernel_text kernel = {notice->language == WF_NOTICE_MIR, end + 1, flags};
  wf_submit_case(driver->pool, notice->target,
                 wf_kernel_case(driver->scratch, kernel, driver->judge));
}

static void relay(wf_driver *driver, const wf_notice *notice, wf_bytes text) {
  if (notice->target < 0 || notice->target >= driver->target_count)
    return;
  if (!text.size) {
    wf_count_case(
        driver->pool, notice->target, notice->hash, notice->features,
        notice->from_mir,
        &(wf_tally){.programs = !notice->unsupported,
                    .vacuous = notice->vacuous && !notice->unsupported,
                    .unsupported = notice->unsupported});
    return;
  }
  wf_arena_reset(driver->scratch);
  if (notice->language != WF_NOTICE_LITMUS) {
    relay_kernel(driver, notice, text);
    return;
  }
  const wf_program *program = wf_read_input(driver->scratch, text);
  if (program)
    wf_submit_case(driver->pool, notice->target, wf_litmus_case(program));
}

// Napping between bursts spares a switch of context for each program.
static void listen_until(wf_driver *driver, double until) {
  while (wf_wall_seconds() < until) {
    wf_notice notice;
    ssize_t size =
        recv(driver->channel, driver->packet, PACKET_LIMIT, MSG_DONTWAIT);
    if (size < (ssize_t)sizeof notice) {
      poll(NULL, 0, 5);
      continue;
    }
    memcpy(&notice, driver->packet, sizeof notice);
    relay(driver, &notice,
          (wf_bytes){driver->packet + sizeof notice,
                     (size_t)size - sizeof notice});
  }
}

// The last job that has ended since this was asked, or -1.
static int reap(wf_driver *driver, int *left) {
  int ended = -1;
  *left = 0;
  for (int job = 0; job < driver->jobs.count; job++) {
    pid_t *pid = &driver->jobs.items[job];
    if (*pid && waitpid(*pid, NULL, WNOHANG) != 0) {
      *pid = 0;
      ended = job;
    }
    *left += *pid != 0;
  }
  return ended;
}

static void end_jobs(wf_driver *driver) {
  static const int signals[] = {SIGTERM, SIGKILL};
  int left = 1;
  for (int i = 0; i < WF_COUNT(signals) && left; i++) {
    for (int job = 0; job < driver->jobs.count; job++)
      if (driver->jobs.items[job])
        kill(driver->jobs.items[job], signals[i]);
    double until = wf_wall_seconds() + 2;
    for (reap(driver, &left); left && wf_wall_seconds() < until;
         reap(driver, &left))
      listen_until(driver, wf_wall_seconds() + 0.01);
  }
}

bool wf_relay_driver(wf_driver *driver, double seconds) {
  if (driver->ended)
    return false;
  listen_until(driver, wf_wall_seconds() + seconds);
  int left, failed = reap(driver, &left);
  if (failed >= 0)
    wf_fail_pool(driver->pool,
                 wf_format(driver->run.arena,
                           "the %s driver stopped early; %s says why",
                           driver->fuzzer->name, log_path(driver, failed)),
                 true);
  if (wf_pool_wants_cases(driver->pool))
    return true;
  end_jobs(driver);
  wf_error error;
  for (int job = 0; driver->fuzzer->collect && job < driver->jobs.count; job++)
    if (!driver->fuzzer->collect(&driver->run, job, &error))
      wf_fail_pool(driver->pool, error.message, true);
  wf_trim_fuzzers_inputs(&driver->run,
                         WF_CORPUS_FILE_LIMIT * driver->target_count);
  wf_stop_pool(driver->pool, false);
  driver->ended = true;
  return false;
}

void wf_free_driver(wf_driver *driver) {
  if (driver->channel >= 0)
    close(driver->channel);
  wf_arena_free(driver->scratch);
  wf_arena_free(driver->run.arena);
}

// The child reads its input from a file in memory, so feeding it cannot block,
// and runs in a process group of its own, so a wrapper's children die with it.
#include "base/process.h"

#include "base/clock.h"
#include "base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT, ERRORS, STREAM_COUNT };
enum { LONG_OUTPUT = 64 << 10, GLANCE_MILLISECONDS = 50 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

// When a child must end.
typedef struct leash {
  double deadline;
  const wf_cutoff *cutoff;
  sigset_t heeded, mask; // the second is the thread's own, to be restored
  bool cut_off;
} leash;

// The signals are held back while the child runs. One that is ignored is left
// so, unless the caller holds it back to ask for it.
static leash take_leash(double seconds, const wf_cutoff *cutoff) {
  leash held = {.deadline = wf_wall_seconds() + seconds, .cutoff = cutoff};
  pthread_sigmask(SIG_BLOCK, NULL, &held.mask);
  sigemptyset(&held.heeded);
  for (int i = 0; i < WF_COUNT(stop_signals); i++) {
    struct sigaction action;
    sigaction(stop_signals[i], NULL, &action);
    if (action.sa_handler != SIG_IGN ||
        sigismember(&held.mask, stop_signals[i]))
      sigaddset(&held.heeded, stop_signals[i]);
  }
  pthread_sigmask(SIG_BLOCK, &held.heeded, NULL);
  return held;
}

static bool is_time_up(leash *held) {
  double now = wf_wall_seconds(), cutoff = held->cutoff ? *held->cutoff : 0;
  sigset_t pending;
  sigpending(&pending);
  sigandset(&pending, &pending, &held->heeded);
  held->cut_off = !sigisemptyset(&pending) || (cutoff > 0 && now > cutoff);
  return held->cut_off || now > held->deadline;
}

static int input_file(const char *input) {
  int file = memfd_create("input", MFD_CLOEXEC);
  size_t length = input ? strlen(input) : 0;
  if (file >= 0 && length &&
      pwrite(file, input, length, 0) != (ssize_t)length) {
    close(file);
    return -1;
  }
  return file;
}

// Returns an errno value.
static int spawn(const char *const *argv, const int files[3], pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; i++)
    posix_spawn_file_actions_adddup2(&actions, files[i], i);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
  int failure = posix_spawnp(child, argv[0], &actions, &attributes,
                             (char *const *)argv, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// Reads until both streams end.
static wf_process_end collect(const int files[STREAM_COUNT],
                              wf_text texts[STREAM_COUNT], leash *held) {
  struct pollfd streams[] = {{files[OUTPUT], POLLIN, 0},
                             {files[ERRORS], POLLIN, 0}};
  while (streams[OUTPUT].fd >= 0 || streams[ERRORS].fd >= 0) {
    if (is_time_up(held))
      return WF_PROCESS_TIMED_OUT;
    if (poll(streams, STREAM_COUNT, GLANCE_MILLISECONDS) <= 0)
      continue;
    size_t before = texts[OUTPUT].length + texts[ERRORS].length;
    for (int i = 0; i < STREAM_COUNT; i++) {
      if (!streams[i].revents)
        continue;
      char chunk[1 << 16];
      ssize_t count = read(streams[i].fd, chunk, sizeof chunk);
      if (count > 0)
        wf_append_bytes(&texts[i], chunk, (size_t)count);
      else if (count == 0 || errno != EINTR)
        streams[i].fd = -1;
    }
    // A long listing that comes a line at a time is cheaper to read in bulk.
    size_t length = texts[OUTPUT].length + texts[ERRORS].length;
    if ((length > LONG_OUTPUT || texts[ERRORS].length) &&
        length - before < 4096 && streams[OUTPUT].fd >= 0)
      usleep(1000);
    if (length > WF_PROCESS_OUTPUT_LIMIT)
      return WF_PROCESS_FLOODED;
  }
  return WF_PROCESS_EXITED;
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// A program may close its streams and run on, so this has the deadline too.
static void reap(pid_t child, leash *held, wf_process_result *result) {
  int status = 0;
  struct rusage usage = {0};
  for (useconds_t pause = 50;; pause += pause < 10000 ? pause / 2 : 0) {
    if (result->end != WF_PROCESS_EXITED)
      kill(-child, SIGKILL);
    pid_t ended = wait4(child, &status, WNOHANG, &usage);
    if (ended < 0)
      status = SIGKILL; // lost, which must not pass for success
    if (ended != 0)
      break;
    if (result->end == WF_PROCESS_EXITED && is_time_up(held))
      result->end = WF_PROCESS_TIMED_OUT;
    usleep(pause);
  }
  if (result->end == WF_PROCESS_EXITED && WIFSIGNALED(status))
    result->end = WF_PROCESS_SIGNALLED;
  result->cut_off = held->cut_off;
  result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  result->peak_bytes = (size_t)usage.ru_maxrss * 1024;
  result->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
}

static void close_all(const int *files, int count) {
  for (int i = 0; i < count; i++)
    if (files[i] >= 0)
      close(files[i]);
}

bool wf_run_process_until(wf_arena *arena, const char *const *argv,
                          const char *input, double seconds,
                          const wf_cutoff *cutoff, wf_process_result *result,
                          wf_error *error) {
  leash held = take_leash(seconds, cutoff);
  int output[2] = {-1, -1}, errors[2] = {-1, -1}, feed = input_file(input);
  bool ready =
      feed >= 0 && !pipe2(output, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC);
  const int theirs[] = {feed, output[1], errors[1]};
  const int ours[] = {output[0], errors[0]};
  pid_t child = 0;
  int failure = ready ? spawn(argv, theirs, &child) : errno;
  close_all(theirs, WF_COUNT(theirs));
  if (!ready || failure) {
    close_all(ours, WF_COUNT(ours));
    pthread_sigmask(SIG_SETMASK, &held.mask, NULL);
    return wf_fail(error, "cannot run '%s': %s", argv[0], strerror(failure));
  }
  // Room for a whole batch, so that llc does not stall on a busy reader.
  fcntl(output[0], F_SETPIPE_SZ, 1 << 20);
  wf_text texts[STREAM_COUNT] = {{.arena = arena}, {.arena = arena}};
  *result = (wf_process_result){.end = collect(ours, texts, &held)};
  reap(child, &held, result);
  pthread_sigmask(SIG_SETMASK, &held.mask, NULL);
  close_all(ours, WF_COUNT(ours));
  result->output = wf_text_string(&texts[OUTPUT]);
  result->output_length = texts[OUTPUT].length;
  result->errors = wf_text_string(&texts[ERRORS]);
  return true;
}

bool wf_run_process(wf_arena *arena, const char *const *argv, const char *input,
                    double seconds, wf_process_result *result,
                    wf_error *error) {
  return wf_run_process_until(arena, argv, input, seconds, NULL, result, error);
}

static bool is_program(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         access(path, X_OK) == 0;
}

bool wf_program_exists(const char *name) {
  if (strchr(name, '/'))
    return is_program(name);
  for (const char *folder = getenv("PATH"); folder && *folder;) {
    int length = (int)strcspn(folder, ":");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "",
             name);
    if (is_program(path))
      return true;
    folder += length + (folder[length] == ':');
  }
  return false;
}

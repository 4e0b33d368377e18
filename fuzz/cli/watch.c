// Signals are held back and asked for, so no handler runs.
#include "cli/watch.h"

#include "base/clock.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sigset_t stop_signals(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangup; // which nohup ignores
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
    sigaddset(&signals, SIGHUP);
  return signals;
}

// With SIGXFSZ held back, a limit on file size is an error like a full disk.
wf_watch wf_start_watch(void) {
  sigset_t signals = stop_signals();
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  const char *terminal = getenv("TERM");
  return (wf_watch){.live = isatty(STDERR_FILENO) && terminal &&
                            strcmp(terminal, "dumb") != 0};
}

void wf_show_live_line(const wf_watch *watch, const char *line) {
  if (watch->live)
    fprintf(stderr, "\r\033[K%.79s", line);
}

void wf_heed_signals(wf_watch *watch, wf_pool *pool, const char *words) {
  sigset_t signals = stop_signals();
  int signal = sigtimedwait(&signals, NULL, &(struct timespec){0});
  if (signal > 0 && watch->stopped_at <= 0) {
    watch->stopped_at = wf_wall_seconds();
    wf_show_live_line(watch, "");
    fprintf(stderr, "%s\n", words);
    wf_stop_pool(pool, true);
  } else if (signal > 0 && wf_wall_seconds() > watch->stopped_at + 1) {
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    raise(signal);
  }
}

void wf_stop_holding_signals(void) {
  sigset_t signals = stop_signals();
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

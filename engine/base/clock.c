// Reading the clocks.
#include "base/clock.h"

#include <time.h>

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double wf_wall_seconds(void) {
  return read_clock(CLOCK_MONOTONIC);
}

double wf_cpu_seconds(void) {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

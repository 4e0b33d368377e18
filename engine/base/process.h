// Running another program, with no shell and with a time limit.
#ifndef WF_BASE_PROCESS_H
#define WF_BASE_PROCESS_H

#include "base/arena.h"
#include "base/error.h"

typedef enum wf_process_end {
  WF_PROCESS_EXITED,
  WF_PROCESS_SIGNALLED,
  WF_PROCESS_TIMED_OUT,
  WF_PROCESS_FLOODED, // printed more than WF_PROCESS_OUTPUT_LIMIT
} wf_process_end;

enum { WF_PROCESS_OUTPUT_LIMIT = 128 << 20 };

typedef struct wf_process_result {
  wf_process_end end;
  bool cut_off; // it timed out early, by the cutoff or for a signal to us
  int code;     // the exit code or the signal
  const char *output, *errors;
  size_t output_length;
  double cpu_seconds;
  size_t peak_bytes;
} wf_process_result;

// `argv` ends with NULL, and argv[0] is looked up on PATH. `input` may be NULL.
// At the limit the program and its children are killed. False only if it could
// not be started. Safe to call from several threads. If SIGINT, SIGTERM or
// SIGHUP comes for us, they are killed before it takes effect.
bool wf_run_process(wf_arena *arena, const char *const *argv, const char *input,
                    double seconds, wf_process_result *result, wf_error *error);
// A time by wf_wall_seconds, which another thread may set. 0 is none.
typedef _Atomic double wf_cutoff;
// The same, and it ends at the cutoff too, which may be NULL.
bool wf_run_process_until(wf_arena *arena, const char *const *argv,
                          const char *input, double seconds,
                          const wf_cutoff *cutoff, wf_process_result *result,
                          wf_error *error);
bool wf_program_exists(const char *name);

#endif

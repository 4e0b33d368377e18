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
  int code; // the exit code or the signal
  const char *output, *errors;
  size_t output_length;
  double cpu_seconds;
  size_t peak_bytes;
} wf_process_result;

// `argv` ends with NULL, and argv[0] is looked up on PATH. `input` may be NULL.
// At the limit the program and its children are killed. False only if it could
// not be started. Safe to call from several threads.
bool wf_run_process(wf_arena *arena, const char *const *argv, const char *input,
                    double seconds, wf_process_result *result, wf_error *error);
bool wf_program_exists(const char *name);

#endif

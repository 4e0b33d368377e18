// An llc, or a script that stands for one: its version, its flags, and one run
// of it. IR goes in on standard input, and text comes out on standard output.
#ifndef WF_LLC_COMPILER_H
#define WF_LLC_COMPILER_H

#include "base/file.h"
#include "base/process.h"
#include "isa/target.h"
#include "llc/dialect.h"

typedef struct wf_run_memo wf_run_memo;

typedef struct wf_llc {
  const char *path;
  const char *version; // "22.1.8"
  int major;
  wf_llc_dialect dialect;
  double seconds;  // for one run; 0 is a limit that grows with the input
  double deadline; // by wf_wall_seconds, for every run; 0 is none
  const wf_cutoff *cutoff; // likewise, even for a run under way; or NULL
  bool always_hangs;       // so that no more runs are worth their time limit
  wf_run_memo *memo;       // or NULL; with one, this serves one thread
} wf_llc;

// False for a program that is missing, is no llc, or is too old.
bool wf_open_llc(wf_arena *arena, const char *path, double seconds, wf_llc *llc,
                 wf_error *error);

// All the flags that decide the code. `test_args` come from a litmus file, so
// they may not name files; `user_args` come last and win. Either may be NULL.
bool wf_llc_flags(wf_arena *arena, const wf_llc *llc, const wf_target *target,
                  const char *test_args, const char *user_args,
                  wf_strings *flags, wf_error *error);

typedef enum wf_llc_status {
  WF_LLC_DONE,
  WF_LLC_UNSUPPORTED, // it lacks the processor, a feature, a flag or an
                      // intrinsic
  WF_LLC_CRASHED,     // or rejected the input
  WF_LLC_HUNG,
  WF_LLC_UNREADABLE,
  WF_LLC_NOT_STARTED, // the system would not run it
  WF_LLC_OUT_OF_TIME, // the deadline came first
} wf_llc_status;

typedef struct wf_llc_run {
  wf_llc_status status;
  const char *reason; // one line, unless it is done
  const char *output, *errors;
  double cpu_seconds;
  // It is unsupported only because some function uses an intrinsic.
  bool lacks_intrinsic;
} wf_llc_run;

wf_llc_run wf_run_llc(wf_arena *arena, const wf_llc *llc,
                      const wf_strings *flags, const char *ir);

#endif

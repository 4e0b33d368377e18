// An llc, or a script that stands for one: its version, its flags, and one run
// of it. IR goes in on standard input, and text comes out on standard output.
#ifndef WF_LLC_COMPILER_H
#define WF_LLC_COMPILER_H

#include "base/file.h"
#include "base/process.h"
#include "isa/target.h"
#include "llc/dialect.h"
#include "llc/run_memo.h"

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

wf_llc_run wf_run_llc(wf_arena *arena, const wf_llc *llc,
                      const wf_strings *flags, const char *ir);

#endif

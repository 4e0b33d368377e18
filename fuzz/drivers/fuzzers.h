// What differs between libFuzzer and AFL++: their files, their command lines
// and what they leave behind.
#ifndef WF_DRIVERS_FUZZERS_H
#define WF_DRIVERS_FUZZERS_H

#include "base/file.h"

typedef struct wf_fuzzer_run {
  wf_arena *arena;
  const char *home;   // the folder of the drivers' files
  const char *corpus; // the campaign's
  const char *work;   // a folder of the fuzzer's own
  uint64_t seed;
} wf_fuzzer_run;

typedef struct wf_fuzzer {
  const char *name;
  const char *file;     // its build of the fuzz target
  const char *program;  // that must be on PATH, or NULL
  const char *packages; // that it takes to build
  // Appends one job's command line, and the variables that it needs.
  void (*command)(const wf_fuzzer_run *run, int job, wf_strings *words,
                  wf_strings *environment);
  // After a job has ended, brings its inputs into the corpus. False if the
  // fuzz target crashed on one. May be NULL.
  bool (*collect)(const wf_fuzzer_run *run, int job, wf_error *error);
} wf_fuzzer;

// Of the inputs that either fuzzer has put in the corpus, keeps the smallest
// litmus tests.
void wf_trim_fuzzers_inputs(const wf_fuzzer_run *run, int limit);

const wf_fuzzer *wf_fuzzer_named(const char *name); // or NULL

#endif

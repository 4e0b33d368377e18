// A measurement that the docs quote. The file bench_NAME.c defines
// `const wf_bench wf_bench_NAME`, and the build lists it.
#ifndef WF_BENCH_BENCH_H
#define WF_BENCH_BENCH_H

#include "base/file.h"
#include "pipeline/backend.h"

typedef struct wf_bench_options {
  wf_arena *arena;
  const char *program_path; // of the wavefence program
  wf_strings files;         // the operands after the benchmark's name
  wf_targets targets;       // empty if --mcpu was not given
  wf_backend_options backend;
  uint64_t runs, seed; // runs is 0 if it was not given
  double seconds;      // 0 if it was not given
} wf_bench_options;

typedef struct wf_bench {
  const char *name;
  const char *summary;
  // Prints a Markdown table on standard output. False if it could not measure.
  bool (*run)(const wf_bench_options *options, wf_error *error);
} wf_bench;

// In order of name, and ended with NULL.
extern const wf_bench *const wf_benches[];

#endif

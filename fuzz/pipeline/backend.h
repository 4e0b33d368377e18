// What lowers programs: the engine with a design, or an llc.
#ifndef WF_PIPELINE_BACKEND_H
#define WF_PIPELINE_BACKEND_H

#include "reports/finding.h"

typedef struct wf_backend_options {
  const char *llc;      // NULL for the engine
  const char *llc_args; // appended to a program's own; may be NULL
  const char *design;   // NULL is "sound"
  double llc_seconds;   // for one run of llc; 0 is the default limit
  bool no_thread_reuse; // compile a thread again each time that it is seen
} wf_backend_options;

typedef struct wf_lowered {
  enum {
    WF_LOWERED,
    WF_LOWER_UNSUPPORTED, // this target, or this llc, cannot run the program
    WF_LOWER_CRASHED,     // llc crashed on it, or rejected it
    WF_LOWER_HUNG,
    WF_LOWER_UNREADABLE, // llc printed something other than its kernels
  } status;
  const char *reason;     // unless lowered
  const wf_code *threads; // valid until the arena is reset
} wf_lowered;

// It serves one thread, and keeps compiled threads in bounded memory.
typedef struct wf_backend wf_backend;

// NULL for a bad design, or an llc that is missing or is no llc.
wf_backend *wf_new_backend(const wf_backend_options *options, wf_error *error);
void wf_free_backend(wf_backend *backend);

// Lowers many programs with few runs of llc. A crash or a hang is narrowed down
// to the programs that cause it.
void wf_lower_batch(wf_backend *backend, wf_arena *arena,
                    const wf_target *target, const wf_program *const *programs,
                    int count, wf_lowered *results);
wf_lowered wf_lower_one(wf_backend *backend, wf_arena *arena,
                        const wf_target *target, const wf_program *program);
wf_origin wf_backend_origin(const wf_backend *backend, wf_arena *arena,
                            const wf_target *target, const wf_program *program);

#endif

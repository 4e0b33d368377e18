// What lowers programs: the engine with a design, or an llc.
#ifndef WF_PIPELINE_BACKEND_H
#define WF_PIPELINE_BACKEND_H

#include "blame/blame.h"
#include "pipeline/llc_plan.h"
#include "pipeline/lowered.h"
#include "reports/finding.h"
#include "rules/design.h"

typedef struct wf_backend_options {
  const char *llc;      // NULL for the engine
  const char *llc_args; // appended to a program's own; may be NULL
  const char *design;   // NULL is "sound"
  double llc_seconds;   // for one run of llc; 0 is the default limit
  bool no_thread_reuse; // compile a thread again each time that it is seen
} wf_backend_options;

// For a command with one backend: false if some option would have no effect.
bool wf_check_backend_options(const wf_backend_options *options,
                              wf_error *error);

// It serves one thread, and keeps compiled threads in bounded memory.
typedef struct wf_backend wf_backend;

// NULL for a bad design, or an llc that is missing or is no llc.
wf_backend *wf_new_backend(const wf_backend_options *options, wf_error *error);
// The engine, with a design that must outlive the backend.
wf_backend *wf_new_design_backend(const wf_design *design);
// One for another thread, so that a design is read and an llc is opened only
// once. `first` must outlive it.
wf_backend *wf_copy_backend(const wf_backend *first);
void wf_free_backend(wf_backend *backend);
// From now on its llc is not started for what it has just been asked.
void wf_remember_backend_runs(wf_backend *backend);
// No run of llc that starts later outlasts this wf_wall_seconds; 0 is never.
void wf_set_backend_deadline(wf_backend *backend, double deadline);
// No run at all outlasts this, which must outlive the backend.
void wf_set_backend_cutoff(wf_backend *backend, const wf_cutoff *cutoff);
const wf_llc *wf_backend_llc(const wf_backend *backend); // NULL for the engine
const char *wf_backend_llc_args(const wf_backend *backend);    // or NULL
const wf_design *wf_backend_design(const wf_backend *backend); // NULL for llc
// Of a backend with an llc.
wf_llc_backend *wf_backend_llc_state(wf_backend *backend);
// Of its design, or for an llc those of llvm-22.
wf_variants *wf_backend_variants(wf_backend *backend);
// Of a backend with an llc: the engine with the design llvm-22, which it owns.
wf_backend *wf_backend_model(wf_backend *backend);
// Its design, made ready for the target.
wf_engine *wf_backend_engine(wf_backend *backend, const wf_target *target);

typedef struct wf_backend_counters {
  uint64_t threads; // that were asked for
  wf_llc_cost llc;  // its `kernels` are those that had to be compiled
} wf_backend_counters;

wf_backend_counters wf_count_backend(const wf_backend *backend);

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

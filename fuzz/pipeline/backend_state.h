// A backend's insides, for the files of this folder.
#ifndef WF_PIPELINE_BACKEND_STATE_H
#define WF_PIPELINE_BACKEND_STATE_H

#include "lower/engine.h"
#include "pipeline/backend.h"
#include "pipeline/kernel_cache.h"

typedef struct wf_target_engine {
  wf_target target;
  wf_engine *engine;
} wf_target_engine;

struct wf_backend {
  wf_arena *arena;
  wf_backend_counters counters;
  // The engine's.
  const wf_design *design;
  const char *design_name;
  WF_LIST(wf_target_engine) engines;
  // llc's.
  wf_llc llc;
  const char *llc_args;
  wf_kernel_cache *cache; // NULL if threads are not reused
};

// The design, made ready for the target.
wf_engine *wf_backend_engine(wf_backend *backend, const wf_target *target);
wf_lowered wf_refuse_program(wf_arena *arena, const wf_error *reason);
wf_pending_batch *wf_start_llc_batch(wf_backend *backend, wf_arena *arena,
                                     const wf_target *target,
                                     const wf_program *const *programs,
                                     int count, wf_lowered *results);

#endif

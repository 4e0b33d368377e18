// Opens a backend, and lowers with the engine. llc_lowering.c does so with llc.
#include "pipeline/backend_state.h"

#include "program/support.h"
#include <string.h>

enum { CACHE_BYTES = 128 << 20 };

bool wf_check_backend_options(const wf_backend_options *options,
                              wf_error *error) {
  if (options->llc && options->design)
    return wf_fail(error, "either --llc or --design lowers the test, not both");
  return options->llc || !options->llc_args ||
         wf_fail(error, "--llc-args needs --llc");
}

static wf_backend *empty_backend(void) {
  wf_arena *arena = wf_arena_new();
  wf_backend *backend = WF_NEW(arena, wf_backend, 1);
  backend->arena = arena;
  return backend;
}

// A misspelt flag is the user's mistake, and is reported before any program.
static bool check_llc_args(wf_backend *backend, wf_error *error) {
  wf_target target = wf_family_target(WF_GFX9);
  wf_strings flags;
  if (!wf_llc_flags(backend->arena, &backend->llc, &target, NULL,
                    backend->llc_args, &flags, error))
    return false;
  wf_llc_run run = wf_probe_llc(backend->arena, &backend->llc, &flags);
  return run.status != WF_LLC_UNSUPPORTED ||
         wf_fail(error, "--llc-args: %s", run.reason);
}

static bool open_llc(wf_backend *backend, const wf_backend_options *options,
                     wf_error *error) {
  if (!wf_open_llc(backend->arena, options->llc, options->llc_seconds,
                   &backend->llc, error))
    return false;
  if (!options->no_thread_reuse)
    backend->cache = wf_new_kernel_cache(CACHE_BYTES);
  if (!options->llc_args || !*options->llc_args)
    return true;
  backend->llc_args = wf_format(backend->arena, "%s", options->llc_args);
  return check_llc_args(backend, error);
}

static bool open_design(wf_backend *backend, const char *name,
                        wf_error *error) {
  backend->design_name = wf_format(backend->arena, "%s", name ? name : "sound");
  backend->design = wf_load_design(backend->arena, backend->design_name, error);
  return backend->design != NULL;
}

wf_backend *wf_new_backend(const wf_backend_options *options, wf_error *error) {
  wf_backend *backend = empty_backend();
  if (options->llc ? open_llc(backend, options, error)
                   : open_design(backend, options->design, error))
    return backend;
  wf_free_backend(backend);
  return NULL;
}

wf_backend *wf_new_design_backend(const wf_design *design) {
  wf_backend *backend = empty_backend();
  backend->design = design;
  backend->design_name = wf_design_name(design);
  return backend;
}

void wf_free_backend(wf_backend *backend) {
  if (!backend)
    return;
  if (backend->cache)
    wf_free_kernel_cache(backend->cache);
  wf_arena_free(backend->arena);
}

void wf_set_backend_deadline(wf_backend *backend, double deadline) {
  backend->llc.deadline = deadline;
}

const wf_llc *wf_backend_llc(const wf_backend *backend) {
  return backend->design ? NULL : &backend->llc;
}

const wf_design *wf_backend_design(const wf_backend *backend) {
  return backend->design;
}

wf_backend_counters wf_count_backend(const wf_backend *backend) {
  return backend->counters;
}

wf_engine *wf_backend_engine(wf_backend *backend, const wf_target *target) {
  for (int i = 0; i < backend->engines.count; i++)
    if (strcmp(backend->engines.items[i].target.name, target->name) == 0)
      return backend->engines.items[i].engine;
  const wf_target *kept = WF_COPY(backend->arena, target, 1);
  wf_engine *engine = wf_new_engine(backend->arena, backend->design, kept);
  *WF_PUSH(backend->arena, &backend->engines) =
      (wf_target_engine){*kept, engine};
  return engine;
}

wf_lowered wf_refuse_program(wf_arena *arena, const wf_error *reason) {
  return (wf_lowered){.status = WF_LOWER_UNSUPPORTED,
                      .reason = wf_format(arena, "%s", reason->message)};
}

static wf_lowered lower_with_engine(wf_engine *engine, wf_arena *arena,
                                    const wf_target *target,
                                    const wf_program *program) {
  wf_error error;
  if (!wf_target_runs(target, program, &error))
    return wf_refuse_program(arena, &error);
  wf_code *threads = WF_NEW(arena, wf_code, program->threads.count);
  for (int i = 0; i < program->threads.count; i++)
    if (!wf_engine_lower(engine, arena, program, i, &threads[i], &error))
      return wf_refuse_program(arena, &error);
  return (wf_lowered){.status = WF_LOWERED, .threads = threads};
}

wf_pending_batch *wf_start_batch(wf_backend *backend, wf_arena *arena,
                                 const wf_target *target,
                                 const wf_program *const *programs, int count,
                                 wf_lowered *results) {
  for (int i = 0; i < count; i++)
    backend->counters.threads += (uint64_t)programs[i]->threads.count;
  if (!backend->design)
    return wf_start_llc_batch(backend, arena, target, programs, count, results);
  wf_engine *engine = wf_backend_engine(backend, target);
  for (int i = 0; i < count; i++)
    results[i] = lower_with_engine(engine, arena, target, programs[i]);
  return NULL;
}

void wf_lower_batch(wf_backend *backend, wf_arena *arena,
                    const wf_target *target, const wf_program *const *programs,
                    int count, wf_lowered *results) {
  wf_finish_batch(
      wf_start_batch(backend, arena, target, programs, count, results));
}

wf_lowered wf_lower_one(wf_backend *backend, wf_arena *arena,
                        const wf_target *target, const wf_program *program) {
  wf_lowered result;
  wf_lower_batch(backend, arena, target, &program, 1, &result);
  return result;
}

wf_origin wf_backend_origin(const wf_backend *backend, wf_arena *arena,
                            const wf_target *target,
                            const wf_program *program) {
  if (backend->design)
    return (wf_origin){.kind = WF_ORIGIN_ENGINE,
                       .name = wf_format(arena, "%s", backend->design_name)};
  wf_origin origin = {.kind = WF_ORIGIN_LLC,
                      .name = wf_format(arena, "%s", backend->llc.path),
                      .version = wf_format(arena, "%s", backend->llc.version),
                      .llvm_major = backend->llc.major};
  if (backend->llc_args)
    origin.llc_args = wf_format(arena, "%s", backend->llc_args);
  // A program whose flags are refused is never lowered, so this cannot matter.
  wf_error ignored;
  wf_llc_flags(arena, &backend->llc, target, program->llc_args,
               backend->llc_args, &origin.llc_flags, &ignored);
  return origin;
}

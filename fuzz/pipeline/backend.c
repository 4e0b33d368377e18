// Opens a backend, and lowers with the engine. llc_lowering.c does so with llc.
#include "pipeline/backend.h"

#include "llc/run_memo.h"
#include "pipeline/llc_lowering.h"
#include "program/support.h"

#include <assert.h>
#include <string.h>

enum { CACHE_BYTES = 128 << 20 };

typedef struct target_engine {
  wf_target target;
  wf_engine *engine;
} target_engine;

struct wf_backend {
  wf_arena *arena;
  uint64_t threads; // that were asked for
  // With a design, these; otherwise `llc`.
  const wf_design *design;
  const char *design_name;
  WF_LIST(target_engine) engines;
  wf_llc_backend llc;
  wf_variants *variants; // NULL until they are needed
  wf_backend *model;     // likewise
};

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
  backend->arena = backend->llc.arena = arena;
  return backend;
}

// A misspelt flag is the user's mistake, and is reported before any program.
static bool check_llc_args(wf_backend *backend, wf_error *error) {
  wf_target target = wf_family_target(WF_GFX9);
  wf_strings flags;
  if (!wf_llc_flags(backend->arena, &backend->llc.compiler, &target, NULL,
                    backend->llc.args, &flags, error))
    return false;
  wf_llc_run run = wf_probe_llc(backend->arena, &backend->llc.compiler, &flags);
  return run.status != WF_LLC_UNSUPPORTED ||
         wf_fail(error, "--llc-args: %s", run.reason);
}

static bool open_llc(wf_backend *backend, const wf_backend_options *options,
                     wf_error *error) {
  if (!wf_open_llc(backend->arena, options->llc, options->llc_seconds,
                   &backend->llc.compiler, error))
    return false;
  if (!options->no_thread_reuse)
    backend->llc.cache = wf_new_kernel_cache(CACHE_BYTES);
  if (!options->llc_args || !*options->llc_args)
    return true;
  backend->llc.args = wf_format(backend->arena, "%s", options->llc_args);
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

wf_backend *wf_copy_backend(const wf_backend *first) {
  wf_backend *backend = empty_backend();
  backend->design = first->design;
  backend->design_name = first->design_name;
  backend->llc = (wf_llc_backend){
      .compiler = first->llc.compiler,
      .args = first->llc.args,
      .arena = backend->arena,
      .cache = first->llc.cache ? wf_new_kernel_cache(CACHE_BYTES) : NULL};
  backend->llc.compiler.memo = NULL;
  return backend;
}

void wf_free_backend(wf_backend *backend) {
  if (!backend)
    return;
  if (backend->llc.cache)
    wf_free_kernel_cache(backend->llc.cache);
  wf_free_backend(backend->model);
  wf_free_run_memo(backend->llc.compiler.memo);
  wf_free_variants(backend->variants);
  wf_arena_free(backend->arena);
}

void wf_remember_backend_runs(wf_backend *backend) {
  if (backend->llc.cache && !backend->llc.compiler.memo)
    backend->llc.compiler.memo = wf_new_run_memo();
}

void wf_set_backend_deadline(wf_backend *backend, double deadline) {
  backend->llc.compiler.deadline = deadline;
}

void wf_set_backend_cutoff(wf_backend *backend, const wf_cutoff *cutoff) {
  backend->llc.compiler.cutoff = cutoff;
}

const wf_llc *wf_backend_llc(const wf_backend *backend) {
  return backend->design ? NULL : &backend->llc.compiler;
}

const char *wf_backend_llc_args(const wf_backend *backend) {
  return backend->llc.args;
}

wf_llc_backend *wf_backend_llc_state(wf_backend *backend) {
  assert(!backend->design);
  return &backend->llc;
}

const wf_design *wf_backend_design(const wf_backend *backend) {
  return backend->design;
}

wf_variants *wf_backend_variants(wf_backend *backend) {
  if (!backend->variants)
    backend->variants = wf_new_variants(backend->design);
  return backend->variants;
}

wf_backend *wf_backend_model(wf_backend *backend) {
  assert(!backend->design);
  wf_error error;
  if (!backend->model)
    backend->model =
        wf_new_backend(&(wf_backend_options){.design = "llvm-22"}, &error);
  assert(backend->model);
  return backend->model;
}

wf_backend_counters wf_count_backend(const wf_backend *backend) {
  return (wf_backend_counters){backend->threads, backend->llc.cost};
}

wf_engine *wf_backend_engine(wf_backend *backend, const wf_target *target) {
  assert(backend->design);
  for (int i = 0; i < backend->engines.count; i++)
    if (strcmp(backend->engines.items[i].target.name, target->name) == 0)
      return backend->engines.items[i].engine;
  const wf_target *kept = WF_COPY(backend->arena, target, 1);
  wf_engine *engine = wf_new_engine(backend->arena, backend->design, kept);
  *WF_PUSH(backend->arena, &backend->engines) = (target_engine){*kept, engine};
  return engine;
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
  return (wf_lowered){.status = WF_LOWERED,
                      .threads = threads,
                      .thread_count = program->threads.count};
}

void wf_lower_batch(wf_backend *backend, wf_arena *arena,
                    const wf_target *target, const wf_program *const *programs,
                    int count, wf_lowered *results) {
  wf_engine *engine =
      backend->design ? wf_backend_engine(backend, target) : NULL;
  if (!engine)
    wf_lower_with_llc(&backend->llc, arena, target, programs, count, results);
  for (int i = 0; i < count; i++) {
    backend->threads += (uint64_t)programs[i]->threads.count;
    if (engine)
      results[i] = lower_with_engine(engine, arena, target, programs[i]);
    assert(results[i].status == WF_LOWERED
               ? results[i].thread_count == programs[i]->threads.count
               : results[i].reason != NULL);
  }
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
  wf_origin origin = {
      .kind = WF_ORIGIN_LLC,
      .name = wf_format(arena, "%s", backend->llc.compiler.path),
      .version = wf_format(arena, "%s", backend->llc.compiler.version),
      .llvm_major = backend->llc.compiler.major};
  if (backend->llc.args)
    origin.llc_args = wf_format(arena, "%s", backend->llc.args);
  // A program whose flags are refused is never lowered, so this cannot matter.
  wf_error ignored;
  wf_llc_flags(arena, &backend->llc.compiler, target, program->llc_args,
               backend->llc.args, &origin.llc_flags, &ignored);
  return origin;
}

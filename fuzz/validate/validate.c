// Each worker takes the next compilation, and writes its results in place, so
// that their order is that of the plan.
#include "validate/validate.h"

#include "pipeline/workers.h"
#include "validate/attribution.h"
#include "validate/compilation.h"
#include "validate/findings.h"
#include "validate/plan.h"

#include <pthread.h>

typedef struct worker {
  wf_validator *validator;
  wf_arena *arena;
  wf_examiners *examiners;
} worker;

struct wf_validator {
  wf_arena *arena;
  const wf_validate_options *options;
  wf_validation_progress progress;
  wf_validation validation;
  WF_LIST(worker) workers;
  pthread_mutex_t lock; // of the two counts, and of the progress
  int taken, done;
};

// Reports the one before, if there is one.
static wf_compilation *take_next(wf_validator *v,
                                 const wf_compilation *finished) {
  int total = v->validation.compilations.count;
  pthread_mutex_lock(&v->lock);
  if (finished && v->progress.show)
    v->progress.show(v->progress.context, finished, ++v->done, total);
  wf_compilation *next =
      v->taken < total ? &v->validation.compilations.items[v->taken++] : NULL;
  pthread_mutex_unlock(&v->lock);
  return next;
}

static void *work(void *context) {
  worker *w = context;
  for (wf_compilation *each = NULL; (each = take_next(w->validator, each));)
    if (each->has_target)
      wf_judge_compilation(w->arena, w->validator->options, w->examiners, each);
  return NULL;
}

wf_validator *wf_validate(const wf_validate_options *options,
                          wf_validation_progress progress) {
  wf_arena *arena = wf_arena_new();
  wf_validator *v = WF_NEW(arena, wf_validator, 1);
  *v = (wf_validator){arena, options, progress,
                      .lock = PTHREAD_MUTEX_INITIALIZER};
  v->validation.assumptions = options->judge.assumptions;
  v->validation.origin =
      (wf_origin){WF_ORIGIN_LLC, options->llc.path, options->llc.version,
                  options->llc.major, .llc_args = options->llc_args};
  if (options->baseline)
    v->validation.baseline = wf_format(
        arena, "%s (%s)", options->baseline->path, options->baseline->version);
  wf_plan_validation(arena, options, &v->validation);
  do
    *WF_PUSH(arena, &v->workers) =
        (worker){v, wf_arena_new(), wf_new_examiners(&options->judge)};
  while (v->workers.count < options->jobs &&
         v->workers.count < v->validation.compilations.count);
  worker *workers = v->workers.items;
  wf_run_workers(arena, work, workers, sizeof *workers, v->workers.count);
  wf_gather_findings(arena, &v->validation);
  for (int i = 0; !options->brief && i < v->validation.findings.count; i++) {
    wf_validation_finding *finding = &v->validation.findings.items[i];
    if (finding->standing != WF_STANDING_FIXED)
      finding->blame = wf_attribute_fault(arena, options, workers->examiners,
                                          finding->places.items[0], false);
  }
  wf_merge_findings(arena, &v->validation);
  return v;
}

wf_validation *wf_validation_of(wf_validator *validator) {
  return &validator->validation;
}

void wf_free_validator(wf_validator *validator) {
  for (int i = 0; i < validator->workers.count; i++) {
    wf_free_examiners(validator->workers.items[i].examiners);
    wf_arena_free(validator->workers.items[i].arena);
  }
  wf_arena_free(validator->arena);
}

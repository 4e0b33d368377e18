// Handing batches to workers. The target that is least far along goes next, so
// that a run which is cut short has covered the same stages on all of them.
#include "verify/run.h"

#include "base/clock.h"
#include "campaign/campaign.h"
#include "generate/generate.h"
#include "program/litmus.h"
#include "verify/corpus.h"

#include <stdio.h>
#include <stdlib.h>

// Enough to hide the start of llc, and little enough to share out a stage.
enum { BATCH_SIZE = 160, REMEMBERED_PROGRAMS = 1 << 22 };

bool wf_run_is_over(const wf_run *run) {
  const wf_verify_options *options = &run->result.options;
  return (run->deadline > 0 && wf_wall_seconds() >= run->deadline) ||
         (options->interrupted && options->interrupted(NULL));
}

const wf_target *wf_batch_target(const wf_verify_worker *worker,
                                 const wf_verify_batch *batch) {
  return &worker->run->result.coverage[batch->target].target;
}

static int stage_at(const wf_stages *stages, int index) {
  int stage = 0;
  while (stage < stages->count && stages->items[stage].end <= index)
    stage++;
  return stage;
}

int wf_completed_stages(const wf_target_coverage *coverage) {
  return stage_at(&coverage->stages, coverage->completed);
}

// The target's next batch, of size 0 if it has none. `rank` is lower for the
// earlier ones.
static wf_verify_batch next_of(const wf_run *run, int target, uint64_t *rank) {
  const wf_verify_options *options = &run->result.options;
  const wf_target_coverage *coverage = &run->result.coverage[target];
  const wf_frontier *at = &run->frontiers[target];
  wf_verify_batch batch = {.target = target};
  uint64_t taken = (uint64_t)at->systematic + at->random, left = 0;
  int stage = stage_at(&coverage->stages, at->systematic);
  *rank = (uint64_t)(stage + 1) << 48 | taken;
  if (at->corpus < run->corpus.count) {
    *rank = 0;
    batch.first = (uint64_t)at->corpus;
    left = (uint64_t)(run->corpus.count - at->corpus);
  } else if (stage < coverage->stages.count) {
    batch.source = WF_FROM_SPACE;
    batch.first = (uint64_t)at->systematic;
    left = (uint64_t)(coverage->stages.items[stage].end - at->systematic);
  } else if (options->fuzz) {
    *rank = UINT64_MAX / 2 + at->random;
    batch.source = WF_FROM_GENERATOR;
    batch.first = at->random;
    left = BATCH_SIZE;
  }
  if (batch.source != WF_FROM_CORPUS && options->runs &&
      left > options->runs - taken)
    left = options->runs - taken;
  if (!coverage->skipped)
    batch.size = left < BATCH_SIZE ? (int)left : BATCH_SIZE;
  return batch;
}

static bool take_batch(wf_run *run, wf_verify_batch *batch) {
  uint64_t best = UINT64_MAX, rank;
  pthread_mutex_lock(&run->lock);
  for (int i = 0; i < run->result.options.targets.count; i++) {
    wf_verify_batch next = next_of(run, i, &rank);
    if (next.size && rank < best) {
      best = rank;
      *batch = next;
    }
  }
  bool taken =
      best != UINT64_MAX && !run->result.own_bug && !wf_run_is_over(run) &&
      !(run->result.options.fail_fast && wf_verification_fails(&run->result));
  if (taken) {
    wf_frontier *at = &run->frontiers[batch->target];
    if (batch->source == WF_FROM_GENERATOR)
      at->random += (uint64_t)batch->size;
    else
      *(batch->source == WF_FROM_SPACE ? &at->systematic : &at->corpus) +=
          batch->size;
  }
  pthread_mutex_unlock(&run->lock);
  return taken;
}

static bool is_new(wf_run *run, const wf_verify_batch *batch,
                   const wf_program *program) {
  uint64_t key =
      wf_hash_program(program) + (uint64_t)batch->target * WF_ODD_KEY;
  pthread_mutex_lock(&run->lock);
  bool fresh = batch->source == WF_FROM_GENERATOR
                   ? !wf_has_key(&run->listed, key) &&
                         wf_first_sight(&run->generated, key)
                   : !(*wf_count_of(&run->listed, key))++;
  pthread_mutex_unlock(&run->lock);
  return fresh;
}

static void make_programs(wf_verify_worker *worker, wf_verify_batch *batch) {
  wf_run *run = worker->run;
  const wf_verify_options *options = &run->result.options;
  wf_random random = {options->seed};
  random.state =
      wf_random_next(&random) + (batch->first << 8) + (uint64_t)batch->target;
  random.state = wf_random_next(&random);
  wf_swarm swarm = wf_pick_swarm(&random, wf_batch_target(worker, batch),
                                 options->subject.llc != NULL);
  // A design knows nothing of IR spellings, or of llc's flags.
  bool plain_only = options->mode == WF_VERIFY_PATCH;
  if (plain_only) {
    swarm.llc_args = NULL;
    swarm.features &= WF_FEATURE_BIT(WF_FEATURE_FORM) - 1;
  }
  batch->programs = WF_NEW(worker->arena, const wf_program *, batch->size);
  for (int i = 0; i < batch->size; i++) {
    int index = (int)batch->first + i;
    const wf_program *program =
        batch->source == WF_FROM_CORPUS ? run->corpus.items[index]
        : batch->source == WF_FROM_SPACE
            ? wf_space_program(worker->arena,
                               run->frontiers[batch->target].space, index)
            : wf_generate(worker->arena, &random, &swarm);
    if (plain_only && (program->form || program->llc_args))
      continue;
    if (is_new(run, batch, program) || batch->source == WF_FROM_CORPUS)
      batch->programs[batch->count++] = program;
  }
}

static void add_tally(wf_verify_tally *sum, const wf_verify_tally *part) {
  sum->programs += part->programs;
  sum->vacuous += part->vacuous;
  sum->inconclusive += part->inconclusive;
  sum->unsupported += part->unsupported;
  sum->random += part->random;
  sum->compared += part->compared;
  for (int side = 0; side < WF_SIDE_COUNT; side++) {
    sum->waits[side] += part->waits[side];
    sum->cache_actions[side] += part->cache_actions[side];
  }
}

static void show_progress(const wf_run *run, const wf_verify_batch *batch) {
  const wf_verification *result = &run->result;
  const wf_stages *stages = &result->coverage[batch->target].stages;
  int findings = 0;
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    if (wf_list_fails(&result->options, list))
      findings += result->lists[list].entries.count;
  fprintf(stderr, "\r\033[K%.0f s, %llu programs, %d found: %.44s",
          wf_wall_seconds() - run->start,
          (unsigned long long)result->total.programs, findings,
          batch->source == WF_FROM_CORPUS ? "the corpus"
          : batch->source == WF_FROM_SPACE
              ? stages->items[stage_at(stages, (int)batch->first)].name
              : "random programs");
}

static void finish_batch(wf_run *run, wf_verify_batch *batch) {
  pthread_mutex_lock(&run->lock);
  wf_frontier *at = &run->frontiers[batch->target];
  wf_target_coverage *coverage = &run->result.coverage[batch->target];
  if (batch->source == WF_FROM_GENERATOR)
    batch->tally.random = batch->tally.programs;
  add_tally(&coverage->tally, &batch->tally);
  add_tally(&run->result.total, &batch->tally);
  if (batch->source == WF_FROM_CORPUS && !batch->cut_short) {
    at->corpus_done += batch->size;
    bool compares = run->result.options.mode == WF_VERIFY_AGAINST_BASELINE;
    uint64_t useful = compares ? batch->tally.compared : batch->tally.programs;
    // One of the compilers does not know the target.
    if (!batch->first && batch->refusal && !useful &&
        !batch->tally.inconclusive)
      coverage->skipped = wf_format(run->arena, "%s", batch->refusal);
  }
  if (batch->source == WF_FROM_SPACE && batch->cut_short &&
      (int)batch->first < at->first_unfinished)
    at->first_unfinished = (int)batch->first;
  if (run->result.options.progress)
    show_progress(run, batch);
  pthread_mutex_unlock(&run->lock);
}

static void *work(void *argument) {
  wf_verify_worker *worker = argument;
  for (wf_verify_batch batch; take_batch(worker->run, &batch);) {
    make_programs(worker, &batch);
    wf_examine_batch(worker, &batch);
    finish_batch(worker->run, &batch);
    wf_arena_reset(worker->arena);
  }
  return NULL;
}

static bool read_corpus(wf_run *run, wf_error *error) {
  for (int i = 0; i < wf_corpus_test_count; i++) {
    const wf_corpus_test *test = &wf_corpus_tests[i];
    wf_program *program =
        wf_read_litmus(run->arena, test->path, test->text, error);
    if (!program)
      return false;
    *WF_PUSH(run->arena, &run->corpus) = program;
  }
  return true;
}

static bool equip_worker(wf_run *run, wf_verify_worker *worker,
                         wf_error *error) {
  const wf_verify_options *options = &run->result.options;
  wf_judge_options judging = wf_search_judge_options(
      &(wf_campaign_options){.judge = options->judge,
                             .backend = options->subject,
                             .seconds = options->seconds});
  *worker = (wf_verify_worker){
      .run = run, .judge = wf_new_judge(&judging), .arena = wf_arena_new()};
  int sides = options->mode == WF_VERIFY_ALONE ? 1 : WF_SIDE_COUNT;
  for (int side = 0; side < sides; side++) {
    // A design is read once, since it may come from a pipe.
    const wf_backend *first = run->workers[0].backends[side];
    const wf_design *design = first ? wf_backend_design(first) : NULL;
    worker->backends[side] =
        design ? wf_new_design_backend(design)
               : wf_new_backend(side == WF_SUBJECT ? &options->subject
                                                   : &options->other,
                                error);
    if (!worker->backends[side])
      return false;
    wf_set_backend_deadline(worker->backends[side], run->deadline);
  }
  return true;
}

static bool prepare(wf_run *run, wf_error *error) {
  wf_verification *result = &run->result;
  const wf_verify_options *options = &result->options;
  run->workers = WF_NEW(run->arena, wf_verify_worker, options->jobs);
  for (int i = 0; i < options->jobs; i++)
    if (!equip_worker(run, &run->workers[i], error))
      return false;
  if (!read_corpus(run, error))
    return false;
  run->generated = wf_new_seen(run->arena, REMEMBERED_PROGRAMS);

  const wf_program plain = {0};
  wf_backend *const *backends = run->workers[0].backends;
  const wf_target *targets = options->targets.items;
  result->subject =
      wf_backend_origin(backends[WF_SUBJECT], run->arena, targets, &plain);
  if (backends[WF_OTHER])
    result->other =
        wf_backend_origin(backends[WF_OTHER], run->arena, targets, &plain);
  if (!options->subject.llc)
    result->promises =
        wf_design_promises(wf_backend_design(backends[WF_SUBJECT]));

  int count = options->targets.count;
  run->frontiers = WF_NEW(run->arena, wf_frontier, count);
  result->coverage = WF_NEW(run->arena, wf_target_coverage, count);
  for (int i = 0; i < count; i++) {
    const wf_space *space = wf_new_space(
        run->arena, &targets[i], options->bound, options->subject.llc != NULL);
    run->frontiers[i] =
        (wf_frontier){.space = space, .first_unfinished = wf_space_size(space)};
    result->coverage[i] = (wf_target_coverage){
        .target = targets[i], .stages = wf_space_stages(space)};
  }
  return true;
}

static void conclude(wf_run *run) {
  wf_verification *result = &run->result;
  for (int i = 0; i < result->options.targets.count; i++) {
    const wf_frontier *at = &run->frontiers[i];
    wf_target_coverage *coverage = &result->coverage[i];
    coverage->corpus_finished = at->corpus_done == run->corpus.count;
    coverage->completed = at->systematic < at->first_unfinished
                              ? at->systematic
                              : at->first_unfinished;
    if (coverage->skipped)
      coverage->completed = 0;
  }
  wf_sort_entries(result);
  result->seconds = wf_wall_seconds() - run->start;
  if (result->options.progress)
    fputs("\r\033[K", stderr);
}

wf_verification *wf_verify(const wf_verify_options *options, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_run *run = WF_NEW(arena, wf_run, 1);
  *run = (wf_run){.arena = arena,
                  .result = {.options = *options, .run = run},
                  .start = wf_wall_seconds()};
  run->deadline = options->seconds > 0 ? run->start + options->seconds : 0;
  pthread_mutex_init(&run->lock, NULL);
  if (!prepare(run, error)) {
    wf_free_verification(&run->result);
    return NULL;
  }
  // If the system gives fewer threads, the others take their batches.
  int started = 1;
  while (started < options->jobs &&
         !pthread_create(&run->workers[started].thread, NULL, work,
                         &run->workers[started]))
    started++;
  work(&run->workers[0]);
  while (--started)
    pthread_join(run->workers[started].thread, NULL);
  conclude(run);
  return &run->result;
}

void wf_free_verification(wf_verification *result) {
  wf_run *run = result->run;
  for (int i = result->options.jobs - 1; i >= 0; i--) {
    wf_verify_worker *worker = &run->workers[i];
    if (!worker->run)
      continue;
    for (int side = 0; side < WF_SIDE_COUNT; side++)
      if (worker->backends[side])
        wf_free_backend(worker->backends[side]);
    wf_free_judge(worker->judge);
    wf_arena_free(worker->arena);
  }
  for (int i = 0; i < run->kept.count; i++)
    wf_arena_free(run->kept.items[i]);
  free(run->listed.slots);
  free(run->alarms.slots);
  pthread_mutex_destroy(&run->lock);
  wf_arena_free(run->arena);
}

// The target that is least far along goes next, so that a run which is cut
// short has covered the same stages on all of them.
#include "verify/stream.h"

#include "generate/generate.h"
#include "program/litmus.h"
#include "search/litmus_case.h"
#include "verify/corpus.h"
#include "verify/promises.h"

#include <assert.h>
#include <stdatomic.h>

// Enough to hide the start of llc, and little enough to share out a stage.
enum { BATCH_SIZE = 160 };

// Where the next batch of a target starts.
typedef struct frontier {
  const wf_space *space;
  bool corpus_planned;
  int systematic;
  uint64_t random;
  wf_target_progress progress; // of the batches that are committed
} frontier;

struct wf_verify_stream {
  const wf_verify_options *options;
  wf_targets targets;
  unsigned promises;
  WF_LIST(const wf_program *) corpus;
  frontier *frontiers;
  _Atomic(const char *) stage;
};

typedef struct place {
  enum { FROM_CORPUS, FROM_SPACE, FROM_GENERATOR } source;
  uint64_t first; // index in the source
  int size;       // 0 if the target has no more
  uint64_t rank;  // lower for the earlier ones
  const char *stage;
} place;

static int stage_at(const wf_stages *stages, int index) {
  int stage = 0;
  while (stage < stages->count && stages->items[stage].end <= index)
    stage++;
  return stage;
}

int wf_completed_stages(const wf_target_progress *progress) {
  return stage_at(&progress->stages, progress->completed);
}

static place next_place(const wf_verify_stream *from, const frontier *at) {
  if (!at->corpus_planned)
    return (place){FROM_CORPUS, 0, from->corpus.count, 0, "the corpus"};
  const wf_stages *stages = &at->progress.stages;
  uint64_t taken = (uint64_t)at->systematic + at->random, left = 0;
  int stage = stage_at(stages, at->systematic);
  place next = {0};
  if (stage < stages->count) {
    next =
        (place){FROM_SPACE, (uint64_t)at->systematic, 0,
                (uint64_t)(stage + 1) << 48 | taken, stages->items[stage].name};
    left = (uint64_t)(stages->items[stage].end - at->systematic);
  } else if (from->options->fuzz) {
    next = (place){FROM_GENERATOR, at->random, 0, UINT64_MAX / 2 + at->random,
                   "random programs"};
    left = BATCH_SIZE;
  }
  uint64_t runs = from->options->runs;
  assert(!runs || taken <= runs);
  if (runs && left > runs - taken)
    left = runs - taken;
  next.size = left < BATCH_SIZE ? (int)left : BATCH_SIZE;
  return next;
}

static bool plan(void *context, wf_batch *batch) {
  wf_verify_stream *from = context;
  place best = {0};
  for (int i = 0; i < from->targets.count; i++) {
    place next = next_place(from, &from->frontiers[i]);
    if (next.size && (!best.size || next.rank < best.rank)) {
      best = next;
      batch->target = i;
    }
  }
  if (!best.size)
    return false;
  assert((best.source == FROM_CORPUS) ==
         (batch->number < (uint64_t)from->targets.count));
  frontier *at = &from->frontiers[batch->target];
  at->corpus_planned = true;
  at->systematic += best.source == FROM_SPACE ? best.size : 0;
  at->random += best.source == FROM_GENERATOR ? (uint64_t)best.size : 0;
  batch->place = WF_COPY(batch->arena, &best, 1);
  from->stage = best.stage;
  return true;
}

static void fill(void *context, wf_batch *batch) {
  const wf_verify_stream *from = context;
  const wf_verify_options *options = from->options;
  const place *at = batch->place;
  wf_random random = {options->seed};
  random.state =
      wf_random_next(&random) + (at->first << 8) + (uint64_t)batch->target;
  random.state = wf_random_next(&random);
  wf_swarm swarm = wf_pick_swarm(&random, &from->targets.items[batch->target],
                                 options->subject.llc != NULL);
  // A design knows nothing of IR spellings, or of llc's flags.
  bool plain_only = options->mode == WF_VERIFY_PATCH;
  if (plain_only) {
    swarm.llc_args = NULL;
    swarm.features &= WF_FEATURE_BIT(WF_FEATURE_FORM) - 1;
  }
  for (int i = 0; i < at->size; i++) {
    const wf_program *program =
        at->source == FROM_CORPUS ? from->corpus.items[i]
        : at->source == FROM_SPACE
            ? wf_space_program(batch->arena,
                               from->frontiers[batch->target].space,
                               (int)at->first + i)
            : wf_generate(batch->arena, &random, &swarm);
    if (!plain_only || (!program->form && !program->llc_args))
      wf_add_item(batch, wf_litmus_case(program));
  }
}

static void note_breach(const wf_lowered_item *seen, int thread,
                        wf_breach breach) {
  if (breach.words)
    wf_add_note(seen->batch, seen->item, WF_LIST_BROKEN_PROMISES,
                wf_kind_of_key(breach.words),
                (wf_example){.subject = seen->item->subject,
                             .target = *seen->target,
                             .thread = thread,
                             .key = breach.words,
                             .listing = breach.listing});
}

static void check_promises(void *context, const wf_lowered_item *seen) {
  const wf_verify_stream *from = context;
  for (int thread = 0; thread < seen->lowered->thread_count; thread++) {
    const wf_code *code = &seen->lowered->threads[thread];
    if (from->promises & WF_PROMISE_PRECISE)
      note_breach(seen, thread,
                  wf_check_precise(seen->scratch, seen->target, code));
    if (from->promises & WF_PROMISE_SOFT_WAIT_PURITY)
      note_breach(
          seen, thread,
          wf_check_purity(seen->scratch,
                          wf_backend_engine(seen->backend, seen->target),
                          wf_case_program(seen->item->subject), thread, code));
  }
}

static bool commit(void *context, const wf_batch *batch, wf_error *error) {
  (void)error;
  wf_verify_stream *from = context;
  const place *at = batch->place;
  wf_target_progress *progress = &from->frontiers[batch->target].progress;
  bool whole = !wf_was_cut_short(batch);
  if (at->source == FROM_CORPUS)
    progress->corpus_finished = whole;
  if (at->source == FROM_SPACE && whole &&
      (int)at->first == progress->completed)
    progress->completed += at->size;
  for (int i = 0; at->source == FROM_GENERATOR && i < batch->items.count; i++)
    progress->random += batch->items.items[i].outcome.programs;
  assert(progress->completed <= from->frontiers[batch->target].systematic);
  return true;
}

wf_verify_stream *wf_new_verify_stream(wf_arena *arena,
                                       const wf_verify_options *options,
                                       const wf_targets *targets,
                                       unsigned promises) {
  assert(!promises || !options->subject.llc);
  wf_verify_stream *from = WF_NEW(arena, wf_verify_stream, 1);
  from->options = options;
  from->targets = *targets;
  from->promises = promises;
  from->stage = "";
  for (int i = 0; i < wf_corpus_test_count; i++) {
    const wf_corpus_test *test = &wf_corpus_tests[i];
    wf_error error;
    const wf_program *program =
        wf_read_litmus(arena, test->path, test->text, &error);
    assert(program); // it is part of the build
    *WF_PUSH(arena, &from->corpus) = program;
  }
  from->frontiers = WF_NEW(arena, frontier, targets->count);
  for (int i = 0; i < targets->count; i++) {
    const wf_space *space =
        wf_new_space(arena, &targets->items[i], options->bound,
                     options->subject.llc != NULL);
    from->frontiers[i] =
        (frontier){.space = space, .progress.stages = wf_space_stages(space)};
  }
  return from;
}

wf_stream wf_as_stream(wf_verify_stream *from) {
  return (wf_stream){.context = from,
                     .opening_batches = from->targets.count,
                     .plan = plan,
                     .fill = fill,
                     .observe = from->promises ? check_promises : NULL,
                     .commit = commit};
}

const char *wf_current_stage(const wf_verify_stream *from) {
  return from->stage;
}

wf_target_progress wf_stream_progress(const wf_verify_stream *from,
                                      int target) {
  assert(0 <= target && target < from->targets.count);
  return from->frontiers[target].progress;
}

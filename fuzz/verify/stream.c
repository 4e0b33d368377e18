// The target that is least far along goes next, so that a run which is cut
// short has covered the same stages on all of them.
#include "verify/stream.h"

#include "generate/generate.h"
#include "program/litmus.h"
#include "prove/class.h"
#include "search/litmus_case.h"
#include "verify/corpus.h"
#include "verify/promises.h"

#include <assert.h>
#include <stdatomic.h>

// Enough to hide the start of llc, and little enough to share out a stage.
enum { BATCH_SIZE = 160 };

// Where the next batch of a target starts.
typedef struct frontier {
  const wf_space *space; // NULL in a proof
  wf_proof_class class;
  bool corpus_planned;
  int systematic;
  uint64_t random;
  wf_target_progress progress; // of the batches that are committed
} frontier;

typedef struct added_rule {
  const char *name;
  int number;
  atomic_bool fired;
} added_rule;

struct wf_verify_stream {
  const wf_verify_options *options;
  wf_targets targets;
  int llvm_major;
  unsigned promises;
  added_rule *added;
  int added_count;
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

static const wf_program *systematic_program(wf_arena *arena, const frontier *at,
                                            int index) {
  return at->space ? wf_space_program(arena, at->space, index)
                   : wf_class_program(arena, &at->class, index);
}

static void fill(void *context, wf_batch *batch) {
  const wf_verify_stream *from = context;
  const wf_verify_options *options = from->options;
  const place *at = batch->place;
  wf_random random = {options->seed};
  random.state =
      wf_random_next(&random) + (at->first << 8) + (uint64_t)batch->target;
  random.state = wf_random_next(&random);
  wf_swarm swarm = wf_pick_swarm_for(
      &random, &from->targets.items[batch->target], from->llvm_major);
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
            ? systematic_program(batch->arena, &from->frontiers[batch->target],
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

// Nothing but a wait for its mark is meant to complete one.
static bool has_async_copy(const wf_thread *thread) {
  for (int i = 0; i < thread->statements.count; i++)
    if (thread->statements.items[i].operation == WF_DMA_ASYNC)
      return true;
  return false;
}

static void check_promises(const wf_verify_stream *from,
                           const wf_lowered_item *seen) {
  for (int thread = 0; thread < seen->lowered->thread_count; thread++) {
    const wf_code *code = &seen->lowered->threads[thread];
    const wf_program *program = wf_case_program(seen->item->subject);
    if (from->promises & WF_PROMISE_PRECISE &&
        !has_async_copy(&program->threads.items[thread]))
      note_breach(seen, thread,
                  wf_check_precise(seen->scratch, seen->target, code));
    if (from->promises & WF_PROMISE_SOFT_WAIT_PURITY)
      note_breach(
          seen, thread,
          wf_check_purity(seen->scratch,
                          wf_backend_engine(seen->backend, seen->target),
                          program, thread, code));
  }
}

static void observe(void *context, const wf_lowered_item *seen) {
  const wf_verify_stream *from = context;
  for (added_rule *rule = from->added; rule < from->added + from->added_count;
       rule++)
    if (!rule->fired &&
        wf_engine_rule_uses(wf_backend_engine(seen->backend, seen->target),
                            rule->number))
      rule->fired = true;
  check_promises(from, seen);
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

static void watch_design(wf_arena *arena, wf_verify_stream *from,
                         const wf_design *design) {
  int count = wf_design_rule_count(design);
  from->promises = wf_design_promises(design);
  from->added = WF_NEW(arena, added_rule, count);
  for (int number = 0; number < count; number++) {
    wf_rule_label rule = wf_design_rule(design, number);
    if (rule.is_added)
      from->added[from->added_count++] =
          (added_rule){.name = rule.name, .number = number};
  }
}

static frontier start_proof(wf_arena *arena, const wf_design *design,
                            const wf_target *target) {
  wf_arena *scratch = wf_arena_new();
  wf_bare_statements all = wf_list_statements(scratch, target);
  wf_proof_class class = wf_make_proof_class(
      arena, wf_new_engine(scratch, design, target), target, &all);
  wf_arena_free(scratch);
  return (frontier){.class = class,
                    .progress = {.stages = class.stages,
                                 .statements = class.statements,
                                 .kinds = class.kinds}};
}

wf_verify_stream *wf_new_verify_stream(wf_arena *arena,
                                       const wf_verify_options *options,
                                       const wf_targets *targets,
                                       const wf_design *design) {
  assert(!design || !options->subject.llc);
  wf_verify_stream *from = WF_NEW(arena, wf_verify_stream, 1);
  from->options = options;
  from->targets = *targets;
  from->llvm_major = options->llvm_major;
  if (design)
    watch_design(arena, from, design);
  from->stage = "";
  for (int i = 0; i < wf_corpus_test_count; i++) {
    const wf_corpus_test *test = &wf_corpus_tests[i];
    wf_error error;
    const wf_program *program =
        wf_read_litmus(arena, test->path, test->text, &error);
    assert(program); // it is part of the build
                     // What probes designs may need a newer llc.
    if (!options->subject.llc || !wf_starts_with(test->path, "corpus/designs/"))
      *WF_PUSH(arena, &from->corpus) = program;
  }
  from->frontiers = WF_NEW(arena, frontier, targets->count);
  for (int i = 0; i < targets->count; i++) {
    if (options->prove) {
      from->frontiers[i] = start_proof(arena, design, &targets->items[i]);
      continue;
    }
    const wf_space *space = wf_new_space_for(arena, &targets->items[i],
                                             options->bound, from->llvm_major);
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
                     .observe = from->options->subject.llc ? NULL : observe,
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

wf_strings wf_added_rules(wf_arena *arena, const wf_verify_stream *from,
                          bool fired) {
  wf_strings names = {0};
  for (int i = 0; i < from->added_count; i++)
    if (from->added[i].fired == fired)
      *WF_PUSH(arena, &names) = from->added[i].name;
  return names;
}

// The targets take turns. A batch depends on the seed, on its number, and on
// the corpus as it was `window` batches earlier.
#include "campaign/stream.h"

#include "generate/generate.h"
#include "llc/mir_print.h"
#include "search/aim.h"
#include "search/litmus_case.h"
#include "search/routes.h"

#include <assert.h>
#include <xxhash.h>

enum { MUTATED_PERCENT = 20, CROSSED_PERCENT = 15, MUTATED_SIZE_LIMIT = 40 };
enum { FIRST_BATCH_SIZE = 6 }; // of each target, in a timed run

typedef struct source {
  const wf_campaign_options *options;
  wf_corpus *corpus;
  uint64_t first_batch, window;
  wf_routes *routes; // NULL if every program goes one way
  int *visible;      // for each batch in the window, how much corpus it may see
} source;

typedef struct place {
  bool replays;
  int first, count; // of the target's replays, or else of its programs
  int from_mir;     // how many programs it draws to go that way
} place;

// An item has one if it is a file's, or had features that were new.
typedef struct tag {
  wf_corpus_file *file;
  wf_steering_features features;
} tag;

// A short run must still come to every target.
static int within_share(const source *from, uint64_t size) {
  uint64_t runs = from->options->runs;
  uint64_t targets = (uint64_t)from->corpus->target_count;
  uint64_t share = runs < targets ? 1 : runs / targets;
  return (int)(runs && targets > 1 && share < size ? share : size);
}

// Enough that starting llc is a small part of a run, and no more, because each
// batch tries one swarm.
static int batch_size(const source *from, uint64_t batch) {
  const wf_campaign_options *options = from->options;
  uint64_t targets = (uint64_t)from->corpus->target_count;
  bool opens = targets > 1 && options->seconds > 0 &&
               batch - from->first_batch < targets;
  return within_share(from, opens                  ? FIRST_BATCH_SIZE
                            : options->backend.llc ? 40
                                                   : 64);
}

static int target_of(const source *from, uint64_t batch) {
  return (int)(batch % (uint64_t)from->corpus->target_count);
}

static void fix_visible_corpus(source *from, uint64_t batch) {
  from->visible[batch % from->window] =
      from->corpus->targets[target_of(from, batch)].count;
}

static int replays_left(const wf_target_corpus *target) {
  assert(target->replayed <= target->replays.count);
  return target->replays.count - target->replayed;
}

// Every other batch of a target replays files, while they last.
static bool plan(void *context, wf_batch *batch) {
  source *from = context;
  wf_corpus *corpus = from->corpus;
  bool only_replays = from->options->minimize_corpus, more = !only_replays;
  for (int i = 0; i < corpus->target_count; i++)
    more |= replays_left(&corpus->targets[i]) > 0;
  if (!more)
    return false;
  batch->target = target_of(from, batch->number);
  wf_target_corpus *target = &corpus->targets[batch->target];
  uint64_t round = batch->number / (uint64_t)corpus->target_count;
  int left = replays_left(target), size = batch_size(from, batch->number);
  place *at = batch->place = WF_NEW(batch->arena, place, 1);
  if (only_replays || (round % 2 == 0 && left)) {
    *at = (place){true, target->replayed, .count = left < size ? left : size};
    target->replayed += at->count;
  } else {
    at->count = from->visible[batch->number % from->window];
    assert(at->count <= target->count);
    if (from->routes)
      at->from_mir = within_share(
          from, (uint64_t)wf_choose_route(from->routes, batch, size));
  }
  return true;
}

static wf_program *make_program(wf_arena *arena, wf_random *random,
                                const wf_swarm *swarm,
                                const wf_program *const *corpus, int count) {
  if (!count || !wf_random_percent(random, MUTATED_PERCENT))
    return wf_generate(arena, random, swarm);
  const wf_program *first = corpus[wf_random_below(random, count)];
  const wf_program *second = corpus[wf_random_below(random, count)];
  if (wf_count_statements(first) > MUTATED_SIZE_LIMIT)
    return wf_generate(arena, random, swarm);
  return wf_random_percent(random, CROSSED_PERCENT)
             ? wf_cross(arena, random, swarm, first, second)
             : wf_mutate(arena, random, swarm, first);
}

// Shards draw different programs, and each keeps only those whose hash is its
// own, so that even the small ones are judged once.
static void draw_swarm(const source *from, wf_batch *batch, wf_random *random,
                       const wf_mir_printer *printer) {
  const wf_campaign_options *options = from->options;
  const place *at = batch->place;
  const wf_target_corpus *target = &from->corpus->targets[batch->target];
  wf_swarm swarm =
      wf_pick_swarm_for(random, &target->target, options->llvm_major);
  if (options->differential) // a design has one behaviour, that of -O2
    swarm.llc_args = NULL;
  else if (printer)
    wf_aim_at_mir(&swarm);
  else if (from->routes)
    wf_aim_at_ir(&swarm, random);
  bool sharded = options->shards > 1;
  wf_arena *scratch = wf_arena_new(), *arena = sharded ? scratch : batch->arena;
  int draws = batch_size(from, batch->number) * (sharded ? options->shards : 1);
  for (int i = 0; i < draws; i++) {
    wf_arena_reset(scratch);
    const wf_program *program =
        make_program(arena, random, &swarm, target->programs, at->count);
    if ((sharded && !wf_in_shard(wf_hash_program(program), options->shard,
                                 options->shards)) ||
        (printer && !wf_mir_expresses(printer, scratch, program)))
      continue;
    wf_add_item(batch,
                wf_litmus_case(sharded ? wf_copy_program(batch->arena, program)
                                       : program));
  }
  wf_arena_free(scratch);
}

// A batch from MIR is of several swarms, since each of its programs costs less.
static void generate(const source *from, wf_batch *batch) {
  const wf_campaign_options *options = from->options;
  const place *at = batch->place;
  uint64_t key[] = {options->seed, batch->number, (uint64_t)options->shard};
  wf_random random = {XXH3_64bits(key, sizeof key)};
  const wf_mir_printer *printer =
      at->from_mir
          ? wf_new_mir_printer(batch->arena,
                               &from->corpus->targets[batch->target].target,
                               options->llvm_major)
          : NULL;
  int drawn = 0;
  do {
    draw_swarm(from, batch, &random, printer);
    drawn += batch_size(from, batch->number);
  } while (drawn < at->from_mir);
}

static tag *tag_of(wf_batch *batch, wf_item *item) {
  if (!item->tag)
    item->tag = WF_NEW(batch->arena, tag, 1);
  return item->tag;
}

static void fill(void *context, wf_batch *batch) {
  const source *from = context;
  const place *at = batch->place;
  if (!at->replays) {
    generate(from, batch);
    return;
  }
  const wf_target_corpus *target = &from->corpus->targets[batch->target];
  for (int i = at->first; i < at->first + at->count; i++) {
    wf_corpus_file *file = target->replays.items[i];
    tag_of(batch, wf_add_item(batch, wf_litmus_case(file->program)))->file =
        file;
  }
}

static void observe(void *context, const wf_lowered_item *seen) {
  const source *from = context;
  wf_batch *batch = seen->batch;
  wf_steering_features all = {0};
  for (int i = 0; i < seen->lowered->thread_count; i++)
    wf_add_steering_features(seen->scratch, &seen->lowered->threads[i], &all);
  for (int i = 0; i < all.count; i++) {
    if (!wf_feature_is_new(&from->corpus->targets[batch->target], all.items[i]))
      continue;
    tag *own = tag_of(batch, seen->item);
    *WF_PUSH(batch->arena, &own->features) = all.items[i];
  }
}

static bool commit(void *context, const wf_batch *batch, wf_error *error) {
  source *from = context;
  bool saved = true;
  for (int i = 0; i < batch->items.count && saved; i++) {
    const wf_item *item = &batch->items.items[i];
    const tag *own = item->tag;
    if (!own)
      continue;
    if (own->file &&
        (item->repeated || item->outcome.programs > item->outcome.inconclusive))
      own->file->replays_left--;
    // The mutants of such a program would mostly be like it.
    wf_program program = *wf_case_program(item->subject);
    if (!own->file && wf_starts_from_mir(&program))
      program.llc_args = NULL;
    if (!item->outcome.vacuous && !item->outcome.inconclusive)
      saved = wf_offer_to_corpus(from->corpus, batch->target,
                                 own->file ? own->file->program : &program,
                                 own->file, &own->features, error);
  }
  if (from->routes)
    wf_credit_route(from->routes, batch);
  fix_visible_corpus(from, batch->number + from->window);
  return saved;
}

wf_stream wf_campaign_stream(wf_arena *arena,
                             const wf_campaign_options *options,
                             wf_corpus *corpus, uint64_t first_batch,
                             int window) {
  assert(!options->driver && corpus->target_count > 0 && window > 0);
  source *from = WF_NEW(arena, source, 1);
  *from = (source){options, corpus, first_batch, (uint64_t)window,
                   .visible = WF_NEW(arena, int, window)};
  // Flags are given for the passes that they change, most of which come early.
  if (options->backend.llc && !options->differential &&
      !options->backend.llc_args && !options->baseline.llc_args)
    from->routes = wf_new_routes(arena, corpus->target_count, window);
  for (uint64_t i = 0; i < from->window; i++)
    fix_visible_corpus(from, first_batch + i);
  return (wf_stream){.context = from,
                     .first_batch = first_batch,
                     .leading_batches = corpus->target_count,
                     .plan = plan,
                     .fill = fill,
                     .observe = observe,
                     .commit = commit};
}

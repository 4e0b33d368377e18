// A round is one batch for each target, and the two kinds of case take rounds
// in turn. A batch of kernels depends only on the seed and on its number.
#include "campaign/kernel_stream.h"

#include "kernels/mutate.h"

#include <assert.h>
#include <xxhash.h>

enum {
  MUTANTS_PERCENT = 35,
  MUTANT_LINES_A_BATCH = 3000,
  FIRST_BATCH_PART = 6
};

typedef struct mixer {
  wf_kernel_source source;
  wf_stream litmus;
} mixer;

wf_seed_kernels wf_load_seed_kernels(wf_arena *arena, const wf_store *store,
                                     const wf_kernel_judge *judge,
                                     wf_strings *warnings) {
  const char *folder = wf_store_path(store, arena, "corpus");
  wf_strings names = wf_list_folder(arena, folder);
  wf_seed_kernels seeds = {0};
  for (int i = 0; i < names.count; i++) {
    if (!wf_names_kernel(names.items[i]))
      continue;
    const char *path = wf_format(arena, "%s/%s", folder, names.items[i]);
    wf_kernel_text kernel;
    wf_error error, why;
    if (wf_read_kernel(arena, path, &kernel, NULL, &error) &&
        (wf_is_valid_kernel(judge, &kernel, &why) ||
         wf_fail_at(&error, path, 0, 0, "%s", why.message)))
      *WF_PUSH(arena, &seeds) = wf_untargeted_kernel(arena, kernel);
    else
      *WF_PUSH(arena, warnings) =
          wf_format(arena, "left out of the corpus: %s", error.message);
  }
  return seeds;
}

static uint64_t target_count(const mixer *mix) {
  return (uint64_t)mix->source.options->targets.count;
}

static bool has_kernels(const mixer *mix, const wf_batch *batch) {
  return mix->source.options->programs == WF_PROGRAMS_ISA ||
         batch->number / target_count(mix) % 2;
}

// How many rounds of kernels this run has had before the batch's.
static uint64_t round_of(const mixer *mix, const wf_batch *batch) {
  return (batch->number - mix->litmus.first_batch) / target_count(mix) /
         (mix->source.options->programs == WF_PROGRAMS_ISA ? 1 : 2);
}

static bool plan(void *context, wf_batch *batch) {
  const mixer *mix = context;
  if (!has_kernels(mix, batch))
    return mix->litmus.plan(mix->litmus.context, batch);
  batch->target = (int)(batch->number % target_count(mix));
  return true;
}

// A short run must still come to every target.
static int batch_size(const mixer *mix, const wf_batch *batch, int usual) {
  const wf_campaign_options *options = mix->source.options;
  uint64_t size = (uint64_t)usual, targets = target_count(mix);
  if (targets > 1 && options->seconds > 0 &&
      batch->number - mix->litmus.first_batch < targets)
    size = 1 + size / FIRST_BATCH_PART;
  uint64_t share = 1 + options->runs / targets / 4;
  return (int)(options->runs && share < size ? share : size);
}

static void add_kernel(const mixer *mix, wf_batch *batch,
                       wf_kernel_text kernel) {
  wf_add_item(batch, wf_kernel_case(batch->arena, kernel, mix->source.judge));
}

static void add_mutants(const mixer *mix, wf_batch *batch, wf_random *random) {
  const wf_seed_kernels *seeds = &mix->source.seeds;
  const wf_kernel_text *seed =
      &seeds->items[wf_random_below(random, seeds->count)];
  int usual = 1 + MUTANT_LINES_A_BATCH / (60 + wf_count_instructions(seed));
  for (int left = batch_size(mix, batch, usual); left--;)
    add_kernel(mix, batch,
               wf_mutate_kernel(mix->source.judge, batch->arena, random, seed));
}

// The files of one language, since a batch has cases of one kind.
static void add_seeds(const mixer *mix, wf_batch *batch, bool of_mir) {
  const wf_campaign_options *options = mix->source.options;
  const wf_seed_kernels *seeds = &mix->source.seeds;
  for (const wf_kernel_text *each = seeds->items;
       each < seeds->items + seeds->count; each++)
    if (each->is_mir == of_mir &&
        wf_in_shard(wf_hash_kernel(each), options->shard, options->shards))
      add_kernel(mix, batch, *each);
}

// Kernels seldom repeat, so shards need only draw differently.
static void fill(void *context, wf_batch *batch) {
  const mixer *mix = context;
  const wf_campaign_options *options = mix->source.options;
  if (!has_kernels(mix, batch)) {
    mix->litmus.fill(mix->litmus.context, batch);
    return;
  }
  if (round_of(mix, batch) < 2)
    add_seeds(mix, batch, round_of(mix, batch));
  if (batch->items.count)
    return;
  uint64_t key[] = {options->seed, batch->number, (uint64_t)options->shard, 0};
  wf_random random = {XXH3_64bits(key, sizeof key)};
  if (mix->source.seeds.count && wf_random_percent(&random, MUTANTS_PERCENT)) {
    add_mutants(mix, batch, &random);
    return;
  }
  wf_kernel_swarm swarm =
      wf_pick_kernel_swarm(mix->source.generator, batch->arena, &random,
                           &options->targets.items[batch->target]);
  for (int left = batch_size(mix, batch, swarm.batch_size); left--;)
    add_kernel(mix, batch, wf_generate_kernel(batch->arena, &random, &swarm));
}

static void observe(void *context, const wf_lowered_item *seen) {
  const mixer *mix = context;
  const wf_campaign_options *options = mix->source.options;
  if (!has_kernels(mix, seen->batch))
    mix->litmus.observe(mix->litmus.context, seen);
  else if (options->observe_kernel)
    options->observe_kernel(options->observer, seen);
}

// The other stream counts every batch, so it is shown this one as empty.
static bool commit(void *context, const wf_batch *batch, wf_error *error) {
  const mixer *mix = context;
  wf_batch empty = {.number = batch->number, .target = batch->target};
  return mix->litmus.commit(mix->litmus.context,
                            has_kernels(mix, batch) ? &empty : batch, error);
}

wf_stream wf_kernel_stream(wf_arena *arena, wf_kernel_source source,
                           wf_stream litmus) {
  assert(source.options->programs != WF_PROGRAMS_MEMORY && source.generator);
  mixer *mix = WF_NEW(arena, mixer, 1);
  *mix = (mixer){source, litmus};
  wf_stream stream = litmus;
  stream.context = mix;
  stream.plan = plan;
  stream.fill = fill;
  stream.observe = observe;
  stream.commit = commit;
  return stream;
}

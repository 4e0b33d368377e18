// One batch: making its programs, and judging them.
#include "campaign/state.h"

#include "base/clock.h"
#include "generate/generate.h"
#include "pipeline/compare.h"

#include <xxhash.h>

enum { MUTATED_PERCENT = 20, CROSSED_PERCENT = 15, MUTATED_SIZE_LIMIT = 40 };

wf_batch *wf_new_batch(int target) {
  wf_arena *arena = wf_arena_new();
  wf_batch *batch = WF_NEW(arena, wf_batch, 1);
  *batch = (wf_batch){.arena = arena, .target = target};
  return batch;
}

void wf_add_item(wf_batch *batch, const wf_program *program) {
  *WF_PUSH(batch->arena, &batch->items) =
      (wf_item){.program = program, .hash = wf_hash_program(program)};
}

// Enough that starting llc is a small part of a run, and no more, because each
// batch tries one swarm.
int wf_batch_size(const wf_campaign *campaign) {
  return campaign->options.backend.llc ? 40 : 64;
}

bool wf_in_shard(uint64_t hash, int shard, int shards) {
  return shards < 2 || (hash >> 16) % (uint64_t)shards == (uint64_t)shard;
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
void wf_generate_batch(const wf_campaign *campaign, wf_batch *batch,
                       int corpus_count) {
  const wf_campaign_options *options = &campaign->options;
  const wf_target_state *target = &campaign->targets[batch->target];
  uint64_t key[] = {options->seed, batch->number, (uint64_t)options->shard};
  wf_random random = {XXH3_64bits(key, sizeof key)};
  wf_swarm swarm =
      wf_pick_swarm(&random, &target->target, options->backend.llc != NULL);
  if (options->differential) // a design has one behaviour, that of -O2
    swarm.llc_args = NULL;
  bool sharded = options->shards > 1;
  wf_arena *arena = sharded ? wf_arena_new() : batch->arena;
  int draws = wf_batch_size(campaign) * (sharded ? options->shards : 1);
  for (int i = 0; i < draws; i++) {
    const wf_program *program =
        make_program(arena, &random, &swarm, target->corpus, corpus_count);
    if (!sharded) {
      wf_add_item(batch, program);
      continue;
    }
    if (wf_in_shard(wf_hash_program(program), options->shard, options->shards))
      wf_add_item(batch, wf_copy_program(batch->arena, program));
    wf_arena_reset(arena);
  }
  if (sharded)
    wf_arena_free(arena);
}

void wf_admit_batch(wf_campaign *campaign, wf_batch *batch) {
  int kept = 0;
  for (int i = 0; i < batch->items.count; i++) {
    wf_item *item = &batch->items.items[i];
    uint64_t key[] = {item->hash, (uint64_t)batch->target};
    if (wf_first_sight(&campaign->seen, XXH3_64bits(key, sizeof key))) {
      batch->items.items[kept++] = *item;
      campaign->admitted++;
    } else if (item->stored) {
      item->stored->replays_left--;
    }
  }
  batch->items.count = kept;
}

static void note_features(wf_worker *worker, wf_batch *batch, wf_item *item,
                          const wf_code *threads) {
  wf_steering_features all = {0};
  for (int i = 0; i < item->program->threads.count; i++)
    wf_add_steering_features(worker->scratch, &threads[i], &all);
  const wf_steering_map *map = worker->campaign->targets[batch->target].map;
  for (int i = 0; i < all.count; i++)
    if (wf_feature_is_new(map, all.items[i]))
      *WF_PUSH(batch->arena, &item->features) = all.items[i];
}

static void note_leads(wf_batch *batch, const wf_item *item,
                       const wf_verdict *verdict) {
  for (int i = 0; i < verdict->faults.count; i++) {
    const wf_fault *fault = &verdict->faults.items[i];
    if (wf_find_fault(verdict, fault->signature, fault->place.thread) != fault)
      continue;
    wf_lead lead = wf_lead_of(item->program, fault);
    lead.signature = wf_format(batch->arena, "%s", lead.signature);
    *WF_PUSH(batch->arena, &batch->leads) = lead;
  }
}

static void judge_item(wf_worker *worker, wf_arena *arena, wf_batch *batch,
                       wf_item *item, const wf_code *threads) {
  wf_campaign *campaign = worker->campaign;
  const wf_target *target = &campaign->targets[batch->target].target;
  wf_verdict verdict = wf_judge_program(worker->judge, arena, item->program,
                                        target, threads, WF_DEPTH_CAUSE);
  item->outcome = (wf_tally){
      .programs = 1,
      .vacuous = verdict.soundness == WF_SOUND && verdict.vacuous,
      .inconclusive = verdict.soundness == WF_INCONCLUSIVE,
      .unsound = verdict.soundness == WF_UNSOUND,
  };
  if (item->outcome.inconclusive)
    item->reason = wf_format(batch->arena, "%s", verdict.reason);
  if (verdict.own_bug)
    wf_stop_for_own_bug(campaign, target, item->program, verdict.reason);
  note_leads(batch, item, &verdict);
  if (!campaign->options.driver)
    note_features(worker, batch, item, threads);
}

static void note_differences(wf_worker *worker, wf_batch *batch,
                             const wf_program *const *programs) {
  wf_comparison *results =
      WF_NEW(worker->scratch, wf_comparison, batch->items.count);
  wf_compare_batch(worker->backend, worker->engine, worker->scratch,
                   &worker->campaign->targets[batch->target].target, programs,
                   batch->items.count, results);
  for (int i = 0; i < batch->items.count; i++) {
    const wf_difference *difference = &results[i].difference;
    if (results[i].lowered.status == WF_LOWERED && difference->strength &&
        !programs[i]->llc_args)
      batch->items.items[i].difference =
          wf_format(batch->arena, "%s: %s\n\nIn P%d:\n%s",
                    wf_strength_name(difference->strength), difference->key,
                    results[i].thread, difference->listing);
  }
}

static wf_lowered *lower_items(wf_worker *worker, wf_batch *batch) {
  wf_campaign *campaign = worker->campaign;
  int count = batch->items.count;
  const wf_program **programs =
      WF_NEW(worker->scratch, const wf_program *, count);
  wf_lowered *results = WF_NEW(worker->scratch, wf_lowered, count);
  for (int i = 0; i < count; i++)
    programs[i] = batch->items.items[i].program;
  while (sem_wait(&campaign->llc_turns) != 0)
    ;
  wf_set_backend_deadline(worker->backend, campaign->aborted
                                               ? wf_wall_seconds()
                                               : campaign->deadline);
  wf_lower_batch(worker->backend, worker->scratch,
                 &campaign->targets[batch->target].target, programs, count,
                 results);
  if (worker->engine)
    note_differences(worker, batch, programs);
  sem_post(&campaign->llc_turns);
  return results;
}

static bool has_time(const wf_campaign *campaign) {
  return !campaign->aborted &&
         (campaign->deadline <= 0 || wf_wall_seconds() < campaign->deadline);
}

void wf_judge_batch(wf_worker *worker, wf_batch *batch) {
  if (!batch->items.count)
    return;
  const wf_lowered *results = lower_items(worker, batch);
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < batch->items.count; i++) {
    wf_item *item = &batch->items.items[i];
    item->first_lead = batch->leads.count;
    if (results[i].status == WF_LOWERED) {
      if (has_time(worker->campaign))
        judge_item(worker, arena, batch, item, results[i].threads);
      wf_arena_reset(arena);
    } else if (results[i].status == WF_LOWER_UNSUPPORTED) {
      item->outcome.unsupported = 1;
    } else if (results[i].status != WF_LOWER_OUT_OF_TIME) {
      item->outcome =
          (wf_tally){.programs = 1, .inconclusive = 1, .crashes = 1};
      item->reason = wf_format(batch->arena, "%s", results[i].reason);
    }
  }
  wf_arena_free(arena);
}

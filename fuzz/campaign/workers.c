// Which work comes next: the known tests, then leads, then another batch. Each
// task starts and ends with the lock held, and lets go of it for its work.
#include "campaign/state.h"

#include "base/clock.h"

enum {
  PARCEL_LIMIT = 64,  // the search waits while so many wait to be reduced
  INBOX_LIMIT = 1024, // a driver's further alarms are passed over
  BARREN_LIMIT = 1000,
};

static bool has_replays(const wf_target_state *target) {
  return target->replayed < target->replays.count;
}

static bool is_searching(const wf_campaign *campaign) {
  const wf_campaign_options *options = &campaign->options;
  bool work_left = !options->minimize_corpus;
  for (int i = 0; i < options->targets.count; i++)
    work_left |= has_replays(&campaign->targets[i]);
  return work_left && !campaign->search_stopped &&
         campaign->barren < BARREN_LIMIT &&
         (!options->runs || campaign->admitted < options->runs) &&
         (campaign->search_deadline <= 0 ||
          wf_wall_seconds() < campaign->search_deadline);
}

bool wf_search_is_over(wf_campaign *campaign) {
  pthread_mutex_lock(&campaign->lock);
  bool over = !is_searching(campaign);
  pthread_mutex_unlock(&campaign->lock);
  return over;
}

static void leave_lock(wf_campaign *campaign) {
  campaign->working++;
  pthread_mutex_unlock(&campaign->lock);
}

static void retake_lock(wf_campaign *campaign) {
  pthread_mutex_lock(&campaign->lock);
  campaign->working--;
  pthread_cond_broadcast(&campaign->changed);
}

static bool work_on_known(wf_worker *worker) {
  wf_campaign *campaign = worker->campaign;
  if (campaign->known_replayed == campaign->options.targets.count)
    return false;
  int target = campaign->known_replayed++;
  leave_lock(campaign);
  wf_replay_known(worker, target);
  retake_lock(campaign);
  return true;
}

static bool work_on_leads(wf_worker *worker) {
  wf_campaign *campaign = worker->campaign;
  wf_lane *oldest = NULL;
  for (int i = 0; i < campaign->lanes.count; i++) {
    wf_lane *lane = campaign->lanes.items[i];
    if (lane->first && !lane->busy &&
        (!oldest || lane->first->batch < oldest->first->batch))
      oldest = lane;
  }
  if (!oldest)
    return false;
  wf_parcel *parcel = oldest->first;
  oldest->first = parcel->next;
  oldest->busy = true;
  leave_lock(campaign);
  wf_triage(worker, oldest, parcel);
  wf_arena_free(parcel->arena);
  retake_lock(campaign);
  oldest->busy = false;
  campaign->parcels--;
  return true;
}

static wf_slot_state *slot_of(const wf_campaign *campaign, uint64_t batch) {
  return &campaign->slots[batch % (uint64_t)campaign->window];
}

static int target_of(const wf_campaign *campaign, uint64_t batch) {
  return (int)(batch % (uint64_t)campaign->options.targets.count);
}

static void commit_in_order(wf_campaign *campaign, wf_batch *batch) {
  slot_of(campaign, batch->number)->done = batch;
  for (wf_slot_state *slot;
       (slot = slot_of(campaign, campaign->next_committed))->done;) {
    wf_commit_batch(campaign, slot->done);
    wf_arena_free(slot->done->arena);
    uint64_t heir = campaign->next_committed++ + (uint64_t)campaign->window;
    *slot = (wf_slot_state){
        .corpus_count =
            campaign->targets[target_of(campaign, heir)].corpus_count};
  }
}

// Every other batch of a target replays the stored corpus, while that lasts.
static bool fill_from_corpus(wf_campaign *campaign, wf_batch *batch) {
  wf_target_state *target = &campaign->targets[batch->target];
  uint64_t round = batch->number / (uint64_t)campaign->options.targets.count;
  if (!campaign->options.minimize_corpus && (round % 2 || !has_replays(target)))
    return false;
  while (has_replays(target) && batch->items.count < wf_batch_size(campaign)) {
    wf_stored *stored = target->replays.items[target->replayed++];
    wf_add_item(batch, stored->program);
    batch->items.items[batch->items.count - 1].stored = stored;
  }
  return true;
}

static wf_batch *take_inbox(wf_campaign *campaign) {
  for (int i = 0; i < campaign->options.targets.count; i++) {
    int target = target_of(campaign, campaign->next_batch + (uint64_t)i);
    wf_batch *batch = campaign->targets[target].inbox;
    campaign->targets[target].inbox = NULL;
    if (batch)
      return batch;
  }
  return NULL;
}

static void fill_and_admit(wf_campaign *campaign, wf_batch *batch) {
  if (!fill_from_corpus(campaign, batch)) {
    int corpus_count = slot_of(campaign, batch->number)->corpus_count;
    leave_lock(campaign);
    wf_generate_batch(campaign, batch, corpus_count);
    retake_lock(campaign);
  }
  campaign->working++;
  while (campaign->next_admitted != batch->number)
    pthread_cond_wait(&campaign->changed, &campaign->lock);
  campaign->working--;
  wf_admit_batch(campaign, batch);
  campaign->next_admitted++;
  pthread_cond_broadcast(&campaign->changed);
}

static bool work_on_batch(wf_worker *worker) {
  wf_campaign *campaign = worker->campaign;
  if (campaign->parcels >= PARCEL_LIMIT ||
      campaign->next_batch >=
          campaign->next_committed + (uint64_t)campaign->window)
    return false;
  wf_batch *batch = NULL;
  if (campaign->options.driver)
    batch = take_inbox(campaign);
  else if (is_searching(campaign))
    batch = wf_new_batch(target_of(campaign, campaign->next_batch));
  if (!batch)
    return false;
  batch->number = campaign->next_batch++;
  if (!campaign->options.driver)
    fill_and_admit(campaign, batch);
  leave_lock(campaign);
  wf_judge_batch(worker, batch);
  retake_lock(campaign);
  commit_in_order(campaign, batch);
  return true;
}

// A driver may have more to submit until it has said that it is done.
static bool more_may_come(const wf_campaign *campaign) {
  return campaign->working ||
         (campaign->options.driver ? !campaign->search_stopped
                                   : is_searching(campaign));
}

void *wf_work(void *argument) {
  wf_worker *worker = argument;
  wf_campaign *campaign = worker->campaign;
  pthread_mutex_lock(&campaign->lock);
  for (;;) {
    wf_arena_reset(worker->scratch);
    if (work_on_known(worker) || work_on_leads(worker) || work_on_batch(worker))
      continue;
    if (!more_may_come(campaign))
      break;
    pthread_cond_wait(&campaign->changed, &campaign->lock);
  }
  campaign->running--;
  pthread_cond_broadcast(&campaign->changed);
  pthread_mutex_unlock(&campaign->lock);
  return NULL;
}

static bool admit_one(wf_campaign *campaign, int target, uint64_t hash) {
  uint64_t runs = campaign->options.runs;
  wf_item item = {.hash = hash};
  wf_batch batch = {.target = target,
                    .items = {&item, !runs || campaign->admitted < runs, 1}};
  wf_admit_batch(campaign, &batch);
  return batch.items.count;
}

void wf_count_program(wf_campaign *campaign, int target, uint64_t hash,
                      uint64_t features, const wf_tally *outcome) {
  pthread_mutex_lock(&campaign->lock);
  if (admit_one(campaign, target, hash)) {
    wf_add_outcome(&campaign->targets[target].tally, outcome, features);
    campaign->admitted -= outcome->unsupported;
  }
  pthread_mutex_unlock(&campaign->lock);
}

void wf_submit_program(wf_campaign *campaign, int target,
                       const wf_program *program) {
  pthread_mutex_lock(&campaign->lock);
  wf_batch **inbox = &campaign->targets[target].inbox;
  if (*inbox && (*inbox)->items.count >= INBOX_LIMIT) {
    campaign->unreduced++;
  } else if (admit_one(campaign, target, wf_hash_program(program))) {
    if (!*inbox)
      *inbox = wf_new_batch(target);
    wf_add_item(*inbox, wf_copy_program((*inbox)->arena, program));
  }
  pthread_mutex_unlock(&campaign->lock);
}

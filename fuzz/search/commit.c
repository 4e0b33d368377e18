// Adding a batch to the tallies, the lists' totals and the groups.
#include "search/commit.h"

#include <assert.h>

bool wf_is_opening_batch(const wf_shared *shared, uint64_t number) {
  const wf_stream *stream = &shared->stream;
  assert(number >= stream->first_batch);
  return number - stream->first_batch < (uint64_t)stream->opening_batches;
}

void wf_count_outcome(wf_shared *shared, int target, const wf_tally *outcome,
                      uint64_t features) {
  wf_results *results = &shared->results;
  assert(0 <= target && target < results->targets.count);
  assert(outcome->programs + outcome->unsupported <= 1);
  assert(outcome->vacuous + outcome->inconclusive <= outcome->programs);
  wf_target_results *own = &results->targets.items[target];
  wf_add_tally(&results->tally, outcome);
  wf_add_tally(&own->tally, outcome);
  if (outcome->programs > outcome->vacuous + outcome->inconclusive)
    for (int feature = 0; feature < WF_FEATURE_COUNT; feature++)
      own->coverage[feature] += features >> feature & 1;
}

static void count_cost(wf_cost_total *total, const wf_item *item) {
  total->cases += item->compared;
  for (wf_side side = WF_SUBJECT; side <= WF_BASELINE; side++) {
    total->waits[side] += (uint64_t)item->costs[side].waits;
    total->cache_actions[side] += (uint64_t)item->costs[side].cache_actions;
  }
}

static void count_lists(wf_shared *shared, const wf_item *item, bool named) {
  for (wf_list list = 0; item->lists >> list; list++) {
    if (!(item->lists & WF_LIST_BIT(list)))
      continue;
    wf_list_total *total = &shared->results.lists[list];
    total->cases++;
    const char *name =
        named ? item->subject.kind->name(item->subject.body) : NULL;
    if (name && !wf_has_word(&total->names, name))
      *WF_PUSH(shared->arena, &total->names) =
          wf_format(shared->arena, "%s", name);
  }
}

static void enter_note(wf_shared *shared, const wf_note *note) {
  wf_results *results = &shared->results;
  wf_add_to_group(shared->arena, &results->groups, note->group, &note->example);
  if (note->group.list == WF_LIST_INCONCLUSIVE && !results->inconclusive_reason)
    results->inconclusive_reason =
        wf_format(shared->arena, "%s", note->example.key);
  wf_heed_fail_fast(shared, note->group.list);
}

void wf_commit_batch(wf_shared *shared, const wf_batch *batch) {
  wf_results *results = &shared->results;
  assert(batch->number == results->next_batch);
  for (int i = 0; i < batch->items.count; i++) {
    const wf_item *item = &batch->items.items[i];
    assert(item->outcome.programs || (!item->lists && !item->compared));
    wf_count_outcome(shared, batch->target, &item->outcome, item->features);
    count_cost(&results->cost, item);
    results->from_mir +=
        item->outcome.programs && wf_is_from_mir(item->subject);
    count_lists(shared, item, wf_is_opening_batch(shared, batch->number));
  }
  for (int i = 0; i < batch->notes.count; i++) {
    assert(batch->notes.items[i].item < batch->items.count);
    enter_note(shared, &batch->notes.items[i]);
  }
  results->hang_pending |= batch->hang_pending;
  results->next_batch++;
  wf_error error;
  if (shared->stream.commit &&
      !shared->stream.commit(shared->stream.context, batch, &error))
    wf_abort_search(shared, error.message, false);
}

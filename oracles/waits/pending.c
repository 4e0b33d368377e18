// The state of the wait checker's dataflow: adding, ageing, ending and merging
// claims. Merging takes the union and the smaller count of younger accesses, so
// the state only grows worse and a fixed point is reached.
#include "waits/pending.h"

#include <assert.h>
#include <string.h>

// No wait can tell more younger accesses than this from this many.
enum { OLDEST = 63 };

static_assert(sizeof(wf_claim_key) == sizeof(wf_halves) + 4 + sizeof(int32_t),
              "keys are compared as bytes, so they have no padding");
static_assert(2 * WF_FILE_END <= UINT16_MAX, "a half's number fits");

static int index_of(const wf_pending *pending, const wf_claim_key *key,
                    int guess) {
  if (guess < pending->count &&
      memcmp(&pending->items[guess].key, key, sizeof *key) == 0)
    return guess;
  for (int i = 0; i < pending->count; i++)
    if (memcmp(&pending->items[i].key, key, sizeof *key) == 0)
      return i;
  return -1;
}

const wf_wait_claim *wf_find_claim(const wf_pending *pending,
                                   const wf_claim_key *key) {
  int index = index_of(pending, key, 0);
  return index < 0 ? NULL : &pending->items[index];
}

void wf_add_claim(wf_arena *arena, wf_pending *pending, wf_wait_claim claim) {
  assert(claim.key.halves.first <= claim.key.halves.end);
  assert((claim.key.queue == WF_NO_QUEUE) ==
         (claim.key.kind == WF_CLAIM_FREED ||
          claim.key.kind == WF_CLAIM_SIGNALLED ||
          claim.key.kind == WF_CLAIM_UNSIGNALLED));
  assert(!claim.younger && !claim.younger_complete);
  int index = index_of(pending, &claim.key, 0);
  claim.from = -1;
  if (index < 0)
    *WF_PUSH(arena, pending) = claim;
  else
    pending->items[index] = claim;
}

void wf_merge_claim(wf_arena *arena, wf_pending *pending, wf_wait_claim claim) {
  int index = index_of(pending, &claim.key, 0);
  if (index < 0)
    *WF_PUSH(arena, pending) = claim;
  else if (claim.younger < pending->items[index].younger)
    pending->items[index] = claim;
}

bool wf_wait_ends_claim(const wf_device *device, wf_wait wait,
                        const wf_wait_claim *claim) {
  return claim->key.queue != WF_NO_QUEUE &&
         wf_has_left(device, claim->key.queue, claim->younger, wait);
}

void wf_apply_wait(wf_pending *pending, const wf_device *device, wf_wait wait) {
  int kept = 0;
  for (int i = 0; i < pending->count; i++) {
    const wf_wait_claim *claim = &pending->items[i];
    if (!wf_wait_ends_claim(device, wait, claim) &&
        (claim->key.completion == claim->key.queue ||
         !wf_has_left(device, claim->key.completion, claim->younger_complete,
                      wait)))
      pending->items[kept++] = *claim;
  }
  pending->count = kept;
}

void wf_age_claims(wf_pending *pending, const wf_device *device,
                   wf_counting counting) {
  enum { SMALLEST_CAPACITY = 7, ALU_CAPACITY = 15 };
  int kept = 0;
  for (int i = 0; i < pending->count; i++) {
    wf_wait_claim claim = pending->items[i];
    if (claim.younger + 1 >= (WF_ALU_QUEUES >> claim.key.queue & 1
                                  ? ALU_CAPACITY
                                  : SMALLEST_CAPACITY) &&
        (counting.joins | counting.ages) >> claim.key.queue & 1 &&
        wf_makes_room(device, claim.key.queue, claim.younger))
      continue;
    if (counting.ages >> claim.key.completion & 1 &&
        claim.younger_complete < OLDEST)
      claim.younger_complete++;
    if (counting.ages >> claim.key.queue & 1 && claim.younger < OLDEST)
      claim.younger++;
    pending->items[kept++] = claim;
  }
  pending->count = kept;
}

void wf_drop_queues(wf_pending *pending, wf_queues queues) {
  int kept = 0;
  for (int i = 0; i < pending->count; i++)
    if (!(queues >> pending->items[i].key.queue & 1))
      pending->items[kept++] = pending->items[i];
  pending->count = kept;
}

bool wf_merge_pending(wf_arena *arena, wf_pending *into, const wf_pending *from,
                      int block) {
  assert(into != from && block >= 0);
  bool changed = false;
  bool was_empty = into->count == 0;
  for (int i = 0, guess = 0; i < from->count; i++) {
    wf_wait_claim claim = from->items[i];
    claim.born_there = claim.from < 0;
    claim.from = block;
    int index = was_empty ? -1 : index_of(into, &claim.key, guess);
    if (index < 0) {
      *WF_PUSH(arena, into) = claim;
      changed = true;
      continue;
    }
    guess = index + 1;
    wf_wait_claim *known = &into->items[index];
    if (claim.younger_complete < known->younger_complete) {
      known->younger_complete = claim.younger_complete;
      changed = true;
    }
    if (claim.younger < known->younger) {
      claim.younger_complete = known->younger_complete;
      *known = claim;
      changed = true;
    }
  }
  return changed;
}

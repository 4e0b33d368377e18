// What may be in flight at one point of a function, on any path to it. Private
// to the wait checker.
#ifndef WF_WAITS_PENDING_H
#define WF_WAITS_PENDING_H

#include "opcodes/registers.h"
#include "waits/counters.h"

typedef enum wf_claim_kind {
  WF_CLAIM_RESULT,      // it will write these registers
  WF_CLAIM_SOURCE,      // it has yet to read them
  WF_CLAIM_ACCESS,      // it holds no register, but a return must wait for it
  WF_CLAIM_LDS_MAYBE,   // it holds the reach `owner` of LDS
  WF_CLAIM_LDS,         // the same, once a possible overlap has been reported
  WF_CLAIM_UNDRAINED,   // a barrier that cannot be backed off must wait for it
  WF_CLAIM_WRITE_BACK,  // a store that publishes must
  WF_CLAIM_SIGNALLED,   // the barrier `owner` is to be awaited next
  WF_CLAIM_UNSIGNALLED, // it is to be signalled next
  // The rest are made only in a function that frees its VGPRs.
  WF_CLAIM_SCRATCH,       // it will write scratch
  WF_CLAIM_SCRATCH_MAYBE, // it may
  WF_CLAIM_FREED,         // it has freed these registers
} wf_claim_kind;

// The queue of a claim that no wait ends.
enum { WF_NO_QUEUE = WF_QUEUE_COUNT };

// Results of one class are written in order.
typedef enum wf_write_order {
  WF_WRITES_UNORDERED,
  WF_WRITES_PLAIN,
  WF_WRITES_FLAT, // in order with plain ones
  WF_WRITES_SAMPLER,
  WF_WRITES_BVH,
  WF_WRITES_LDS,
  WF_WRITES_PARAMETER,
} wf_write_order;

// What tells one claim from another. Of two with the same key only the younger
// matters, which bounds the state by the registers and not by the code.
typedef struct wf_claim_key {
  wf_halves halves;
  uint8_t kind;  // wf_claim_kind
  uint8_t queue; // wf_queue
  // A source is free too once its instruction is complete: the queue that says
  // so, or `queue` again.
  uint8_t completion;
  // A result's wf_write_order, the wf_lds_use_of of a claim on LDS, or whether
  // a
  // source is a read-modify-write's.
  uint8_t order;
  // The producer, where claims of different producers must stay apart; else 0.
  int32_t owner;
} wf_claim_key;

// One instruction's hold on registers or LDS, until it leaves a queue.
typedef struct wf_wait_claim {
  wf_claim_key key;
  // The fewest younger accesses on any path, in `queue` and in `completion`.
  uint8_t younger, younger_complete;
  bool born_there; // the producer is in the block `from`
  int32_t from;    // the block that it came from, or -1 within its own
  int32_t producer;
} wf_wait_claim;

typedef WF_LIST(wf_wait_claim) wf_pending;

const wf_wait_claim *wf_find_claim(const wf_pending *pending,
                                   const wf_claim_key *key);
void wf_add_claim(wf_arena *arena, wf_pending *pending, wf_wait_claim claim);
// Adds one that need not be the youngest of its key.
void wf_merge_claim(wf_arena *arena, wf_pending *pending, wf_wait_claim claim);
// Whether `wait` takes the claim's instruction out of the claim's queue.
bool wf_wait_ends_claim(const wf_device *device, wf_wait wait,
                        const wf_wait_claim *claim);
// Drops the claims that `wait` ends.
void wf_apply_wait(wf_pending *pending, const wf_device *device, wf_wait wait);
// One more access has been issued.
void wf_age_claims(wf_pending *pending, const wf_device *device,
                   wf_counting counting);
void wf_drop_queues(wf_pending *pending, wf_queues queues);
// Merges what leaves `block` into a successor's state. True if that changed.
bool wf_merge_pending(wf_arena *arena, wf_pending *into, const wf_pending *from,
                      int block);

#endif

// The hashes of the programs that a campaign has had, in fixed memory. When it
// is full, new hashes push out old ones.
#ifndef WF_CAMPAIGN_SEEN_H
#define WF_CAMPAIGN_SEEN_H

#include "base/arena.h"

typedef struct wf_seen {
  uint32_t *prints;
  size_t buckets;
} wf_seen;

// With room for about `capacity` hashes, at four bytes each.
wf_seen wf_new_seen(wf_arena *arena, size_t capacity);
// Adds the hash. False if it was there.
bool wf_first_sight(wf_seen *seen, uint64_t hash);

#endif

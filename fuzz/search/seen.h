// The hashes of the cases that a search has had, in fixed memory. When it is
// full, new hashes push out old ones. So a case may be judged twice, but none
// is taken for another.
#ifndef WF_SEARCH_SEEN_H
#define WF_SEARCH_SEEN_H

#include "base/arena.h"

typedef struct wf_seen {
  uint64_t *hashes;
  size_t buckets;
} wf_seen;

// With room for about `capacity` hashes.
wf_seen wf_new_seen(wf_arena *arena, size_t capacity);
// Adds the hash. False if it was there.
bool wf_first_sight(wf_seen *seen, uint64_t hash);

#endif

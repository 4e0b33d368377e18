// A set of hashes in small buckets, each in the order of last use.
#include "search/seen.h"

#include <assert.h>
#include <string.h>

enum { WAYS = 16 };

wf_seen wf_new_seen(wf_arena *arena, size_t capacity) {
  size_t buckets = capacity / WAYS + 1;
  return (wf_seen){WF_NEW(arena, uint64_t, buckets *WAYS), buckets};
}

bool wf_first_sight(wf_seen *seen, uint64_t hash) {
  assert(seen->buckets);
  hash += !hash; // 0 is an empty way
  uint64_t *bucket = &seen->hashes[hash % seen->buckets * WAYS];
  int way = 0;
  while (way < WAYS - 1 && bucket[way] != hash)
    way++;
  bool first = bucket[way] != hash;
  memmove(bucket + 1, bucket, (size_t)way * sizeof *bucket);
  bucket[0] = hash;
  return first;
}

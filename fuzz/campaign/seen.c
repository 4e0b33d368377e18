// A set of 32-bit fingerprints, in buckets of one cache line.
#include "campaign/seen.h"

#include <string.h>

enum { WAYS = 16 };

wf_seen wf_new_seen(wf_arena *arena, size_t capacity) {
  size_t buckets = capacity / WAYS + 1;
  return (wf_seen){WF_NEW(arena, uint32_t, buckets *WAYS), buckets};
}

bool wf_first_sight(wf_seen *seen, uint64_t hash) {
  uint32_t print = (uint32_t)(hash >> 32) | 1;
  uint32_t *bucket = &seen->prints[(uint32_t)hash % seen->buckets * WAYS];
  int way = 0;
  while (way < WAYS - 1 && bucket[way] != print)
    way++;
  bool first = bucket[way] != print;
  memmove(bucket + 1, bucket, (size_t)way * sizeof *bucket);
  bucket[0] = print;
  return first;
}

#include "pipeline/kernel_cache.h"

enum { BUCKET_COUNT = 1 << 12 };

typedef struct entry {
  uint64_t key;
  struct entry *next;
  wf_llc_kernel kernel;
} entry;

typedef struct generation {
  wf_arena *arena;
  entry **buckets;
} generation;

struct wf_kernel_cache {
  wf_arena *arena;
  generation young, old;
  size_t bytes;
};

static generation new_generation(void) {
  wf_arena *arena = wf_arena_new();
  return (generation){arena, WF_NEW(arena, entry *, BUCKET_COUNT)};
}

wf_kernel_cache *wf_new_kernel_cache(size_t bytes) {
  wf_arena *arena = wf_arena_new();
  wf_kernel_cache *cache = WF_NEW(arena, wf_kernel_cache, 1);
  *cache = (wf_kernel_cache){arena, new_generation(), new_generation(), bytes};
  return cache;
}

void wf_free_kernel_cache(wf_kernel_cache *cache) {
  wf_arena_free(cache->young.arena);
  wf_arena_free(cache->old.arena);
  wf_arena_free(cache->arena);
}

static const wf_llc_kernel *find(const generation *half, uint64_t key) {
  for (const entry *at = half->buckets[key % BUCKET_COUNT]; at; at = at->next)
    if (at->key == key)
      return &at->kernel;
  return NULL;
}

void wf_keep_kernel(wf_kernel_cache *cache, uint64_t key,
                    const wf_llc_kernel *kernel) {
  wf_arena *arena = cache->young.arena;
  entry **bucket = &cache->young.buckets[key % BUCKET_COUNT];
  entry *added = WF_NEW(arena, entry, 1);
  *added = (entry){key, *bucket, {.status = kernel->status}};
  *bucket = added;
  if (kernel->status == WF_LLC_DONE)
    added->kernel.code = wf_copy_code(arena, &kernel->code);
  else
    added->kernel.reason = wf_format(arena, "%s", kernel->reason);
  if (wf_arena_size(arena) > cache->bytes / 2) {
    wf_arena_free(cache->old.arena);
    cache->old = cache->young;
    cache->young = new_generation();
  }
}

const wf_llc_kernel *wf_find_kernel(wf_kernel_cache *cache, uint64_t key) {
  const wf_llc_kernel *kernel = find(&cache->young, key);
  if (kernel)
    return kernel;
  kernel = find(&cache->old, key);
  if (!kernel)
    return NULL;
  wf_keep_kernel(cache, key, kernel);
  kernel = find(&cache->young, key);
  return kernel ? kernel : find(&cache->old, key);
}

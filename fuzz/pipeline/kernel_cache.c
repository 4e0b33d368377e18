// Two generations of kernels, each a map on an arena of its own.
#include "pipeline/kernel_cache.h"

#include "base/map.h"

typedef struct generation {
  wf_arena *arena;
  wf_map kernels;
} generation;

struct wf_kernel_cache {
  wf_arena *arena;
  generation young, old;
  size_t bytes;
};

static generation new_generation(void) {
  return (generation){.arena = wf_arena_new()};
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
  return wf_map_find(&half->kernels, &key, sizeof key);
}

void wf_keep_kernel(wf_kernel_cache *cache, uint64_t key,
                    const wf_llc_kernel *kernel) {
  wf_arena *arena = cache->young.arena;
  wf_llc_kernel *kept =
      WF_MAP_GET(arena, &cache->young.kernels, &key, sizeof key, wf_llc_kernel);
  *kept = (wf_llc_kernel){.status = kernel->status};
  if (kernel->status == WF_LLC_DONE)
    kept->code = wf_copy_code(arena, &kernel->code);
  else
    kept->reason = wf_format(arena, "%s", kernel->reason);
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

// uthash, with XXH3 for its hash and an arena for its memory.
#include "base/map.h"

#include <assert.h>
#include <limits.h>
#include <stdalign.h>
#include <xxhash.h>

#define HASH_FUNCTION(key, length, hash)                                       \
  ((hash) = (unsigned)XXH3_64bits(key, length))
#define uthash_malloc(size) wf_allocate(arena, 1, size)
#define uthash_free(pointer, size) ((void)0)
#include <uthash.h>

typedef struct wf_map_entry {
  UT_hash_handle hh;
  alignas(max_align_t) char value[]; // and after it the key
} entry;

void *wf_map_find(const wf_map *map, const void *key, size_t length) {
  assert(key && length <= UINT_MAX);
  entry *found;
  HASH_FIND(hh, map->entries, key, (unsigned)length, found);
  return found ? found->value : NULL;
}

void *wf_map_add(wf_arena *arena, wf_map *map, const void *key, size_t length,
                 size_t size) {
  assert(!wf_map_find(map, key, length));
  entry *added = wf_allocate(arena, 1, sizeof *added + size + length);
  const char *copy = memcpy(added->value + size, key, length);
  HASH_ADD_KEYPTR(hh, map->entries, copy, (unsigned)length, added);
  return added->value;
}

void *wf_map_get(wf_arena *arena, wf_map *map, const void *key, size_t length,
                 size_t size) {
  void *value = wf_map_find(map, key, length);
  return value ? value : wf_map_add(arena, map, key, length, size);
}

int wf_map_count(const wf_map *map) {
  return (int)HASH_COUNT(map->entries);
}

void *wf_map_next(const wf_map *map, const void *value) {
  entry *next = map->entries;
  if (value) {
    const char *start = (const char *)value - offsetof(entry, value);
    next = ((const entry *)start)->hh.next;
  }
  return next ? next->value : NULL;
}

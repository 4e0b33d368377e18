// Hash tables in an arena, from keys of any bytes to values of one type. A key
// that is a struct must have its padding zeroed.
#ifndef WF_BASE_MAP_H
#define WF_BASE_MAP_H

#include "base/arena.h"

// All zeros is empty. Keys are copied, and values never move.
typedef struct wf_map {
  struct wf_map_entry *entries;
} wf_map;

// The key's value, or NULL.
void *wf_map_find(const wf_map *map, const void *key, size_t length);
// Adds a key that the map lacks, and returns its zeroed value of `size` bytes.
void *wf_map_add(wf_arena *arena, wf_map *map, const void *key, size_t length,
                 size_t size);
// The key's value, which is added if it is missing.
void *wf_map_get(wf_arena *arena, wf_map *map, const void *key, size_t length,
                 size_t size);
int wf_map_count(const wf_map *map);
// Values in the order of adding: the first after NULL, and NULL after the last.
void *wf_map_next(const wf_map *map, const void *value);

#define WF_MAP_ADD(arena, map, key, length, type)                              \
  ((type *)wf_map_add(arena, map, key, length, sizeof(type)))
#define WF_MAP_GET(arena, map, key, length, type)                              \
  ((type *)wf_map_get(arena, map, key, length, sizeof(type)))

#endif

// An arena is a chain of blocks, the newest first. Under AddressSanitizer each
// allocation is a block of its own, so that overruns and stale pointers show.
#include "base/arena.h"

#include "base/fatal.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define EXACT_BLOCKS 1
#elif defined(__has_feature)
#define EXACT_BLOCKS __has_feature(address_sanitizer)
#else
#define EXACT_BLOCKS 0
#endif

enum { FIRST_BLOCK = 16 << 10, LARGEST_BLOCK = 1 << 20, ALIGNMENT = 16 };

typedef struct block {
  struct block *next;
  size_t size;
  alignas(ALIGNMENT) char bytes[];
} block;

struct wf_arena {
  block *blocks;
  size_t used; // of the newest block
  size_t size;
};

static _Noreturn void out_of_memory(void) {
  wf_cannot_go_on("out of memory", NULL);
}

wf_arena *wf_arena_new(void) {
  wf_arena *arena = calloc(1, sizeof *arena);
  if (!arena)
    out_of_memory();
  return arena;
}

static void free_blocks(block *first) {
  while (first) {
    block *next = first->next;
    free(first);
    first = next;
  }
}

void wf_arena_free(wf_arena *arena) {
  if (arena)
    free_blocks(arena->blocks);
  free(arena);
}

void wf_arena_reset(wf_arena *arena) {
  block *kept = arena->blocks;
  if (!kept || EXACT_BLOCKS || kept->size > LARGEST_BLOCK) {
    free_blocks(kept);
    *arena = (wf_arena){0};
    return;
  }
  free_blocks(kept->next);
  kept->next = NULL;
  *arena = (wf_arena){.blocks = kept, .size = kept->size};
}

size_t wf_arena_size(const wf_arena *arena) {
  return arena->size;
}

static void add_block(wf_arena *arena, size_t bytes) {
  size_t size = arena->size < FIRST_BLOCK ? FIRST_BLOCK : 2 * arena->size;
  if (size > LARGEST_BLOCK)
    size = LARGEST_BLOCK;
  if (size < bytes || EXACT_BLOCKS)
    size = bytes;
  block *fresh = malloc(sizeof *fresh + size);
  if (!fresh)
    out_of_memory();
  fresh->next = arena->blocks;
  fresh->size = size;
  arena->blocks = fresh;
  arena->used = 0;
  arena->size += size;
}

static void *take(wf_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    out_of_memory();
  if (!EXACT_BLOCKS)
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->blocks || EXACT_BLOCKS ||
      bytes > arena->blocks->size - arena->used)
    add_block(arena, bytes);
  void *result = arena->blocks->bytes + arena->used;
  arena->used += bytes;
  return result;
}

void *wf_allocate(wf_arena *arena, size_t count, size_t size) {
  return memset(take(arena, count, size), 0, count * size);
}

void *wf_copy(wf_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = take(arena, count, size);
  return count ? memcpy(copy, items, count * size) : copy;
}

char *wf_copy_text(wf_arena *arena, const char *text, size_t length) {
  char *copy = take(arena, length + 1, 1);
  if (length)
    memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

void *wf_grow(wf_arena *arena, void *items, int count, int *capacity,
              size_t size) {
  if (count < *capacity)
    return items;
  if (count > INT32_MAX / 2)
    out_of_memory();
  *capacity = count < 4 ? 8 : 2 * count;
  void *larger = wf_allocate(arena, (size_t)*capacity, size);
  return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

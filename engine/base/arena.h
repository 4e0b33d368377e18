// Arenas: zeroed allocations that are freed together. Running out of memory
// ends the program as inconclusive; every other failure is returned to the
// caller.
#ifndef WF_BASE_ARENA_H
#define WF_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wf_arena wf_arena;

wf_arena *wf_arena_new(void);
void wf_arena_free(wf_arena *arena);
// Frees every allocation, and keeps some memory for the next ones.
void wf_arena_reset(wf_arena *arena);
size_t wf_arena_size(const wf_arena *arena);

void *wf_allocate(wf_arena *arena, size_t count, size_t size);
void *wf_copy(wf_arena *arena, const void *items, size_t count, size_t size);
char *wf_copy_text(wf_arena *arena, const char *text, size_t length);
// Gives `items` room for one more, moving it if it is full.
void *wf_grow(wf_arena *arena, void *items, int count, int *capacity,
              size_t size);

#define WF_NEW(arena, type, count)                                             \
  ((type *)wf_allocate(arena, (size_t)(count), sizeof(type)))
#define WF_COPY(arena, items, count)                                           \
  wf_copy(arena, items, (size_t)(count), sizeof *(items))
#define WF_COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

// A growable array; all zeros is empty. WF_PUSH appends an item, which the
// caller fills in: *WF_PUSH(arena, &list) = item.
#define WF_LIST(type)                                                          \
  struct {                                                                     \
    type *items; /* NOLINT(bugprone-macro-parentheses): a type name */         \
    int count, capacity;                                                       \
  }
// It evaluates `list` several times.
#define WF_PUSH(arena, list)                                                   \
  ((list)->count < (list)->capacity                                            \
       ? (void)0                                                               \
       : (void)((list)->items =                                                \
                    wf_grow(arena, (list)->items, (list)->count,               \
                            &(list)->capacity, sizeof *(list)->items)),        \
   &(list)->items[(list)->count++])

#endif

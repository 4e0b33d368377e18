// Building text in an arena, and suggesting words for misspelt ones.
#ifndef WF_BASE_TEXT_H
#define WF_BASE_TEXT_H

#include "base/arena.h"
#include "base/error.h"

// Start one as `wf_text text = {.arena = arena}`.
typedef struct wf_text {
  wf_arena *arena;
  char *data;
  size_t length, capacity;
} wf_text;

void wf_append(wf_text *text, const char *string);
void wf_append_bytes(wf_text *text, const char *bytes, size_t length);
void wf_appendf(wf_text *text, const char *format, ...) WF_PRINTF(2, 3);
// One word for a POSIX shell, quoted only where it must be.
void wf_append_shell_word(wf_text *text, const char *word);
// Never NULL, and always terminated.
const char *wf_text_string(const wf_text *text);
char *wf_format(wf_arena *arena, const char *format, ...) WF_PRINTF(2, 3);
bool wf_starts_with(const char *text, const char *prefix);
bool wf_ends_with(const char *text, const char *suffix);

// The candidate nearest to `word`, or NULL if none is near.
const char *wf_nearest_word(const char *word, const char *const *candidates,
                            int count);
// "; did you mean 'x'?" or "".
const char *wf_suggestion(wf_arena *arena, const char *word,
                          const char *const *candidates, int count);

#endif

// Growing text, and the edit distance behind suggestions.
#include "base/text.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void reserve(wf_text *text, size_t more) {
  assert(text->arena && text->length <= text->capacity);
  size_t needed = text->length + more + 1;
  if (needed <= text->capacity)
    return;
  text->capacity = needed < 64 ? 128 : 2 * needed;
  char *larger = wf_allocate(text->arena, text->capacity, 1);
  if (text->length)
    memcpy(larger, text->data, text->length);
  text->data = larger;
}

void wf_append_bytes(wf_text *text, const char *bytes, size_t length) {
  reserve(text, length);
  if (length)
    memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void wf_append(wf_text *text, const char *string) {
  wf_append_bytes(text, string, strlen(string));
}

WF_PRINTF(2, 0)
static void append_list(wf_text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  reserve(text, 0);
  size_t room = text->capacity - text->length;
  int printed = vsnprintf(text->data + text->length, room, format, arguments);
  size_t length = printed < 0 ? 0 : (size_t)printed;
  if (length >= room) {
    reserve(text, length);
    vsnprintf(text->data + text->length, length + 1, format, again);
  }
  text->length += length;
  va_end(again);
}

void wf_appendf(wf_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_list(text, format, arguments);
  va_end(arguments);
}

char *wf_format(wf_arena *arena, const char *format, ...) {
  wf_text text = {.arena = arena};
  va_list arguments;
  va_start(arguments, format);
  append_list(&text, format, arguments);
  va_end(arguments);
  return text.data;
}

void wf_append_shell_word(wf_text *text, const char *word) {
  bool plain = *word != '\0';
  for (const char *c = word; *c; c++)
    plain &= isalnum((unsigned char)*c) || strchr("_-+=,./:@%", *c);
  if (plain) {
    wf_append(text, word);
    return;
  }
  wf_append(text, "'");
  for (const char *c = word; *c; c++) {
    if (*c == '\'')
      wf_append(text, "'\\''");
    else
      wf_append_bytes(text, c, 1);
  }
  wf_append(text, "'");
}

const char *wf_text_string(const wf_text *text) {
  return text->data ? text->data : "";
}

bool wf_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool wf_ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), tail = strlen(suffix);
  return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

enum { LONGEST_WORD = 63 };

static int least(int a, int b) {
  return a < b ? a : b;
}

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, substitutions and swaps of neighbours.
static int edit_distance(const char *a, int rows, const char *b, int columns) {
  assert(rows <= LONGEST_WORD && columns <= LONGEST_WORD);
  int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
  for (int i = 0; i <= rows; i++) {
    for (int j = 0; j <= columns; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      int best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                       cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
          same_letter(a[i - 2], b[j - 1]))
        best = least(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  }
  return cost[rows][columns];
}

const char *wf_nearest_word(const char *word, const char *const *candidates,
                            int count) {
  if (strlen(word) > LONGEST_WORD)
    return NULL;
  int length = (int)strlen(word), best = least(3, (length + 2) / 3) + 1;
  const char *nearest = NULL;
  for (int i = 0; i < count; i++) {
    const char *other = candidates[i];
    if (!other || strlen(other) > LONGEST_WORD)
      continue;
    int distance = edit_distance(word, length, other, (int)strlen(other));
    if (length >= 4 && wf_starts_with(other, word))
      distance = least(distance, 2);
    if (distance < best) {
      best = distance;
      nearest = other;
    }
  }
  return nearest;
}

const char *wf_suggestion(wf_arena *arena, const char *word,
                          const char *const *candidates, int count) {
  const char *nearest = wf_nearest_word(word, candidates, count);
  return nearest ? wf_format(arena, "; did you mean '%s'?", nearest) : "";
}

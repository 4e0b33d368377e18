// Laying out plain text: wrapped paragraphs, indented blocks and counted nouns.
#include "reports/prose.h"

#include <string.h>

enum { WIDTH = 80 };

void wf_append_wrapped(wf_text *text, const char *words, int column,
                       int indent) {
  bool line_has_word = false;
  while (*words) {
    int gap = (int)strspn(words, " ");
    int length = (int)strcspn(words + gap, " \n");
    bool newline = words[gap] == '\n';
    if (newline && !words[gap + 1])
      break;
    if (newline || (line_has_word && column + gap + length > WIDTH)) {
      wf_appendf(text, "\n%*s", indent, "");
      column = indent;
      line_has_word = false;
      words += gap + newline;
      continue;
    }
    wf_appendf(text, "%.*s", gap + length, words);
    column += gap + length;
    words += gap + length;
    line_has_word = true;
  }
  wf_append(text, "\n");
}

void wf_append_indented(wf_text *text, const char *block, const char *prefix) {
  wf_strings lines = wf_split_lines(text->arena, block);
  int bare = (int)strlen(prefix);
  while (bare && prefix[bare - 1] == ' ')
    bare--;
  for (int i = 0; i < lines.count; i++)
    if (*lines.items[i])
      wf_appendf(text, "%s%s\n", prefix, lines.items[i]);
    else
      wf_appendf(text, "%.*s\n", bare, prefix);
}

const char *wf_counted(wf_arena *arena, long long count, const char *noun) {
  return wf_format(arena, "%lld %s%s", count, noun, count == 1 ? "" : "s");
}

const char *wf_joined(wf_arena *arena, const wf_strings *words,
                      const char *separator) {
  wf_text text = {.arena = arena};
  for (int i = 0; i < words->count; i++)
    wf_appendf(&text, "%s%s", i ? separator : "", words->items[i]);
  return wf_text_string(&text);
}

const char *wf_grouped(wf_arena *arena, double count) {
  wf_text text = {.arena = arena};
  const char *digits = wf_format(arena, "%.0f", count);
  for (size_t left = strlen(digits); left; left--, digits++)
    wf_appendf(&text, "%c%s", *digits, left > 1 && left % 3 == 1 ? "," : "");
  return text.data;
}

const char *wf_duration(wf_arena *arena, double seconds) {
  if (seconds < 180)
    return wf_format(arena, "%.*f s", seconds < 10, seconds);
  return seconds < 7200 ? wf_format(arena, "%.0f min", seconds / 60)
                        : wf_format(arena, "%.1f h", seconds / 3600);
}

// Cuts a line of assembly into names and words.
#include "isa/syntax.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

wf_isa_span wf_span_of(const char *text) {
  return (wf_isa_span){text, strchr(text, 0)};
}

int wf_span_index(wf_isa_span span, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (wf_span_is(span, words[i]))
      return i;
  return -1;
}

wf_isa_span wf_trim_span(wf_isa_span span) {
  while (span.start < span.end && wf_is_blank(*span.start))
    span.start++;
  while (wf_span_length(span) >= 8 && memcmp(span.end - 8, "        ", 8) == 0)
    span.end -= 8;
  while (span.start < span.end && wf_is_blank(span.end[-1]))
    span.end--;
  return span;
}

bool wf_span_is(wf_isa_span span, const char *word) {
  for (const char *at = span.start; at < span.end; at++, word++)
    if (!*word ||
        (*at != *word && !(*at >= 'A' && *at <= 'Z' && (*at | 32) == *word)))
      return false;
  return !*word;
}

wf_isa_span wf_take_name(wf_isa_span *rest) {
  wf_isa_span name = {rest->start, rest->start};
  while (name.end < rest->end && wf_is_name_character(*name.end))
    name.end++;
  rest->start = name.end;
  while (rest->start < rest->end && wf_is_blank(*rest->start))
    rest->start++;
  return name;
}

bool wf_syntax_error(wf_syntax *syntax, const char *at, const char *format,
                     ...) {
  char cause[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  return wf_fail_at(syntax->error, syntax->path, syntax->line,
                    at ? (int)(at - syntax->line_start) + 1 : 0, "%s", cause);
}

char *wf_copy_span(wf_syntax *syntax, wf_isa_span span) {
  return wf_copy_text(syntax->arena, span.start, wf_span_length(span));
}

static bool is_operator(char c) {
  return c == '+' || c == '*' || c == '/' || c == '&' || c == '<' || c == '>' ||
         c == '-' || c == ':';
}

// A word ends at a comma or a blank outside brackets, unless the blank is next
// to an operator, as in "4 * N" and "offset: 8".
bool wf_take_word(wf_syntax *syntax, wf_isa_span *rest, wf_isa_span *word) {
  int depth = 0;
  const char *at = rest->start;
  for (; at < rest->end; at++) {
    if (*at > ',' && (*at | 32) != '{' && (*at | 32) != '}')
      continue;
    if (*at == '(' || *at == '[') {
      depth++;
    } else if (*at == ')' || *at == ']') {
      if (--depth < 0)
        return wf_syntax_error(syntax, at, "'%c' closes nothing", *at);
    } else if (depth == 0 && *at == ',') {
      break;
    } else if (depth == 0 && wf_is_blank(*at)) {
      const char *next = wf_trim_span((wf_isa_span){at, rest->end}).start;
      bool joined = next + 1 < rest->end && is_operator(*next) &&
                    next[1] != ':' && (*next != '-' || wf_is_blank(next[1]));
      if (!joined && !is_operator(at[-1]))
        break;
      at = next > at ? next - 1 : at;
    }
  }
  if (depth > 0)
    return wf_syntax_error(syntax, rest->start, "a bracket is not closed");
  *word = (wf_isa_span){rest->start, at};
  *rest = wf_trim_span((wf_isa_span){at, rest->end});
  return true;
}

bool wf_take_comma(wf_isa_span *rest) {
  if (rest->start == rest->end || *rest->start != ',')
    return false;
  *rest = wf_trim_span((wf_isa_span){rest->start + 1, rest->end});
  return true;
}

wf_isa_span wf_take_symbol(wf_isa_span *rest) {
  const char *close = NULL;
  if (rest->start < rest->end && *rest->start == '"')
    close = memchr(rest->start + 1, '"', wf_span_length(*rest) - 1);
  if (!close)
    return wf_take_name(rest);
  wf_isa_span name = {rest->start + 1, close};
  *rest = wf_trim_span((wf_isa_span){close + 1, rest->end});
  return name;
}

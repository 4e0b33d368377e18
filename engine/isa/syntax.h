// Spans of a line, and what their reading needs to know of its surroundings.
// Private to the reader.
#ifndef WF_ISA_SYNTAX_H
#define WF_ISA_SYNTAX_H

#include "isa/names.h"

typedef struct wf_isa_span {
  const char *start, *end;
} wf_isa_span;

typedef struct wf_syntax {
  wf_arena *arena;   // for operands
  wf_arena *lasting; // for opcodes
  wf_arena *scratch; // for the tables below
  wf_error *error;
  const char *path, *line_start;
  int line;
  wf_family family;
  wf_names symbols, opcode_numbers;
  WF_LIST(const wf_opcode *) opcodes;
} wf_syntax;

static inline size_t wf_span_length(wf_isa_span span) {
  return (size_t)(span.end - span.start);
}

static inline bool wf_is_blank(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

wf_isa_span wf_span_of(const char *text);
wf_isa_span wf_trim_span(wf_isa_span span);
// Whatever the case of its letters; `word` is in lower case or matches as is.
bool wf_span_is(wf_isa_span span, const char *word);
// The index of the span in `words`, which end with NULL, or -1.
int wf_span_index(wf_isa_span span, const char *const *words);
char *wf_copy_span(wf_syntax *syntax, wf_isa_span span);
// Each takes something from the start of `rest`, and the blanks after it. A
// name may be empty, and a symbol is a name or a quoted string.
wf_isa_span wf_take_name(wf_isa_span *rest);
wf_isa_span wf_take_symbol(wf_isa_span *rest);
bool wf_take_comma(wf_isa_span *rest);
// An operand or a modifier. False if its brackets do not pair.
bool wf_take_word(wf_syntax *syntax, wf_isa_span *rest, wf_isa_span *word);
// `at` is in the line, or NULL. Returns false.
bool wf_syntax_error(wf_syntax *syntax, const char *at, const char *format, ...)
    WF_PRINTF(3, 4);

#endif

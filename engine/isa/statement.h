// Reading the text of one instruction. Private to the reader.
#ifndef WF_ISA_STATEMENT_H
#define WF_ISA_STATEMENT_H

#include "isa/names.h"

typedef struct wf_span {
  const char *start, *end;
} wf_span;

// What the reading of a statement needs to know of its surroundings.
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

static inline size_t wf_span_length(wf_span span) {
  return (size_t)(span.end - span.start);
}

static inline bool wf_is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

wf_span wf_trim_span(wf_span span);
// Whatever the case of its letters; `word` is in lower case or matches as is.
bool wf_span_is(wf_span span, const char *word);
// Takes the name that `rest` starts with, which may be empty, and the blanks
// after it.
wf_span wf_take_name(wf_span *rest);
bool wf_syntax_error(wf_syntax *syntax, const char *at, const char *format, ...)
    WF_PRINTF(3, 4);

// An opcode that the family lacks is unknown.
const wf_opcode *wf_intern_opcode(wf_syntax *syntax, wf_span name);
// `text` has no label and no comment.
bool wf_read_instruction(wf_syntax *syntax, wf_span text,
                         wf_instruction *instruction);
// False if `comment` is not exactly a marker of program/abi.h.
bool wf_read_marker(wf_syntax *syntax, wf_span comment,
                    wf_instruction *instruction);

#endif

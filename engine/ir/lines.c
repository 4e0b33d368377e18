// An instruction goes on to the next line, unless that starts with an opcode, a
// result or a label.
#include "ir/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct token {
  const char *start, *end; // at the end of the text, both are there
  int line, depth;         // of the brackets around it
} token;

typedef struct scanner {
  wf_arena *arena;
  const char *text;
  token last, next;
  int line, depth;
  wf_ir_layout layout;
} scanner;

static bool is(token t, const char *word) {
  return (size_t)(t.end - t.start) == strlen(word) &&
         memcmp(t.start, word, strlen(word)) == 0;
}

static bool is_name_letter(char letter) {
  return isalnum((unsigned char)letter) || (letter && strchr("-$._", letter));
}

static const char *skip_to(scanner *s, const char *at, const char *end) {
  const char *found = strstr(at, end);
  for (; *at && at != found; at++)
    s->line += *at == '\n';
  return *at ? at + strlen(end) : at;
}

static const char *skip_blanks(scanner *s, const char *at) {
  for (;;) {
    if (*at == ';')
      at += strcspn(at, "\n");
    else if (at[0] == '/' && at[1] == '*')
      at = skip_to(s, at + 2, "*/");
    else if (isspace((unsigned char)*at))
      s->line += *at++ == '\n';
    else
      return at;
  }
}

static void note_token(scanner *s, token t) {
  long number = *t.start == '!' ? strtol(t.start + 1, NULL, 10) : 0;
  if (number > s->layout.highest_metadata)
    s->layout.highest_metadata = number;
  s->layout.has_opaque_pointers |= is(t, "ptr");
  s->layout.has_typed_pointers |= *t.start == '*';
}

static void advance(scanner *s) {
  s->last = s->next;
  const char *start = skip_blanks(s, s->last.end), *at = start;
  int line = s->line;
  at += *at && strchr("%@!#", *at);
  if (*at == '"')
    at = skip_to(s, at + 1, "\"");
  else
    while (is_name_letter(*at))
      at++;
  at += at == start && *at;
  s->depth -= *start && strchr(")]}>", *start) && s->depth > 0;
  s->next = (token){start, at, line, s->depth};
  s->depth += *start && strchr("([{<", *start);
  note_token(s, s->next);
}

// At "!dbg". Its value is "!7", or "!DILocation(...)".
static void read_attachment(scanner *s, wf_ir_piece *piece) {
  int depth = s->next.depth;
  piece->debug_start = (size_t)(s->next.start - s->text);
  advance(s);
  advance(s);
  if (is(s->next, "(")) {
    do
      advance(s);
    while (*s->next.start && s->next.depth > depth);
    advance(s);
  }
  piece->debug_end = (size_t)(s->last.end - s->text);
}

static wf_ir_piece start_piece(const scanner *s) {
  return (wf_ir_piece){.start = (size_t)(s->next.start - s->text),
                       .line = s->next.line,
                       .opcode = s->next.start};
}

static bool is_opcode(token t) {
  static const char opcodes[] =
      " ret br switch indirectbr invoke callbr resume catchswitch catchret "
      "cleanupret unreachable fneg add fadd sub fsub mul fmul udiv sdiv fdiv "
      "urem srem frem shl lshr ashr and or xor extractelement insertelement "
      "shufflevector extractvalue insertvalue alloca load store fence cmpxchg "
      "atomicrmw getelementptr trunc zext sext fptrunc fpext fptoui fptosi "
      "uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast icmp "
      "fcmp phi select freeze call tail musttail notail va_arg landingpad "
      "catchpad cleanuppad uselistorder ";
  size_t length = (size_t)(t.end - t.start);
  for (const char *at = opcodes; at[1]; at = strchr(at + 1, ' '))
    if (strncmp(at + 1, t.start, length) == 0 && at[length + 1] == ' ')
      return true;
  return false;
}

static bool starts_instruction(const scanner *s) {
  if (s->next.line == s->last.line || s->next.depth > 1 || s->last.depth > 1 ||
      strchr(",=(", *s->last.start))
    return false;
  char after = s->next.end[strspn(s->next.end, " \t\n")];
  return after == '=' || after == ':' ||
         strncmp(s->next.start, "#dbg_", strlen("#dbg_")) == 0 ||
         is_opcode(s->next);
}

static void read_instruction(scanner *s) {
  wf_ir_piece piece = start_piece(s);
  piece.kind = WF_PIECE_INSTRUCTION;
  advance(s);
  if (is(s->next, ":")) {
    advance(s);
    return;
  }
  while (*s->next.start && s->next.depth > 0 && !starts_instruction(s)) {
    if ((is(s->last, "=") && s->last.depth == 1) || is(s->last, "tail") ||
        is(s->last, "musttail") || is(s->last, "notail"))
      piece.opcode = s->next.start;
    if (is(s->next, "!dbg") && s->next.depth == 1)
      read_attachment(s, &piece);
    else
      advance(s);
  }
  piece.end = (size_t)(s->last.end - s->text);
  *WF_PUSH(s->arena, &s->layout.pieces) = piece;
}

// The return type, and attached metadata, may have braces too.
static void read_function(scanner *s) {
  wf_ir_piece piece = start_piece(s);
  while (*s->next.start && *s->next.start != '@')
    advance(s);
  while (*s->next.start &&
         !(is(s->next, "{") && !s->next.depth && !is(s->last, "!")))
    if (is(s->next, "!dbg") && !s->next.depth)
      read_attachment(s, &piece);
    else
      advance(s);
  if (!*s->next.start)
    return;
  piece.end = (size_t)(s->next.start - s->text);
  *WF_PUSH(s->arena, &s->layout.pieces) = piece;
  advance(s);
  while (*s->next.start && s->next.depth > 0)
    read_instruction(s);
}

wf_ir_layout wf_find_ir_layout(wf_arena *arena, const char *text) {
  scanner s = {
      .arena = arena, .text = text, .next = {text, text, 1, 0}, .line = 1};
  advance(&s);
  while (*s.next.start)
    if (is(s.next, "define") && !s.next.depth)
      read_function(&s);
    else
      advance(&s);
  return s.layout;
}

bool wf_piece_is(const wf_ir_piece *piece, const char *opcode) {
  size_t length = strlen(opcode);
  return strncmp(piece->opcode, opcode, length) == 0 &&
         !is_name_letter(piece->opcode[length]);
}

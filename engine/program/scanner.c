// Splits a litmus test into tokens, and words the errors about them.
#include "program/scanner.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_QUOTED_TOKEN = 60 };

static bool is_continuation(char byte) {
  return (byte & 0xc0) == 0x80;
}

static bool is_word_byte(char byte) {
  return isalnum((unsigned char)byte) || byte == '_';
}

static bool is_blank(char byte) {
  return byte != '\n' && isspace((unsigned char)byte);
}

void wf_scan_fail(wf_scanner *scanner, wf_token token, const char *format,
                  ...) {
  if (scanner->failed)
    return;
  char cause[sizeof scanner->error->message];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  int column = 1;
  for (const char *at = token.start; at > scanner->text && at[-1] != '\n'; at--)
    column += !is_continuation(at[-1]);
  wf_fail_at(scanner->error, scanner->path, token.line, column, "%s", cause);
  scanner->failed = true;
  scanner->token.kind = WF_TOKEN_END;
}

static wf_token token_here(const wf_scanner *scanner) {
  return (wf_token){.start = scanner->at, .line = scanner->line};
}

// herd's comments nest, and C's do not.
static void skip_block_comment(wf_scanner *scanner) {
  wf_token opening = token_here(scanner);
  bool herd = *scanner->at == '(';
  scanner->at += 2;
  for (int depth = 1; depth > 0; scanner->at++) {
    const char *at = scanner->at;
    if (!*at) {
      wf_scan_fail(scanner, opening, "this comment is never closed");
      return;
    }
    scanner->line += *at == '\n';
    bool closes = at[0] == '*' && at[1] == (herd ? ')' : '/');
    bool opens = herd && at[0] == '(' && at[1] == '*' && !is_word_byte(at[2]);
    depth += opens - closes;
    scanner->at += opens || closes;
  }
}

static void skip_space(wf_scanner *scanner) {
  while (!scanner->failed) {
    const char *at = scanner->at;
    if (isspace((unsigned char)*at)) {
      scanner->line += *at == '\n';
      scanner->at++;
    } else if (at[0] == '/' && at[1] == '/') {
      scanner->at += strcspn(at, "\n");
    } else if ((at[0] == '/' && at[1] == '*') ||
               (at[0] == '(' && at[1] == '*' &&
                !(scanner->dereferences && is_word_byte(at[2])))) {
      skip_block_comment(scanner);
    } else {
      return;
    }
  }
}

// Word processors turn quotes into these.
static const char opening_quote[] = "\u201c", closing_quote[] = "\u201d";

static const char *string_end(wf_scanner *scanner) {
  const char *closing = *scanner->at == '"' ? "\"" : closing_quote;
  const char *at = scanner->at + strlen(closing);
  for (; !wf_starts_with(at, closing); at++) {
    if (!*at || *at == '\n') {
      wf_scan_fail(scanner, token_here(scanner),
                   "this quote is not closed on its line");
      return at;
    }
    at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
  }
  return at + strlen(closing);
}

static const char *symbol_end(const char *at) {
  static const char pairs[] = "/\\ \\/ == != => && || <= >= ";
  for (const char *pair = pairs; *pair; pair += 3)
    if (at[0] == pair[0] && at[1] == pair[1])
      return at + 2;
  do
    at++;
  while (is_continuation(*at));
  return at;
}

// In "r0-r1" and "lane-r1" the sign subtracts.
static bool is_hyphen(const char *start, const char *at) {
  wf_token word = {WF_TOKEN_WORD, start, (int)(at - start), 0, false};
  return *at == '-' && isalpha((unsigned char)at[1]) &&
         !isdigit((unsigned char)at[-1]) && !wf_token_is(word, "trip") &&
         !wf_token_is(word, "lane");
}

void wf_scan(wf_scanner *scanner) {
  skip_space(scanner);
  wf_token token = token_here(scanner);
  const char *at = scanner->at;
  if (is_word_byte(*at)) {
    token.kind = isdigit((unsigned char)*at) ? WF_TOKEN_NUMBER : WF_TOKEN_WORD;
    while (is_word_byte(*at) ||
           (scanner->hyphens && is_hyphen(token.start, at)))
      at++;
  } else if (*at == '"' ||
             (*at == *opening_quote && wf_starts_with(at, opening_quote))) {
    token.kind = WF_TOKEN_STRING;
    at = string_end(scanner);
  } else if (*at) {
    token.kind = WF_TOKEN_SYMBOL;
    at = symbol_end(at);
  }
  if (scanner->failed)
    return;
  token.length = (int)(at - token.start);
  token.starts_line = token.line != scanner->token.line;
  scanner->at = at;
  scanner->previous = scanner->token;
  scanner->token = token;
}

wf_token wf_peek_token(const wf_scanner *scanner) {
  wf_scanner ahead = *scanner;
  wf_scan(&ahead);
  return ahead.token;
}

const char *wf_scan_raw_word(wf_scanner *scanner) {
  while (is_blank(*scanner->at))
    scanner->at++;
  const char *start = scanner->at;
  while (*scanner->at && !isspace((unsigned char)*scanner->at))
    scanner->at++;
  const char *word =
      wf_copy_text(scanner->arena, start, (size_t)(scanner->at - start));
  wf_scan(scanner);
  return word;
}

void wf_scan_next_line(wf_scanner *scanner) {
  scanner->at += strcspn(scanner->at, "\n");
  wf_scan(scanner);
}

bool wf_token_is(wf_token token, const char *text) {
  return token.kind != WF_TOKEN_END && (*token.start | 32) == (*text | 32) &&
         strncasecmp(token.start, text, (size_t)token.length) == 0 &&
         !text[token.length];
}

int wf_token_among(wf_token token, const char *const *words, int count) {
  for (int i = 0; i < count; i++)
    if (wf_token_is(token, words[i]))
      return i;
  return -1;
}

const char *wf_token_text(wf_scanner *scanner, wf_token token) {
  return wf_copy_text(scanner->arena, token.start, (size_t)token.length);
}

int wf_token_numbered(wf_token token, char prefix) {
  if (token.kind != WF_TOKEN_WORD || token.length < 2 || token.length > 9 ||
      tolower((unsigned char)*token.start) != prefix ||
      (int)strspn(token.start + 1, "0123456789") != token.length - 1)
    return -1;
  return (int)strtol(token.start + 1, NULL, 10);
}

void wf_scan_unexpected(wf_scanner *scanner, const char *what,
                        const char *const *words, int count) {
  wf_token token = scanner->token;
  if (token.kind == WF_TOKEN_END) {
    wf_scan_fail(scanner, scanner->previous.start ? scanner->previous : token,
                 "expected %s, found the end of the file", what);
    return;
  }
  if (token.length > LONGEST_QUOTED_TOKEN)
    for (token.length = LONGEST_QUOTED_TOKEN;
         token.length > 1 && is_continuation(token.start[token.length]);)
      token.length--;
  char *found = wf_copy_text(scanner->arena, token.start, (size_t)token.length);
  for (char *at = found; *at; at++)
    if (iscntrl((unsigned char)*at))
      *at = '?';
  bool suggest = count > 0 && token.kind == WF_TOKEN_WORD;
  wf_scan_fail(scanner, token, "expected %s, found '%s'%s", what, found,
               suggest ? wf_suggestion(scanner->arena, found, words, count)
                       : "");
}

bool wf_scan_if(wf_scanner *scanner, const char *text) {
  if (!wf_token_is(scanner->token, text))
    return false;
  wf_scan(scanner);
  return true;
}

void wf_scan_expect(wf_scanner *scanner, const char *text) {
  if (!wf_scan_if(scanner, text))
    wf_scan_unexpected(scanner, wf_format(scanner->arena, "'%s'", text), &text,
                       1);
}

// Saturates, so that the caller can name its own limit.
static uint64_t scan_digits(wf_scanner *scanner, const char *what) {
  wf_token token = scanner->token;
  if (token.kind == WF_TOKEN_NUMBER) {
    char *end;
    bool hexadecimal = tolower((unsigned char)token.start[1]) == 'x';
    uint64_t number = strtoull(token.start, &end, hexadecimal ? 16 : 10);
    if (end == token.start + token.length) {
      wf_scan(scanner);
      return number;
    }
  }
  wf_scan_unexpected(scanner, what, NULL, 0);
  return 0;
}

static bool at_float(wf_token token) {
  return token.kind == WF_TOKEN_NUMBER && token.start[token.length] == '.' &&
         (int)strspn(token.start, "0123456789") == token.length &&
         isdigit((unsigned char)token.start[token.length + 1]);
}

static uint32_t scan_float(wf_scanner *scanner) {
  char *end;
  float value = strtof(scanner->token.start, &end);
  end += tolower((unsigned char)*end) == 'f';
  scanner->token.length = (int)(end - scanner->token.start);
  if (isinf(value))
    wf_scan_fail(scanner, scanner->token,
                 "this number does not fit in a float");
  scanner->at = end;
  wf_scan(scanner);
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

uint32_t wf_scan_number(wf_scanner *scanner) {
  wf_token token = scanner->token;
  bool negative = wf_scan_if(scanner, "-");
  if (at_float(scanner->token))
    return scan_float(scanner) | (uint32_t)negative << 31;
  uint64_t number = scan_digits(scanner, "a number");
  if (number > (negative ? (uint64_t)INT32_MAX + 1 : UINT32_MAX))
    wf_scan_fail(scanner, token, "this number does not fit in 32 bits");
  return (uint32_t)(negative ? -number : number);
}

int wf_scan_bounded(wf_scanner *scanner, const char *what, int limit) {
  wf_token token = scanner->token;
  uint64_t number = scan_digits(scanner, what);
  if (number <= (uint64_t)limit)
    return (int)number;
  wf_scan_fail(scanner, token, "%s is past the limit of %d", what, limit);
  return 0;
}

const char *wf_scan_string(wf_scanner *scanner) {
  wf_token token = scanner->token;
  if (token.kind != WF_TOKEN_STRING) {
    wf_scan_unexpected(scanner, "text in double quotes", NULL, 0);
    return "";
  }
  int quote = *token.start == '"' ? 1 : (int)strlen(opening_quote);
  char *string = WF_NEW(scanner->arena, char, token.length);
  char *out = string;
  for (int i = quote; i < token.length - quote; i++) {
    bool escape = token.start[i] == '\\' && strchr("\"\\n", token.start[i + 1]);
    i += escape;
    *out = token.start[i];
    if (escape && *out == 'n')
      *out = '\n';
    out++;
  }
  wf_scan(scanner);
  return string;
}

int wf_scan_one_of(wf_scanner *scanner, const char *what,
                   const char *const *words, int count) {
  int index = wf_token_among(scanner->token, words, count);
  if (index < 0) {
    wf_scan_unexpected(scanner, what, words, count);
    return 0;
  }
  wf_scan(scanner);
  return index;
}

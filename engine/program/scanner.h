// The tokens of the litmus formats. The first error sticks: after it there are
// no more tokens, so a reader checks `failed` only where it would go wrong.
#ifndef WF_PROGRAM_SCANNER_H
#define WF_PROGRAM_SCANNER_H

#include "base/text.h"

typedef enum wf_token_kind {
  WF_TOKEN_END,
  WF_TOKEN_WORD,
  WF_TOKEN_NUMBER,
  WF_TOKEN_STRING,
  WF_TOKEN_SYMBOL
} wf_token_kind;

typedef struct wf_token {
  wf_token_kind kind;
  const char *start;
  int length, line;
  bool starts_line;
} wf_token;

typedef struct wf_scanner {
  wf_arena *arena;
  const char *path, *text;
  wf_error *error;
  bool failed;
  bool hyphens;      // "one-as" is one word
  bool dereferences; // "(*x" opens no comment
  const char *at;
  int line;
  wf_token token, previous;
} wf_scanner;

// Moves to the next token, or to the first.
void wf_scan(wf_scanner *scanner);
wf_token wf_peek_token(const wf_scanner *scanner);
// Takes the run of non-blank characters after the token, on its line.
const char *wf_scan_raw_word(wf_scanner *scanner);
void wf_scan_next_line(wf_scanner *scanner);

// Words match in any letter case.
bool wf_token_is(wf_token token, const char *text);
int wf_token_among(wf_token token, const char *const *words, int count);
const char *wf_token_text(wf_scanner *scanner, wf_token token);
// The N of "rN" or "PN", or -1.
int wf_token_numbered(wf_token token, char prefix);

bool wf_scan_if(wf_scanner *scanner, const char *text);
void wf_scan_expect(wf_scanner *scanner, const char *text);
// A 32-bit word, signed or not, or the bits of a float such as 1.0.
uint32_t wf_scan_number(wf_scanner *scanner);
int wf_scan_bounded(wf_scanner *scanner, const char *what, int limit);
const char *wf_scan_string(wf_scanner *scanner);
// The index of the word; 0 after an error, which suggests the nearest.
int wf_scan_one_of(wf_scanner *scanner, const char *what,
                   const char *const *words, int count);

void wf_scan_fail(wf_scanner *scanner, wf_token token, const char *format, ...)
    WF_PRINTF(3, 4);
// "expected WHAT, found ...", with the nearest of the words, if any.
void wf_scan_unexpected(wf_scanner *scanner, const char *what,
                        const char *const *words, int count);

#endif

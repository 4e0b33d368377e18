// Reads a register or a number, with any "-|v0|" around it.
#include "isa/operand.h"

#include "isa/expression.h"

#include <stdlib.h>
#include <string.h>

// The "3", "[3]" or "[4:7]" after a register's letter.
static wf_isa_match read_register_numbers(wf_syntax *syntax, wf_isa_span text,
                                          int limit, wf_operand *operand) {
  int64_t first = 0;
  int64_t last = 0;
  if (text.start < text.end && *text.start == '[') {
    const char *colon = memchr(text.start, ':', wf_span_length(text));
    const char *close = text.end - 1;
    if (*close != ']' ||
        !wf_evaluate_constant(
            syntax, (wf_isa_span){text.start + 1, colon ? colon : close},
            &first) ||
        !wf_evaluate_constant(
            syntax, (wf_isa_span){(colon ? colon : text.start) + 1, close},
            &last)) {
      wf_syntax_error(syntax, text.start,
                      "expected constant register numbers, such as [0:1]");
      return WF_MATCH_FAILED;
    }
  } else {
    const char *at = text.start;
    for (; at < text.end && wf_is_digit(*at); at++)
      first = first < limit ? first * 10 + (*at - '0') : first;
    if (at == text.start || at < text.end)
      return WF_NO_MATCH;
    last = first;
  }
  if (first < 0 || last < first || last >= limit ||
      last - first >= WF_OPERAND_WIDTH_LIMIT) {
    wf_syntax_error(syntax, text.start,
                    "expected at most %d rising register numbers from 0 to %d",
                    WF_OPERAND_WIDTH_LIMIT, limit - 1);
    return WF_MATCH_FAILED;
  }
  operand->number = first;
  operand->width = (uint8_t)(last - first + 1);
  return WF_MATCHED;
}

wf_isa_match wf_match_register(wf_syntax *syntax, wf_isa_span word,
                               wf_operand *operand) {
  size_t length = wf_span_length(word);
  if (length < 2)
    return WF_NO_MATCH;
  char letter = (char)(word.start[0] | 32);
  bool numbered = wf_is_digit(word.start[1]) || word.start[1] == '[';
  wf_isa_span numbers = {word.start + 1, word.end};
  if (numbered && (letter == 'v' || letter == 'a')) {
    operand->kind = letter == 'v' ? WF_OPERAND_VGPR : WF_OPERAND_AGPR;
    char half = word.end[-2] == '.' ? (char)(word.end[-1] | 32) : (char)0;
    if (half == 'l' || half == 'h') {
      operand->half = half == 'l' ? WF_LOW_HALF : WF_HIGH_HALF;
      numbers.end -= 2;
    }
    return read_register_numbers(syntax, numbers, 256, operand);
  }
  operand->kind = WF_OPERAND_SGPR;
  if (numbered && letter == 's')
    return read_register_numbers(syntax, numbers, WF_SGPR_VCC, operand);
  if (length > 4 &&
      wf_span_is((wf_isa_span){word.start, word.start + 4}, "ttmp")) {
    numbers.start += 3;
    wf_isa_match result = read_register_numbers(syntax, numbers, 16, operand);
    operand->number += WF_SGPR_TTMP;
    return result;
  }
  if (length > 3 &&
      wf_span_is((wf_isa_span){word.start, word.start + 3}, "acc")) {
    numbers.start += 2;
    operand->kind = WF_OPERAND_AGPR;
    return read_register_numbers(syntax, numbers, 256, operand);
  }
  for (const wf_named_register *row = wf_named_registers; row->name; row++)
    if (letter == row->name[0] && wf_span_is(word, row->name)) {
      operand->number = row->number;
      operand->width = (uint8_t)row->width;
      return WF_MATCHED;
    }
  return WF_NO_MATCH;
}

// What is inside "-|v0|", "neg(v0)" or "lit(1)".
static wf_isa_span undecorated(wf_isa_span word) {
  static const char *const functions[] = {"abs", "neg", "sext", "lit", "lit64"};
  while (wf_span_length(word) > 1) {
    if (word.start[0] == '-' && !wf_is_digit(word.start[1])) {
      word.start++;
      continue;
    }
    if (word.start[0] == '|' && word.end[-1] == '|') {
      word = wf_trim_span((wf_isa_span){word.start + 1, word.end - 1});
      continue;
    }
    if (word.end[-1] != ')')
      break;
    wf_isa_span rest = word;
    wf_isa_span name = wf_take_name(&rest);
    int i = 0;
    while (i < WF_COUNT(functions) && !wf_span_is(name, functions[i]))
      i++;
    if (i == WF_COUNT(functions) || *rest.start != '(')
      break;
    word = wf_trim_span((wf_isa_span){rest.start + 1, word.end - 1});
  }
  return word;
}

// A float's value is its bits in single precision.
static bool read_float(wf_isa_span word, int64_t *value) {
  char copy[40];
  size_t length = wf_span_length(word);
  if (length >= sizeof copy || !memchr(word.start, '.', length))
    return false;
  memcpy(copy, word.start, length);
  copy[length] = 0;
  char *end = NULL;
  float number = strtof(copy, &end);
  uint32_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  *value = bits;
  return !*end;
}

wf_isa_match wf_match_operand(wf_syntax *syntax, wf_isa_span word,
                              wf_operand *operand) {
  wf_isa_span core = undecorated(word);
  wf_isa_match result = wf_match_register(syntax, core, operand);
  if (result == WF_NO_MATCH) {
    *operand = (wf_operand){.kind = WF_OPERAND_NUMBER};
    if (wf_evaluate_constant(syntax, word, &operand->number))
      return WF_MATCHED;
    if (wf_span_is(word, "off")) {
      operand->kind = WF_OPERAND_OFF;
      return WF_MATCHED;
    }
    if (!wf_evaluate_constant(syntax, core, &operand->number) &&
        !read_float(core, &operand->number))
      return WF_NO_MATCH;
  } else if (core.start == word.start) {
    return result;
  }
  operand->text = wf_copy_span(syntax, word);
  return result == WF_MATCH_FAILED ? WF_MATCH_FAILED : WF_MATCHED;
}

// Reads one instruction: its mnemonic, then words that are operands or
// modifiers. What a word is follows from its own spelling and from whether a
// comma precedes it, so no table of operand lists is needed.
#include "isa/statement.h"

#include "isa/expression.h"
#include "isa/wait.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND_LIMIT = 32, MNEMONIC_LIMIT = 96, WIDTH_LIMIT = 32 };

typedef enum match { NO_MATCH, MATCHED, FAILED } match;

// An instruction while its words are being read.
typedef struct draft {
  wf_instruction *instruction;
  wf_operand operands[OPERAND_LIMIT];
  wf_text modifiers;
} draft;

wf_span wf_trim_span(wf_span span) {
  while (span.start < span.end && wf_is_blank(*span.start))
    span.start++;
  while (wf_span_length(span) >= 8 && memcmp(span.end - 8, "        ", 8) == 0)
    span.end -= 8;
  while (span.start < span.end && wf_is_blank(span.end[-1]))
    span.end--;
  return span;
}

bool wf_span_is(wf_span span, const char *word) {
  for (const char *at = span.start; at < span.end; at++, word++)
    if (!*word ||
        (*at != *word && !(*at >= 'A' && *at <= 'Z' && (*at | 32) == *word)))
      return false;
  return !*word;
}

wf_span wf_take_name(wf_span *rest) {
  wf_span name = {rest->start, rest->start};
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

static char *copy_span(wf_syntax *syntax, wf_span span) {
  return wf_copy_text(syntax->arena, span.start, wf_span_length(span));
}

static bool evaluate(const wf_syntax *syntax, wf_span span, int64_t *value) {
  return wf_evaluate_expression(&syntax->symbols, span.start, span.end, value);
}

const wf_opcode *wf_intern_opcode(wf_syntax *syntax, wf_span name) {
  size_t length = wf_span_length(name);
  length = length < MNEMONIC_LIMIT ? length : MNEMONIC_LIMIT;
  const wf_name *known =
      wf_find_name(&syntax->opcode_numbers, name.start, length);
  if (known)
    return syntax->opcodes.items[known->value];
  const wf_opcode *opcode = wf_opcode_named(
      syntax->lasting, wf_copy_text(syntax->scratch, name.start, length));
  // llc 21 gives gfx1250 the waits of gfx12, for counters that it lacks.
  wf_family family = syntax->family == WF_GFX1250 &&
                             opcode->unit == WF_UNIT_WAIT &&
                             opcode->families >> WF_GFX12 & 1
                         ? WF_GFX12
                         : syntax->family;
  if (!(opcode->families >> family & 1)) {
    wf_opcode *foreign = WF_COPY(syntax->lasting, opcode, 1);
    foreign->unit = WF_UNIT_UNKNOWN;
    foreign->verb = WF_VERB_NONE;
    opcode = foreign;
  }
  wf_set_name(syntax->scratch, &syntax->opcode_numbers, name.start, length,
              syntax->opcodes.count);
  *WF_PUSH(syntax->scratch, &syntax->opcodes) = opcode;
  return opcode;
}

// The "3", "[3]" or "[4:7]" after a register's letter.
static match read_register_numbers(wf_syntax *syntax, wf_span text, int limit,
                                   wf_operand *operand) {
  int64_t first = 0;
  int64_t last = 0;
  if (text.start < text.end && *text.start == '[') {
    const char *colon = memchr(text.start, ':', wf_span_length(text));
    const char *close = text.end - 1;
    if (*close != ']' ||
        !evaluate(syntax, (wf_span){text.start + 1, colon ? colon : close},
                  &first) ||
        !evaluate(syntax, (wf_span){(colon ? colon : text.start) + 1, close},
                  &last)) {
      wf_syntax_error(syntax, text.start,
                      "expected constant register numbers, such as [0:1]");
      return FAILED;
    }
  } else {
    const char *at = text.start;
    for (; at < text.end && wf_is_digit(*at); at++)
      first = first < limit ? first * 10 + (*at - '0') : first;
    if (at == text.start || at < text.end)
      return NO_MATCH;
    last = first;
  }
  if (first < 0 || last < first || last >= limit ||
      last - first >= WIDTH_LIMIT) {
    wf_syntax_error(syntax, text.start,
                    "expected at most %d rising register numbers from 0 to %d",
                    WIDTH_LIMIT, limit - 1);
    return FAILED;
  }
  operand->number = first;
  operand->width = (uint8_t)(last - first + 1);
  return MATCHED;
}

static match read_register(wf_syntax *syntax, wf_span word,
                           wf_operand *operand) {
  size_t length = wf_span_length(word);
  if (length < 2)
    return NO_MATCH;
  char letter = (char)(word.start[0] | 32);
  bool numbered = wf_is_digit(word.start[1]) || word.start[1] == '[';
  wf_span numbers = {word.start + 1, word.end};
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
  if (length > 4 && wf_span_is((wf_span){word.start, word.start + 4}, "ttmp")) {
    numbers.start += 3;
    match result = read_register_numbers(syntax, numbers, 16, operand);
    operand->number += WF_SGPR_TTMP;
    return result;
  }
  if (length > 3 && wf_span_is((wf_span){word.start, word.start + 3}, "acc")) {
    numbers.start += 2;
    operand->kind = WF_OPERAND_AGPR;
    return read_register_numbers(syntax, numbers, 256, operand);
  }
  for (const wf_named_register *row = wf_named_registers; row->name; row++)
    if (letter == row->name[0] && wf_span_is(word, row->name)) {
      operand->number = row->number;
      operand->width = (uint8_t)row->width;
      return MATCHED;
    }
  return NO_MATCH;
}

// What is inside "-|v0|", "neg(v0)" or "lit(1)".
static wf_span undecorated(wf_span word) {
  static const char *const functions[] = {"abs", "neg", "sext", "lit", "lit64"};
  while (wf_span_length(word) > 1) {
    if (word.start[0] == '-' && !wf_is_digit(word.start[1])) {
      word.start++;
      continue;
    }
    if (word.start[0] == '|' && word.end[-1] == '|') {
      word = wf_trim_span((wf_span){word.start + 1, word.end - 1});
      continue;
    }
    if (word.end[-1] != ')')
      break;
    wf_span rest = word;
    wf_span name = wf_take_name(&rest);
    int i = 0;
    while (i < WF_COUNT(functions) && !wf_span_is(name, functions[i]))
      i++;
    if (i == WF_COUNT(functions) || *rest.start != '(')
      break;
    word = wf_trim_span((wf_span){rest.start + 1, word.end - 1});
  }
  return word;
}

// A float's value is its bits in single precision.
static bool read_float(wf_span word, int64_t *value) {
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

static match read_value(wf_syntax *syntax, wf_span word, wf_operand *operand) {
  wf_span core = undecorated(word);
  match result = read_register(syntax, core, operand);
  if (result == NO_MATCH) {
    *operand = (wf_operand){.kind = WF_OPERAND_NUMBER};
    if (evaluate(syntax, word, &operand->number))
      return MATCHED;
    if (wf_span_is(word, "off")) {
      operand->kind = WF_OPERAND_OFF;
      return MATCHED;
    }
    if (!evaluate(syntax, core, &operand->number) &&
        !read_float(core, &operand->number))
      return NO_MATCH;
  } else if (core.start == word.start) {
    return result;
  }
  operand->text = copy_span(syntax, word);
  return result == FAILED ? FAILED : MATCHED;
}

static bool add_operand(wf_syntax *syntax, draft *out, wf_span word,
                        wf_operand operand) {
  if (out->instruction->operand_count == OPERAND_LIMIT)
    return wf_syntax_error(syntax, word.start, "more than %d operands",
                           OPERAND_LIMIT);
  out->operands[out->instruction->operand_count++] = operand;
  return true;
}

static void add_modifier(draft *out, wf_span word) {
  if (out->modifiers.length)
    wf_append(&out->modifiers, " ");
  wf_append_bytes(&out->modifiers, word.start, wf_span_length(word));
}

static bool read_scope(wf_syntax *syntax, wf_span value, uint8_t *scope) {
  size_t length = wf_span_length(value);
  for (*scope = 0; wf_scope_names[*scope]; ++*scope)
    if (strlen(wf_scope_names[*scope]) == length &&
        strncasecmp(value.start, wf_scope_names[*scope], length) == 0)
      return true;
  const char *word = copy_span(syntax, value);
  return wf_syntax_error(
      syntax, value.start, "unknown scope '%s'%s", word,
      wf_suggestion(syntax->arena, word, wf_scope_names, *scope));
}

static bool read_named_value(wf_syntax *syntax, draft *out, wf_span name,
                             wf_span value) {
  wf_instruction *instruction = out->instruction;
  bool second = wf_span_is(name, "offset1");
  int64_t number = 0;
  if ((second || wf_span_is(name, "offset") || wf_span_is(name, "offset0")) &&
      evaluate(syntax, value, &number)) {
    *(second ? &instruction->offset1 : &instruction->offset) = (int32_t)number;
  } else if (wf_span_is(name, "scope")) {
    return read_scope(syntax, value, &instruction->scope);
  } else if (wf_span_is(name, "th")) {
    char *hint = copy_span(syntax, value);
    for (char *at = hint; *at; at++)
      if (*at >= 'a' && *at <= 'z')
        *at -= 'a' - 'A';
    instruction->hint = hint;
  } else {
    add_modifier(out, (wf_span){name.start, value.end});
  }
  return true;
}

static bool read_bit(wf_span word, wf_instruction *instruction) {
  for (int bit = 0; wf_bit_names[bit]; bit++)
    if (wf_span_is(word, wf_bit_names[bit])) {
      instruction->bits |= 1U << bit;
      return true;
    }
  return false;
}

static bool is_operator(char c) {
  return c == '+' || c == '*' || c == '/' || c == '&' || c == '<' || c == '>' ||
         c == '-' || c == ':';
}

// A word ends at a comma or a blank outside brackets, unless the blank is next
// to an operator, as in "4 * N" and "offset: 8".
static bool take_word(wf_syntax *syntax, wf_span *rest, wf_span *word) {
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
      const char *next = wf_trim_span((wf_span){at, rest->end}).start;
      bool joined = next + 1 < rest->end && is_operator(*next) &&
                    next[1] != ':' && (*next != '-' || wf_is_blank(next[1]));
      if (!joined && !is_operator(at[-1]))
        break;
      at = next > at ? next - 1 : at;
    }
  }
  if (depth > 0)
    return wf_syntax_error(syntax, rest->start, "a bracket is not closed");
  *word = (wf_span){rest->start, at};
  *rest = wf_trim_span((wf_span){at, rest->end});
  return true;
}

static bool take_comma(wf_span *rest) {
  if (rest->start == rest->end || *rest->start != ',')
    return false;
  *rest = wf_trim_span((wf_span){rest->start + 1, rest->end});
  return true;
}

// "[v0, v2]": an image's addresses, or the long way to write "s[0:1]".
static bool read_register_list(wf_syntax *syntax, draft *out, wf_span list) {
  wf_instruction *instruction = out->instruction;
  int first = instruction->operand_count;
  wf_span rest = wf_trim_span((wf_span){list.start + 1, list.end - 1});
  do {
    wf_span word = {0};
    wf_operand operand = {0};
    if (!take_word(syntax, &rest, &word))
      return false;
    match result = read_value(syntax, word, &operand);
    if (result == NO_MATCH)
      return wf_syntax_error(syntax, word.start, "expected a register");
    if (result == FAILED)
      return false;
    wf_operand *run = &out->operands[first];
    if (instruction->operand_count > first && run->kind == operand.kind &&
        (instruction->opcode->unit != WF_UNIT_IMAGE || first != 1) &&
        run->number + run->width == operand.number &&
        run->width + operand.width <= WIDTH_LIMIT)
      run->width = (uint8_t)(run->width + operand.width);
    else if (!add_operand(syntax, out, word, operand))
      return false;
  } while (take_comma(&rest));
  return true;
}

static bool read_word(wf_syntax *syntax, draft *out, wf_span word,
                      bool operand_expected) {
  bool is_memory = out->instruction->opcode->unit >= WF_UNIT_SMEM;
  if (is_memory && !operand_expected && read_bit(word, out->instruction))
    return true;
  if (word.start[0] == '[' && word.end[-1] == ']')
    return read_register_list(syntax, out, word);
  wf_operand operand = {0};
  match result = read_value(syntax, word, &operand);
  if (result != NO_MATCH)
    return result == MATCHED && add_operand(syntax, out, word, operand);
  wf_span rest = word;
  wf_span name = wf_take_name(&rest);
  if (rest.start < rest.end && *rest.start == ':')
    return read_named_value(syntax, out, name,
                            wf_trim_span((wf_span){rest.start + 1, rest.end}));
  if (is_memory && read_bit(word, out->instruction))
    return true;
  if (!operand_expected) {
    add_modifier(out, word);
    return true;
  }
  operand =
      (wf_operand){.kind = WF_OPERAND_SYMBOL, .text = copy_span(syntax, word)};
  return add_operand(syntax, out, word, operand);
}

static bool starts_second_half(wf_span rest) {
  return wf_span_length(rest) >= 2 && rest.start[0] == ':' &&
         rest.start[1] == ':';
}

// Reads up to the end of `rest`, or to its "::".
static bool read_words(wf_syntax *syntax, wf_span *rest,
                       wf_instruction *instruction) {
  draft out;
  out.instruction = instruction;
  out.modifiers = (wf_text){.arena = syntax->arena};
  bool operand_expected = true;
  while (rest->start < rest->end && !starts_second_half(*rest)) {
    wf_span word = {0};
    if (!take_word(syntax, rest, &word))
      return false;
    if (word.start == word.end)
      return wf_syntax_error(syntax, word.start, "expected an operand");
    if (!read_word(syntax, &out, word, operand_expected))
      return false;
    operand_expected = take_comma(rest);
  }
  if (instruction->operand_count)
    instruction->operands =
        WF_COPY(syntax->arena, out.operands, instruction->operand_count);
  if (out.modifiers.length)
    instruction->modifiers = wf_text_string(&out.modifiers);
  return true;
}

// One "vmcnt(0)" of s_waitcnt. "vmcnt_sat(99)" saturates instead of failing.
static bool read_wait_field(wf_syntax *syntax, wf_span *rest, wf_wait *wait) {
  static const char *const names[] = {"vmcnt",     "expcnt",     "lgkmcnt",
                                      "vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"};
  static const wf_counter counters[] = {WF_VMCNT, WF_EXPCNT, WF_LGKMCNT};
  wf_span name = wf_take_name(rest);
  int field = 0;
  while (field < WF_COUNT(names) && !wf_span_is(name, names[field]))
    field++;
  if (field == WF_COUNT(names)) {
    const char *word = copy_span(syntax, name);
    return wf_syntax_error(
        syntax, name.start, "s_waitcnt has no counter '%s'%s", word,
        wf_suggestion(syntax->arena, word, names, WF_COUNT(counters)));
  }
  const char *end = rest->start;
  for (int depth = 0; end < rest->end && (depth > 0 || end == rest->start);
       end++)
    depth += (*end == '(') - (*end == ')');
  wf_counter counter = counters[field % WF_COUNT(counters)];
  int limit = wf_waitcnt_limit(syntax->family, counter);
  int64_t count = 0;
  if (!evaluate(syntax, (wf_span){rest->start, end}, &count) || count < 0 ||
      (count > limit && field < WF_COUNT(counters)))
    return wf_syntax_error(syntax, name.start,
                           "expected %s(N), where N is 0 to %d on %s",
                           names[field], limit, wf_family_name(syntax->family));
  wf_add_to_wait(wait, counter, count < limit ? (int)count : limit, limit);
  while (end < rest->end && (wf_is_blank(*end) || *end == '&' || *end == ','))
    end++;
  rest->start = end;
  return true;
}

static bool read_wait(wf_syntax *syntax, wf_span rest,
                      wf_instruction *instruction) {
  const char *name = instruction->opcode->name;
  if (wf_starts_with(name, "s_waitcnt_") &&
      !(wf_span_is(wf_take_name(&rest), "null") && take_comma(&rest)))
    return true; // The count is in a register, so nothing can be relied on.
  int64_t immediate = 0;
  if (evaluate(syntax, rest, &immediate) || strcmp(name, "s_wait_idle") == 0) {
    instruction->wait =
        wf_decode_wait(syntax->family, name, (unsigned)immediate & 0xffff);
    return true;
  }
  if (strcmp(name, "s_waitcnt") != 0 || rest.start == rest.end)
    return wf_syntax_error(syntax, rest.start, "%s needs a count", name);
  while (rest.start < rest.end)
    if (!read_wait_field(syntax, &rest, &instruction->wait))
      return false;
  return true;
}

static bool read_half(wf_syntax *syntax, wf_span *rest,
                      wf_instruction *instruction) {
  wf_span name = wf_take_name(rest);
  if (name.start == name.end || wf_is_digit(*name.start))
    return wf_syntax_error(syntax, name.start,
                           "expected an instruction, a label or a directive");
  const wf_opcode *opcode = wf_intern_opcode(syntax, name);
  if (opcode->unit == WF_UNIT_LABEL || opcode->unit == WF_UNIT_MARKER)
    return wf_syntax_error(syntax, name.start, "'%s' is not an instruction",
                           opcode->name);
  *instruction = (wf_instruction){.opcode = opcode, .line = syntax->line};
  if (opcode->unit != WF_UNIT_UNKNOWN && opcode->unit != WF_UNIT_WAIT)
    return read_words(syntax, rest, instruction);
  wf_span words = *rest;
  rest->start = rest->end;
  if (opcode->unit == WF_UNIT_WAIT)
    return read_wait(syntax, words, instruction);
  if (words.start < words.end)
    instruction->modifiers = copy_span(syntax, words);
  return true;
}

bool wf_read_instruction(wf_syntax *syntax, wf_span text,
                         wf_instruction *instruction) {
  if (!read_half(syntax, &text, instruction))
    return false;
  if (text.start == text.end)
    return true;
  text = wf_trim_span((wf_span){text.start + 2, text.end});
  wf_instruction *dual = WF_NEW(syntax->arena, wf_instruction, 1);
  instruction->dual = dual;
  return read_half(syntax, &text, dual) &&
         (text.start == text.end ||
          wf_syntax_error(syntax, text.start, "a second '::'"));
}

bool wf_read_marker(wf_syntax *syntax, wf_span comment,
                    wf_instruction *instruction) {
  wf_span rest = wf_trim_span(comment);
  wf_span name = wf_take_name(&rest);
  bool has_symbol = wf_span_is(name, "out") || wf_span_is(name, "lds");
  if (!has_symbol && !wf_span_is(name, "use") && !wf_span_is(name, "pin"))
    return false;
  wf_operand operands[OPERAND_LIMIT] = {0};
  int count = 0;
  wf_span word = {0};
  if (has_symbol) {
    if (!take_word(syntax, &rest, &word))
      return false;
    operands[count++] = (wf_operand){.kind = WF_OPERAND_SYMBOL,
                                     .text = copy_span(syntax, word)};
  }
  do {
    if (count == OPERAND_LIMIT || !take_word(syntax, &rest, &word) ||
        read_register(syntax, word, &operands[count]) != MATCHED)
      return false;
    count++;
    take_comma(&rest);
  } while (rest.start < rest.end);
  *instruction =
      (wf_instruction){.opcode = wf_intern_opcode(syntax, name),
                       .operands = WF_COPY(syntax->arena, operands, count),
                       .operand_count = count,
                       .line = syntax->line};
  return true;
}

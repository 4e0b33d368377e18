// Reads one instruction: its mnemonic, then words that are operands or
// modifiers. What a word is follows from its own spelling and from whether a
// comma precedes it, so no table of operand lists is needed.
#include "isa/statement.h"

#include "isa/expression.h"
#include "isa/modifiers.h"
#include "isa/operand.h"
#include "isa/wait.h"

#include <string.h>

enum { OPERAND_LIMIT = 32, MNEMONIC_LIMIT = 96 };

// An instruction while its words are being read.
typedef struct draft {
  wf_instruction *instruction;
  wf_operand operands[OPERAND_LIMIT];
  wf_text modifiers;
} draft;

const wf_opcode *wf_intern_opcode(wf_syntax *syntax, wf_isa_span name) {
  size_t length = wf_span_length(name);
  length = length < MNEMONIC_LIMIT ? length : MNEMONIC_LIMIT;
  const wf_name *known =
      wf_find_name(&syntax->opcode_numbers, name.start, length);
  if (known)
    return syntax->opcodes.items[known->value];
  const wf_opcode *opcode = wf_opcode_named(
      syntax->lasting, wf_copy_text(syntax->scratch, name.start, length));
  // llc 21 gives gfx1250 the waits of gfx12, for counters that it lacks.
  wf_family family = wf_family_has(syntax->family, WF_HAS_SPLIT_COUNTERS) &&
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

static bool is_access(wf_unit unit) {
  return unit >= WF_UNIT_SMEM && unit <= WF_UNIT_DS;
}

static bool add_operand(wf_syntax *syntax, draft *out, wf_isa_span word,
                        wf_operand operand) {
  if (out->instruction->operand_count == OPERAND_LIMIT)
    return wf_syntax_error(syntax, word.start, "more than %d operands",
                           OPERAND_LIMIT);
  out->operands[out->instruction->operand_count++] = operand;
  return true;
}

static void add_modifier(draft *out, wf_isa_span word) {
  if (out->modifiers.length)
    wf_append(&out->modifiers, " ");
  wf_append_bytes(&out->modifiers, word.start, wf_span_length(word));
}

static bool read_scope(wf_syntax *syntax, wf_isa_span value, uint8_t *scope) {
  size_t length = wf_span_length(value);
  for (*scope = 0; wf_scope_names[*scope]; ++*scope)
    if (strlen(wf_scope_names[*scope]) == length &&
        strncasecmp(value.start, wf_scope_names[*scope], length) == 0)
      return true;
  const char *word = wf_copy_span(syntax, value);
  return wf_syntax_error(
      syntax, value.start, "unknown scope '%s'%s", word,
      wf_suggestion(syntax->arena, word, wf_scope_names, *scope));
}

static bool read_named_value(wf_syntax *syntax, draft *out, wf_isa_span name,
                             wf_isa_span value) {
  wf_instruction *instruction = out->instruction;
  bool second = wf_span_is(name, "offset1");
  int64_t number = 0;
  if ((second || wf_span_is(name, "offset") || wf_span_is(name, "offset0")) &&
      wf_evaluate_constant(syntax, value, &number)) {
    *(second ? &instruction->offset1 : &instruction->offset) = (int32_t)number;
  } else if (wf_span_is(name, "scope")) {
    return read_scope(syntax, value, &instruction->scope);
  } else if (wf_span_is(name, "th")) {
    char *hint = wf_copy_span(syntax, value);
    for (char *at = hint; *at; at++)
      if (*at >= 'a' && *at <= 'z')
        *at -= 'a' - 'A';
    instruction->hint = hint;
  } else {
    add_modifier(out, (wf_isa_span){name.start, value.end});
  }
  return true;
}

// "[v0, v2]": an image's addresses, or the long way to write "s[0:1]".
static bool read_register_list(wf_syntax *syntax, draft *out,
                               wf_isa_span list) {
  wf_instruction *instruction = out->instruction;
  int first = instruction->operand_count;
  wf_isa_span rest = wf_trim_span((wf_isa_span){list.start + 1, list.end - 1});
  do {
    wf_isa_span word = {0};
    wf_operand operand = {0};
    if (!wf_take_word(syntax, &rest, &word))
      return false;
    wf_isa_match result = wf_match_operand(syntax, word, &operand);
    if (result == WF_NO_MATCH)
      return wf_syntax_error(syntax, word.start, "expected a register");
    if (result == WF_MATCH_FAILED)
      return false;
    wf_operand *run = &out->operands[first];
    if (instruction->operand_count > first && run->kind == operand.kind &&
        (instruction->opcode->unit != WF_UNIT_IMAGE || first != 1) &&
        run->number + run->width == operand.number &&
        run->width + operand.width <= WF_OPERAND_WIDTH_LIMIT)
      run->width = (uint8_t)(run->width + operand.width);
    else if (!add_operand(syntax, out, word, operand))
      return false;
  } while (wf_take_comma(&rest));
  return true;
}

static bool read_modifier(wf_syntax *syntax, draft *out, wf_isa_span word) {
  wf_unit unit = out->instruction->opcode->unit;
  wf_isa_span rest = word;
  wf_isa_span name = wf_take_name(&rest);
  if (is_access(unit) && !wf_check_modifier(syntax, unit, name))
    return false;
  if (rest.start < rest.end && *rest.start == ':')
    return read_named_value(
        syntax, out, name,
        wf_trim_span((wf_isa_span){rest.start + 1, rest.end}));
  int bit = is_access(unit) ? wf_span_index(word, wf_bit_names) : -1;
  if (bit >= 0)
    out->instruction->bits |= 1U << bit;
  else
    add_modifier(out, word);
  return true;
}

static bool read_word(wf_syntax *syntax, draft *out, wf_isa_span word,
                      bool operand_expected) {
  const wf_opcode *opcode = out->instruction->opcode;
  if (is_access(opcode->unit) && !operand_expected && !wf_is_digit(*word.start))
    return read_modifier(syntax, out, word);
  if (word.start[0] == '[' && word.end[-1] == ']')
    return read_register_list(syntax, out, word);
  wf_operand operand = {0};
  wf_isa_match result = wf_match_operand(syntax, word, &operand);
  if (result != WF_NO_MATCH)
    return result == WF_MATCHED && add_operand(syntax, out, word, operand);
  wf_isa_span rest = word;
  wf_take_name(&rest);
  if (!operand_expected || (rest.start < rest.end && *rest.start == ':') ||
      opcode->verb == WF_VERB_CACHE ||
      (is_access(opcode->unit) && wf_span_index(word, wf_bit_names) >= 0))
    return read_modifier(syntax, out, word);
  operand = (wf_operand){.kind = WF_OPERAND_SYMBOL,
                         .text = wf_copy_span(syntax, word)};
  // Only an offset, which comes late, can be a symbol.
  if (is_access(opcode->unit) && out->instruction->operand_count < 2 &&
      opcode->verb != WF_VERB_OTHER)
    return wf_syntax_error(syntax, word.start, "'%s' is not a register",
                           operand.text);
  return add_operand(syntax, out, word, operand);
}

static bool starts_second_half(wf_isa_span rest) {
  return wf_span_length(rest) >= 2 && rest.start[0] == ':' &&
         rest.start[1] == ':';
}

// Reads up to the end of `rest`, or to its "::".
static bool read_words(wf_syntax *syntax, wf_isa_span *rest,
                       wf_instruction *instruction) {
  draft out;
  out.instruction = instruction;
  out.modifiers = (wf_text){.arena = syntax->arena};
  bool operand_expected = true;
  while (rest->start < rest->end && !starts_second_half(*rest)) {
    wf_isa_span word = {0};
    if (!wf_take_word(syntax, rest, &word))
      return false;
    if (word.start == word.end)
      return wf_syntax_error(syntax, word.start, "expected an operand");
    if (!read_word(syntax, &out, word, operand_expected))
      return false;
    operand_expected = wf_take_comma(rest);
    if (operand_expected && rest->start == rest->end)
      return wf_syntax_error(syntax, rest->start, "expected an operand");
  }
  wf_verb verb = instruction->opcode->verb;
  if (!instruction->operand_count && verb != WF_VERB_NONE &&
      verb < WF_VERB_CACHE)
    return wf_syntax_error(syntax, rest->start, "%s needs operands",
                           instruction->opcode->name);
  if (instruction->operand_count)
    instruction->operands =
        WF_COPY(syntax->arena, out.operands, instruction->operand_count);
  if (out.modifiers.length)
    instruction->modifiers = wf_text_string(&out.modifiers);
  return true;
}

// One "vmcnt(0)" of s_waitcnt. "vmcnt_sat(99)" saturates instead of failing.
static bool read_wait_field(wf_syntax *syntax, wf_isa_span *rest,
                            wf_wait *wait) {
  static const char *const names[] = {"vmcnt",     "expcnt",     "lgkmcnt",
                                      "vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"};
  static const wf_counter counters[] = {WF_VMCNT, WF_EXPCNT, WF_LGKMCNT};
  wf_isa_span name = wf_take_name(rest);
  int field = 0;
  while (field < WF_COUNT(names) && !wf_span_is(name, names[field]))
    field++;
  if (field == WF_COUNT(names)) {
    const char *word = wf_copy_span(syntax, name);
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
  if (!wf_evaluate_constant(syntax, (wf_isa_span){rest->start, end}, &count) ||
      count < 0 || (count > limit && field < WF_COUNT(counters)))
    return wf_syntax_error(syntax, name.start,
                           "expected %s(N), where N is 0 to %d on %s",
                           names[field], limit, wf_family_name(syntax->family));
  wf_add_to_wait(wait, counter, count < limit ? (int)count : limit, limit);
  while (end < rest->end && (wf_is_blank(*end) || *end == '&' || *end == ','))
    end++;
  rest->start = end;
  return true;
}

static bool read_wait(wf_syntax *syntax, wf_isa_span rest,
                      wf_instruction *instruction) {
  const char *name = instruction->opcode->name;
  if (wf_starts_with(name, "s_waitcnt_") &&
      !(wf_span_is(wf_take_name(&rest), "null") && wf_take_comma(&rest)))
    return true; // The count is in a register, so nothing can be relied on.
  int64_t immediate = 0;
  if (wf_evaluate_constant(syntax, rest, &immediate) ||
      strcmp(name, "s_wait_idle") == 0) {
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

static bool read_half(wf_syntax *syntax, wf_isa_span *rest,
                      wf_instruction *instruction) {
  wf_isa_span name = wf_take_name(rest);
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
  wf_isa_span words = *rest;
  rest->start = rest->end;
  if (opcode->unit == WF_UNIT_WAIT)
    return read_wait(syntax, words, instruction);
  if (words.start < words.end)
    instruction->modifiers = wf_copy_span(syntax, words);
  return true;
}

bool wf_read_instruction(wf_syntax *syntax, wf_isa_span text,
                         wf_instruction *instruction) {
  if (!read_half(syntax, &text, instruction))
    return false;
  if (text.start == text.end)
    return true;
  text = wf_trim_span((wf_isa_span){text.start + 2, text.end});
  wf_instruction *dual = WF_NEW(syntax->arena, wf_instruction, 1);
  instruction->dual = dual;
  return read_half(syntax, &text, dual) &&
         (text.start == text.end ||
          wf_syntax_error(syntax, text.start, "a second '::'"));
}

bool wf_read_marker(wf_syntax *syntax, wf_isa_span comment,
                    wf_instruction *instruction) {
  wf_isa_span rest = wf_trim_span(comment);
  wf_isa_span name = wf_take_name(&rest);
  bool has_symbol = wf_span_is(name, "out") || wf_span_is(name, "lds");
  if (!has_symbol && !wf_span_is(name, "use") && !wf_span_is(name, "pin"))
    return false;
  wf_operand operands[OPERAND_LIMIT] = {0};
  int count = 0;
  wf_isa_span word = {0};
  if (has_symbol) {
    if (!wf_take_word(syntax, &rest, &word))
      return false;
    operands[count++] = (wf_operand){.kind = WF_OPERAND_SYMBOL,
                                     .text = wf_copy_span(syntax, word)};
  }
  do {
    if (count == OPERAND_LIMIT || !wf_take_word(syntax, &rest, &word) ||
        wf_match_register(syntax, word, &operands[count]) != WF_MATCHED)
      return false;
    count++;
    wf_take_comma(&rest);
  } while (rest.start < rest.end);
  *instruction =
      (wf_instruction){.opcode = wf_intern_opcode(syntax, name),
                       .operands = WF_COPY(syntax->arena, operands, count),
                       .operand_count = count,
                       .line = syntax->line};
  return true;
}

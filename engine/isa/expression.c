// Evaluates constant expressions by precedence climbing, with the precedences
// of the GNU assembler. Arithmetic wraps at 64 bits.
#include "isa/expression.h"

enum { NESTING_LIMIT = 64 };

typedef struct expression {
  const wf_names *symbols;
  const char *at, *end;
  int depth;
} expression;

static bool read_binary(expression *text, int weakest, uint64_t *value);

static char peek(expression *text) {
  while (text->at < text->end && (*text->at == ' ' || *text->at == '\t'))
    text->at++;
  return text->at < text->end ? *text->at : (char)0;
}

static bool read_number(const char *at, const char *end, uint64_t *value) {
  unsigned base = 10;
  if (end - at > 1 && at[0] == '0') {
    base = (at[1] | 32) == 'x' ? 16 : (at[1] | 32) == 'b' ? 2 : 8;
    at += base == 8 ? 1 : 2;
  }
  if (at == end)
    return false;
  for (*value = 0; at < end; at++) {
    unsigned digit =
        (unsigned)(wf_is_digit(*at) ? *at - '0' : (*at | 32) - 'a' + 10);
    if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
        __builtin_add_overflow(*value, digit, value))
      return false;
  }
  return true;
}

static bool read_word(expression *text, uint64_t *value) {
  const char *start = text->at;
  while (text->at < text->end && wf_is_name_character(*text->at))
    text->at++;
  if (start == text->at)
    return false;
  if (wf_is_digit(*start))
    return read_number(start, text->at, value);
  const wf_name *name =
      wf_find_name(text->symbols, start, (size_t)(text->at - start));
  if (name)
    *value = (uint64_t)name->value;
  return name != NULL;
}

static bool read_unary(expression *text, uint64_t *value) {
  char sign = peek(text);
  if (sign != '(' && sign != '-' && sign != '+' && sign != '~')
    return read_word(text, value);
  text->at++;
  if (++text->depth > NESTING_LIMIT ||
      !(sign == '(' ? read_binary(text, 1, value) : read_unary(text, value)))
    return false;
  text->depth--;
  if (sign == '(') {
    if (peek(text) != ')')
      return false;
    text->at++;
  }
  *value = sign == '-' ? -*value : sign == '~' ? ~*value : *value;
  return true;
}

static int precedence(char sign) {
  switch (sign) {
  case '*':
  case '/':
  case '%':
  case '<':
  case '>':
    return 3;
  case '|':
  case '&':
  case '^':
    return 2;
  case '+':
  case '-':
    return 1;
  default:
    return 0;
  }
}

static bool apply(char sign, uint64_t *left, uint64_t right) {
  if ((sign == '/' || sign == '%') && (right == 0 || right == UINT64_MAX))
    return false;
  switch (sign) {
  case '*':
    *left *= right;
    break;
  case '/':
    *left = (uint64_t)((int64_t)*left / (int64_t)right);
    break;
  case '%':
    *left = (uint64_t)((int64_t)*left % (int64_t)right);
    break;
  case '<':
    *left <<= right & 63;
    break;
  case '>':
    *left >>= right & 63;
    break;
  case '|':
    *left |= right;
    break;
  case '&':
    *left &= right;
    break;
  case '^':
    *left ^= right;
    break;
  case '+':
    *left += right;
    break;
  default:
    *left -= right;
  }
  return true;
}

static bool read_binary(expression *text, int weakest, uint64_t *value) {
  if (!read_unary(text, value))
    return false;
  for (char sign = peek(text); precedence(sign) >= weakest; sign = peek(text)) {
    text->at++;
    if (sign == '<' || sign == '>') {
      if (text->at == text->end || *text->at != sign)
        return false;
      text->at++;
    }
    uint64_t right = 0;
    if (!read_binary(text, precedence(sign) + 1, &right) ||
        !apply(sign, value, right))
      return false;
  }
  return true;
}

bool wf_evaluate_constant(const wf_syntax *syntax, wf_isa_span span,
                          int64_t *value) {
  expression text = {&syntax->symbols, span.start, span.end, 0};
  uint64_t result = 0;
  if (!read_binary(&text, 1, &result) || peek(&text))
    return false;
  *value = (int64_t)result;
  return true;
}

// Bitwise functions and shifts are exact on partly known words. Sums and
// products are known below their lowest junk bit; the rest need every bit.
#include "opcodes/word.h"

#include "graph/memory.h"

#include <assert.h>
#include <math.h>

static const wf_word junk;

wf_history wf_join_histories(wf_history a, wf_history b) {
  if (!b.loaded)
    return a;
  for (int group = 0; group < WF_CHAIN_GROUPS; group++)
    if (a.chain[group] > b.chain[group])
      b.chain[group] = a.chain[group];
  b.computed |= a.computed;
  return b;
}

static wf_word partly(uint64_t bits, uint64_t known) {
  return (wf_word){.bits = bits & known, .known = known};
}

static wf_word invert(wf_word a) {
  return partly(~a.bits, a.known);
}

static wf_word both(wf_word a, wf_word b) {
  uint64_t ones = a.bits & b.bits;
  return partly(ones, ones | invert(a).bits | invert(b).bits);
}

static wf_word either(wf_word a, wf_word b) {
  return invert(both(invert(a), invert(b)));
}

static uint64_t extend_sign(uint64_t bits, unsigned width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  return ((bits & wf_low_bits(width)) ^ sign) - sign;
}

static wf_word extend(wf_word a, wf_type type) {
  if (!type.is_signed)
    return wf_narrow(a, type.width);
  return partly(extend_sign(a.bits, type.width),
                extend_sign(a.known, type.width));
}

// The number of a bit, as a shift takes it from its operand; -1 if it is junk.
static int bit_number(wf_type type, wf_word amount) {
  unsigned mask = type.width - 1U;
  return (amount.known & mask) == mask ? (int)(amount.bits & mask) : -1;
}

static wf_word shift_left(wf_word a, int count) {
  if (count < 0)
    return junk;
  return partly(a.bits << count,
                a.known << count | wf_low_bits((unsigned)count));
}

static wf_word shift_right(wf_word a, int count, bool is_signed) {
  if (count < 0)
    return junk;
  return extend(partly(a.bits >> count, a.known >> count),
                (wf_type){(uint8_t)(64 - count), is_signed});
}

static wf_word with_bit(wf_word a, int number, bool value) {
  if (number < 0)
    return junk;
  wf_word bit = wf_known_word(UINT64_C(1) << number);
  return value ? either(a, bit) : both(a, invert(bit));
}

static wf_word bit_of(wf_word a, int number) {
  return number < 0 ? junk : wf_narrow(shift_right(a, number, false), 1);
}

static wf_word carry_chain(uint64_t bits, wf_word a, wf_word b) {
  uint64_t unknown = ~(a.known & b.known);
  return partly(bits, (unknown & -unknown) - 1);
}

static wf_word equality(bool wanted, wf_word a, wf_word b) {
  if ((a.bits ^ b.bits) & a.known & b.known)
    return wf_known_word(!wanted);
  if (wf_is_known(a) && wf_is_known(b))
    return wf_known_word(wanted);
  return wf_narrow(junk, 1);
}

static uint64_t reverse(uint64_t bits, unsigned width) {
  uint64_t reversed = 0;
  for (unsigned bit = 0; bit < width; bit++)
    reversed = reversed << 1 | (bits >> bit & 1);
  return reversed;
}

// All ones if there is none.
static uint64_t first_one(uint64_t bits) {
  return (uint64_t)(__builtin_ffsll((long long)bits) - 1);
}

// The result of a function that needs every bit of both operands.
static wf_word exactly(uint64_t bits, wf_word a, wf_word b) {
  return wf_is_known(a) && wf_is_known(b) ? wf_known_word(bits) : junk;
}

static wf_word truth(bool holds, wf_word a, wf_word b) {
  return wf_narrow(exactly(holds, a, b), 1);
}

static bool is_less(wf_type type, uint64_t a, uint64_t b) {
  return type.is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static_assert(WF_ALU_FLOAT_MINIMUM - WF_ALU_FLOAT_ADD ==
                  WF_RMW_FMINIMUM - WF_RMW_FADD,
              "they are in one order");

typedef union single {
  uint32_t bits;
  float value;
} single;

static float float_of(uint64_t bits) {
  return (single){.bits = (uint32_t)bits}.value;
}

// Denormals are kept, and a NaN is the one that wf_apply_rmw makes.
static uint64_t bits_of(float value) {
  return isnan(value) ? WF_QUIET_NAN : (single){.value = value}.bits;
}

static wf_word apply_to_floats(wf_alu function, wf_word a, wf_word b) {
  float x = float_of(a.bits), y = float_of(b.bits);
  if (function == WF_ALU_BYTE_TO_FLOAT)
    a = wf_narrow(a, 8);
  if (function <= WF_ALU_TO_FLOAT)
    return exactly(bits_of((float)a.bits), a, b);
  if (function == WF_ALU_FLOAT_MULTIPLY)
    return exactly(bits_of(x * y), a, b);
  if (function >= WF_ALU_ORDERED)
    return truth(!isunordered(x, y) == (function == WF_ALU_ORDERED), a, b);
  wf_rmw rmw = (wf_rmw)(function - WF_ALU_FLOAT_ADD + WF_RMW_FADD);
  return exactly(wf_apply_rmw(rmw, (uint32_t)a.bits, (uint32_t)b.bits), a, b);
}

static wf_word apply(wf_alu function, wf_type type, wf_word a, wf_word b) {
  wf_type of_24_bits = {24, type.is_signed};
  uint64_t x = a.bits, y = b.bits;
  switch (function) {
  case WF_ALU_NONE:
  case WF_ALU_SECOND:
    break;
  case WF_ALU_NOT:
    return invert(a);
  case WF_ALU_REVERSE:
    return exactly(reverse(x, type.width), a, b);
  case WF_ALU_COUNT_ONES:
    return exactly(
        (uint64_t)__builtin_popcountll(wf_narrow(a, type.width).bits), a, b);
  case WF_ALU_FIRST_ONE:
    return exactly(first_one(wf_narrow(a, type.width).bits), a, b);
  case WF_ALU_EXTEND_8:
    return extend(a, (wf_type){8, true});
  case WF_ALU_EXTEND_16:
    return extend(a, (wf_type){16, true});
  case WF_ALU_AND:
    return both(a, b);
  case WF_ALU_OR:
    return either(a, b);
  case WF_ALU_XOR:
    return partly(x ^ y, a.known & b.known);
  case WF_ALU_AND_NOT:
    return both(a, invert(b));
  case WF_ALU_OR_NOT:
    return either(a, invert(b));
  case WF_ALU_NAND:
    return invert(both(a, b));
  case WF_ALU_NOR:
    return invert(either(a, b));
  case WF_ALU_XNOR:
    return partly(~(x ^ y), a.known & b.known);
  case WF_ALU_SHIFT_LEFT:
    return shift_left(a, bit_number(type, b));
  case WF_ALU_SHIFT_RIGHT:
    return shift_right(a, bit_number(type, b), type.is_signed);
  case WF_ALU_ADD:
    return carry_chain(x + y, a, b);
  case WF_ALU_SUBTRACT:
    return carry_chain(x - y, a, b);
  case WF_ALU_MULTIPLY:
    return carry_chain(x * y, a, b);
  case WF_ALU_MULTIPLY_24:
    a = extend(a, of_24_bits);
    b = extend(b, of_24_bits);
    return carry_chain(a.bits * b.bits, a, b);
  case WF_ALU_MULTIPLY_HIGH:
    return exactly(x * y >> 32, a, b);
  case WF_ALU_MINIMUM:
    return exactly(is_less(type, x, y) ? x : y, a, b);
  case WF_ALU_MAXIMUM:
    return exactly(is_less(type, x, y) ? y : x, a, b);
  case WF_ALU_INCREMENT:
    return exactly(is_less(type, x, y) ? x + 1 : 0, a, b);
  case WF_ALU_DECREMENT:
    return exactly(!x || is_less(type, y, x) ? y : x - 1, a, b);
  case WF_ALU_SUBTRACT_IF_ENOUGH:
    return exactly(is_less(type, x, y) ? x : x - y, a, b);
  case WF_ALU_SUBTRACT_TO_ZERO:
    return exactly(is_less(type, x, y) ? 0 : x - y, a, b);
  case WF_ALU_BYTE_TO_FLOAT:
  case WF_ALU_TO_FLOAT:
  case WF_ALU_FLOAT_ADD:
  case WF_ALU_FLOAT_SUBTRACT:
  case WF_ALU_FLOAT_MAXIMUM_NUMBER:
  case WF_ALU_FLOAT_MINIMUM_NUMBER:
  case WF_ALU_FLOAT_MAXIMUM:
  case WF_ALU_FLOAT_MINIMUM:
  case WF_ALU_FLOAT_MULTIPLY:
  case WF_ALU_ORDERED:
  case WF_ALU_UNORDERED:
    return apply_to_floats(function, a, b);
  case WF_ALU_MASK:
    return exactly(wf_low_bits((unsigned)x & (type.width - 1U))
                       << (y & (type.width - 1U)),
                   a, b);
  case WF_ALU_SET_BIT:
  case WF_ALU_CLEAR_BIT:
    return with_bit(a, bit_number(type, b), function == WF_ALU_SET_BIT);
  case WF_ALU_EQUAL:
  case WF_ALU_UNEQUAL:
    return equality(function == WF_ALU_EQUAL, a, b);
  case WF_ALU_LESS:
  case WF_ALU_AT_LEAST:
    return truth(is_less(type, x, y) == (function == WF_ALU_LESS), a, b);
  case WF_ALU_GREATER:
  case WF_ALU_AT_MOST:
    return truth(is_less(type, y, x) == (function == WF_ALU_GREATER), a, b);
  case WF_ALU_BIT_IS_0:
    return bit_of(invert(a), bit_number(type, b));
  case WF_ALU_BIT_IS_1:
    return bit_of(a, bit_number(type, b));
  }
  assert(false && "a function that computes nothing");
  return junk;
}

wf_word wf_compute(wf_alu function, wf_type type, wf_word a, wf_word b) {
  assert(type.width == 16 || type.width == 32 || type.width == 64);
  if (function == WF_ALU_SECOND)
    return b;
  wf_word result = wf_narrow(
      apply(function, type, extend(a, type), extend(b, type)), type.width);
  // A comparison has two results, so it starts no chain of new values.
  if (function < WF_ALU_EQUAL && (a.history.loaded || b.history.loaded)) {
    result.history = wf_join_histories(a.history, b.history);
    result.history.computed = true;
  }
  return result;
}

wf_word wf_select_word(wf_word condition, wf_word if_set, wf_word if_clear) {
  if (condition.known & 1)
    return condition.bits & 1 ? if_set : if_clear;
  return partly(if_set.bits,
                if_set.known & if_clear.known & ~(if_set.bits ^ if_clear.bits));
}

wf_word wf_extract_field(wf_type type, wf_word word, wf_word offset,
                         wf_word width) {
  if (!wf_is_known(width))
    return junk;
  if (width.bits == 0)
    return wf_known_word(0);
  wf_word shifted = wf_compute(WF_ALU_SHIFT_RIGHT, type, word, offset);
  if (width.bits >= type.width)
    return shifted;
  wf_word field =
      extend(shifted, (wf_type){(uint8_t)width.bits, type.is_signed});
  field.history = shifted.history;
  return wf_narrow(field, type.width);
}

wf_word wf_look_up_bits(unsigned table, wf_word a, wf_word b, wf_word c) {
  // A bit is known if no row that the inputs may select disagrees.
  wf_word may_be[2] = {wf_known_word(0), wf_known_word(0)};
  for (unsigned row = 0; row < 8; row++) {
    wf_word selected =
        both(row & 4 ? a : invert(a),
             both(row & 2 ? b : invert(b), row & 1 ? c : invert(c)));
    may_be[table >> row & 1].bits |= ~invert(selected).bits;
  }
  wf_word result = partly(may_be[1].bits, may_be[0].bits ^ may_be[1].bits);
  result.history =
      wf_join_histories(a.history, wf_join_histories(b.history, c.history));
  result.history.computed = result.history.loaded;
  return wf_narrow(result, 32);
}

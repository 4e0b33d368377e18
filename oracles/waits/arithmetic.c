// Computes as exactly as the operands allow: lane by lane, on the offset from a
// base, as a new term, or as a range.
#include "waits/arithmetic.h"

#include "waits/ranges.h"

#include <assert.h>

#define COMPUTE(function, a, b)                                                \
  wf_compute_number(numbers, WF_ALU_##function, false, a, b)

static wf_number offset_of(wf_number number) {
  number.base = 0;
  return number;
}

static wf_number base_of(wf_number number) {
  return (wf_number){.base = number.base};
}

wf_number wf_number_given(wf_number number, int32_t test) {
  if (!test || (number.test != test && number.test != -test))
    return number;
  uint32_t offset = number.test == test ? number.high : number.low;
  return (wf_number){.base = number.base, .low = offset, .high = offset};
}

static wf_number choose(const wf_numbers *numbers, int32_t test,
                        wf_number if_true, wf_number if_false) {
  if_true = wf_number_given(if_true, test);
  if_false = wf_number_given(if_false, -test);
  wf_number either = wf_join_numbers(numbers, if_true, if_false);
  if (if_true.base == if_false.base && if_true.low == if_true.high &&
      if_false.low == if_false.high && if_true.low != if_false.low)
    either.test = if_true.low > if_false.low ? test : -test;
  return either;
}

wf_number wf_select_number(wf_numbers *numbers, wf_number condition,
                           wf_number if_true, wf_number if_false) {
  wf_number holds = COMPUTE(UNEQUAL, condition, wf_constant_number(0));
  if (wf_is_constant_number(holds))
    return holds.low ? if_true : if_false;
  return holds.test ? choose(numbers, holds.test, if_true, if_false)
                    : wf_join_numbers(numbers, if_true, if_false);
}

wf_number wf_select_lanes(wf_numbers *numbers, uint64_t mask, wf_number if_set,
                          wf_number if_clear) {
  uint64_t all = wf_low_bits((unsigned)numbers->lane_count);
  if (!(mask & all) || !(~mask & all))
    return mask & all ? if_set : if_clear;
  if (if_set.base != if_clear.base || !wf_has_known_lanes(if_set) ||
      !wf_has_known_lanes(if_clear))
    return wf_join_numbers(numbers, if_set, if_clear);
  uint32_t offsets[WF_WAVE_LANES];
  for (int lane = 0; lane < numbers->lane_count; lane++)
    offsets[lane] =
        wf_lane_offset(numbers, mask >> lane & 1 ? if_set : if_clear, lane);
  return wf_number_of_lanes(numbers, if_set.base, offsets);
}

static wf_number compute_lanes(wf_numbers *numbers, wf_alu function,
                               bool is_signed, wf_number a, wf_number b) {
  uint32_t results[WF_WAVE_LANES];
  int count = a.lanes || b.lanes ? numbers->lane_count : 1;
  for (int lane = 0; lane < count; lane++)
    results[lane] =
        (uint32_t)wf_compute(function, (wf_type){32, is_signed},
                             wf_known_word(wf_lane_offset(numbers, a, lane)),
                             wf_known_word(wf_lane_offset(numbers, b, lane)))
            .bits;
  return count == 1 ? wf_constant_number(results[0])
                    : wf_number_of_lanes(numbers, 0, results);
}

// Of the many ways to write a test, only "a == b" and "a < b" become terms, and
// a constant comes second.
static wf_number compare(wf_numbers *numbers, wf_alu function, bool is_signed,
                         wf_number a, wf_number b) {
  wf_number bounds = wf_compute_range(
      function, is_signed, wf_bounds_of(numbers, a), wf_bounds_of(numbers, b));
  if (wf_is_constant_number(bounds) || a.low != a.high || b.low != b.high)
    return bounds;
  if (a.base == b.base && (function == WF_ALU_EQUAL || a.low == b.low))
    return wf_constant_number(function == WF_ALU_EQUAL && a.low == b.low);
  if (function == WF_ALU_EQUAL) {
    wf_number first = a.base > b.base ? a : b, second = a.base > b.base ? b : a;
    a = base_of(first);
    b = second;
    b.low = b.high = second.low - first.low;
    is_signed = false;
  } else if (!a.base && a.low != (is_signed ? INT32_MAX : UINT32_MAX)) {
    return COMPUTE(
        XOR,
        compare(numbers, function, is_signed, b, wf_constant_number(a.low + 1)),
        wf_constant_number(1));
  }
  bounds.test = wf_term_of(numbers, function, is_signed, a, b, bounds);
  return bounds;
}

static wf_number compute_test(wf_numbers *numbers, wf_alu function,
                              bool is_signed, wf_number a, wf_number b) {
  wf_number one = wf_constant_number(1);
  if (function == WF_ALU_BIT_IS_0 || function == WF_ALU_BIT_IS_1) {
    a = COMPUTE(AND, a, COMPUTE(SHIFT_LEFT, one, b));
    b = wf_constant_number(0);
    function = function == WF_ALU_BIT_IS_0 ? WF_ALU_EQUAL : WF_ALU_UNEQUAL;
    return wf_compute_number(numbers, function, false, a, b);
  }
  bool swapped = function == WF_ALU_GREATER || function == WF_ALU_AT_MOST;
  bool negated = function == WF_ALU_UNEQUAL || function == WF_ALU_AT_MOST ||
                 function == WF_ALU_AT_LEAST;
  wf_number result =
      compare(numbers, function <= WF_ALU_UNEQUAL ? WF_ALU_EQUAL : WF_ALU_LESS,
              is_signed, swapped ? b : a, swapped ? a : b);
  return negated ? COMPUTE(XOR, result, one) : result;
}

// As a term if both are the same in all lanes, and else as a range.
static wf_number compute_whole(wf_numbers *numbers, wf_alu function,
                               bool is_signed, wf_number a, wf_number b) {
  wf_number bounds = wf_compute_range(
      function, is_signed, wf_bounds_of(numbers, a), wf_bounds_of(numbers, b));
  if (wf_is_constant_number(bounds) || a.low != a.high || b.low != b.high)
    return bounds;
  return (wf_number){
      .base = wf_term_of(numbers, function, is_signed, a, b, bounds)};
}

// `base` is the same in all lanes, and `offset` has no base.
static wf_number put_together(wf_numbers *numbers, wf_number base,
                              wf_number offset) {
  wf_number sum = COMPUTE(ADD, offset, offset_of(base));
  sum.base = wf_same_number(sum, WF_ANY_NUMBER) ? 0 : base.base;
  return sum;
}

static wf_number compute_sum(wf_numbers *numbers, wf_alu function, wf_number a,
                             wf_number b) {
  wf_number base = base_of(a);
  if (function == WF_ALU_SUBTRACT && a.base == b.base)
    base.base = 0;
  else if (b.base)
    base = compute_whole(numbers, function, false, base, base_of(b));
  return put_together(
      numbers, base,
      wf_compute_number(numbers, function, false, offset_of(a), offset_of(b)));
}

// The low bits that are 0 in the number's base.
static uint32_t room_below(const wf_numbers *numbers, wf_number number) {
  wf_number bounds = numbers->terms.items[number.base].bounds;
  uint32_t ones = bounds.low | bounds.varying;
  return (ones & -ones) - 1;
}

static bool is_identity(wf_alu function, wf_number b) {
  if (!wf_is_constant_number(b))
    return false;
  if (function == WF_ALU_AND || function == WF_ALU_MULTIPLY)
    return b.low == (function == WF_ALU_AND ? UINT32_MAX : 1);
  return !b.low &&
         (function == WF_ALU_OR || function == WF_ALU_XOR ||
          function == WF_ALU_AND_NOT || function == WF_ALU_SHIFT_LEFT ||
          function == WF_ALU_SHIFT_RIGHT || function == WF_ALU_ADD ||
          function == WF_ALU_SUBTRACT);
}

// A bitwise function treats apart the low bits, which the base leaves to the
// offset, and those above them.
static wf_number compute_bits(wf_numbers *numbers, wf_alu function,
                              bool is_signed, wf_number a, wf_number b) {
  uint32_t room = room_below(numbers, a);
  bool shifts = function == WF_ALU_SHIFT_RIGHT;
  if (!room || b.base || (a.varying | b.varying) & ~room ||
      (shifts && (b.varying || !(room >> b.low % 32))))
    return compute_whole(numbers, function, is_signed, a, b);
  wf_number upper = {
      .base = a.base, .low = a.low & ~room, .high = a.low & ~room};
  wf_number b_upper = shifts ? b : wf_constant_number(b.low & ~room);
  wf_number lower = COMPUTE(AND, offset_of(a), wf_constant_number(room));
  wf_number b_lower = shifts ? b : COMPUTE(AND, b, wf_constant_number(room));
  if (!is_identity(function, b_upper))
    upper = compute_whole(numbers, function, is_signed, upper, b_upper);
  return put_together(
      numbers, upper,
      wf_compute_number(numbers, function, false, lower, b_lower));
}

// At least one of them has a base.
static wf_number compute_with_base(wf_numbers *numbers, wf_alu function,
                                   bool is_signed, wf_number a, wf_number b) {
  bool bitwise =
      function == WF_ALU_AND || function == WF_ALU_OR || function == WF_ALU_XOR;
  if (a.base < b.base &&
      (bitwise || function == WF_ALU_ADD || function == WF_ALU_MULTIPLY))
    return wf_compute_number(numbers, function, is_signed, b, a);
  if (function == WF_ALU_ADD || function == WF_ALU_SUBTRACT)
    return compute_sum(numbers, function, a, b);
  if ((function == WF_ALU_MULTIPLY || function == WF_ALU_SHIFT_LEFT) &&
      wf_is_constant_number(b))
    return put_together(
        numbers, compute_whole(numbers, function, false, base_of(a), b),
        wf_compute_number(numbers, function, false, offset_of(a), b));
  if (a.base && (bitwise || function == WF_ALU_SHIFT_RIGHT))
    return compute_bits(numbers, function, is_signed, a, b);
  return compute_whole(numbers, function, is_signed, a, b);
}

wf_number wf_compute_number(wf_numbers *numbers, wf_alu function,
                            bool is_signed, wf_number a, wf_number b) {
  assert(function != WF_ALU_NONE);
  int32_t test = a.test ? a.test : b.test;
  if (is_identity(function, b))
    return a;
  if (test)
    return choose(numbers, test,
                  wf_compute_number(numbers, function, is_signed,
                                    wf_number_given(a, test),
                                    wf_number_given(b, test)),
                  wf_compute_number(numbers, function, is_signed,
                                    wf_number_given(a, -test),
                                    wf_number_given(b, -test)));
  if (!a.base && !b.base && wf_has_known_lanes(a) && wf_has_known_lanes(b))
    return compute_lanes(numbers, function, is_signed, a, b);
  if (function >= WF_ALU_EQUAL && function <= WF_ALU_BIT_IS_1)
    return compute_test(numbers, function, is_signed, a, b);
  if (a.base || b.base)
    return compute_with_base(numbers, function, is_signed, a, b);
  return wf_compute_range(function, is_signed, a, b);
}

// Intervals, beside the known bits that opcodes/word.h computes.
#include "waits/ranges.h"

#include <assert.h>

typedef struct interval {
  uint64_t low, high;
} interval;

static const interval everything = {0, UINT32_MAX};

static uint32_t smaller(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

static uint32_t larger(uint32_t a, uint32_t b) {
  return a > b ? a : b;
}

// Both ends must have wrapped around equally often.
static interval wrapped(uint64_t low, uint64_t high) {
  return low >> 32 == high >> 32 ? (interval){(uint32_t)low, (uint32_t)high}
                                 : everything;
}

static interval truth(bool always, bool never) {
  return (interval){always, !never};
}

// `ordered` says that the operands compare as unsigned numbers do.
static interval interval_of(wf_alu function, bool ordered, wf_number a,
                            wf_number b) {
  bool counted = b.low == b.high;
  switch ((int)function) {
  case WF_ALU_ADD:
    return wrapped((uint64_t)a.low + b.low, (uint64_t)a.high + b.high);
  case WF_ALU_SUBTRACT:
    return wrapped((uint64_t)a.low - b.high, (uint64_t)a.high - b.low);
  case WF_ALU_MULTIPLY_24:
  case WF_ALU_MULTIPLY:
    return function == WF_ALU_MULTIPLY || (a.high | b.high) < 1 << 23
               ? wrapped((uint64_t)a.low * b.low, (uint64_t)a.high * b.high)
               : everything;
  case WF_ALU_MULTIPLY_HIGH:
    return ordered ? (interval){(uint64_t)a.low * b.low >> 32,
                                (uint64_t)a.high * b.high >> 32}
                   : everything;
  case WF_ALU_SHIFT_LEFT:
    return counted ? wrapped((uint64_t)a.low << b.low % 32,
                             (uint64_t)a.high << b.low % 32)
                   : everything;
  case WF_ALU_SHIFT_RIGHT:
    return counted && ordered
               ? (interval){a.low >> b.low % 32, a.high >> b.low % 32}
               : everything;
  case WF_ALU_AND:
    return (interval){0, smaller(a.high, b.high)};
  case WF_ALU_OR:
    return wrapped(larger(a.low, b.low), (uint64_t)a.high + b.high);
  case WF_ALU_XOR:
    return wrapped(0, (uint64_t)a.high + b.high);
  case WF_ALU_MINIMUM:
    return ordered ? (interval){smaller(a.low, b.low), smaller(a.high, b.high)}
                   : everything;
  case WF_ALU_MAXIMUM:
    return ordered ? (interval){larger(a.low, b.low), larger(a.high, b.high)}
                   : everything;
  case WF_ALU_EQUAL:
    return truth(false, a.high < b.low || b.high < a.low);
  case WF_ALU_LESS:
    return truth(ordered && a.high < b.low, ordered && a.low >= b.high);
  default:
    return everything;
  }
}

static unsigned trailing_zeros(wf_number number) {
  return (unsigned)__builtin_ctzll(number.low | number.varying |
                                   UINT64_C(1) << 32);
}

wf_number wf_compute_range(wf_alu function, bool is_signed, wf_number a,
                           wf_number b) {
  assert(!a.base && !b.base);
  wf_word word = wf_compute(function, (wf_type){32, is_signed},
                            wf_offset_bits(a), wf_offset_bits(b));
  if (wf_is_known(word))
    return wf_constant_number((uint32_t)word.bits);
  if (function == WF_ALU_MULTIPLY || function == WF_ALU_MULTIPLY_24)
    word.known |= wf_low_bits(trailing_zeros(a) + trailing_zeros(b));
  // A sum with no carry keeps the known bits above the unknown ones.
  if (function == WF_ALU_ADD && !((a.low | a.varying) & (b.low | b.varying)))
    word = wf_compute(WF_ALU_OR, WF_U32, wf_offset_bits(a), wf_offset_bits(b));
  interval range =
      interval_of(function, !is_signed || (a.high | b.high) <= INT32_MAX, a, b);
  return wf_number_between((uint32_t)range.low, (uint32_t)range.high, word);
}

wf_number wf_bounds_of(const wf_numbers *numbers, wf_number number) {
  wf_number offset = {
      .low = number.low, .high = number.high, .varying = number.varying};
  return number.base
             ? wf_compute_range(WF_ALU_ADD, false,
                                numbers->terms.items[number.base].bounds,
                                offset)
             : offset;
}

wf_number wf_join_numbers(const wf_numbers *numbers, wf_number a, wf_number b) {
  if (wf_same_number(a, b))
    return a;
  if (a.base != b.base) {
    a = wf_bounds_of(numbers, a);
    b = wf_bounds_of(numbers, b);
  }
  return (wf_number){.base = a.base,
                     .low = smaller(a.low, b.low),
                     .high = larger(a.high, b.high),
                     .varying = a.varying | b.varying | (a.low ^ b.low)};
}

// Integer arithmetic on words of which only some bits are known. Compilers
// compute lane masks from undefined registers, so junk is tracked bit by bit:
// it may flow anywhere, but a bit that depends on it is never called known.
#ifndef WF_OPCODES_WORD_H
#define WF_OPCODES_WORD_H

#include <stdbool.h>
#include <stdint.h>

enum { WF_CHAIN_GROUPS = 4 };

// Where a value came from. lane/values.h says what chains are for.
typedef struct wf_history {
  uint8_t chain[WF_CHAIN_GROUPS];
  bool loaded;   // it depends on a read of a location
  bool computed; // through arithmetic, and not through moves alone
} wf_history;

// All zeros is junk. Bits that are not known are 0.
typedef struct wf_word {
  uint64_t bits, known;
  wf_history history;
} wf_word;

typedef enum wf_alu {
  WF_ALU_NONE,
  // Of the first operand alone.
  WF_ALU_NOT,
  WF_ALU_REVERSE,
  WF_ALU_COUNT_ONES,
  WF_ALU_FIRST_ONE,
  WF_ALU_EXTEND_8,
  WF_ALU_EXTEND_16,
  WF_ALU_BYTE_TO_FLOAT,
  WF_ALU_TO_FLOAT,
  // Of both.
  WF_ALU_AND,
  WF_ALU_OR,
  WF_ALU_XOR,
  WF_ALU_AND_NOT,
  WF_ALU_OR_NOT,
  WF_ALU_NAND,
  WF_ALU_NOR,
  WF_ALU_XNOR,
  WF_ALU_SHIFT_LEFT,
  WF_ALU_SHIFT_RIGHT, // arithmetic if the type is signed
  WF_ALU_ADD,
  WF_ALU_SUBTRACT,
  WF_ALU_MULTIPLY,
  WF_ALU_MULTIPLY_24,
  WF_ALU_MULTIPLY_HIGH,
  WF_ALU_MINIMUM,
  WF_ALU_MAXIMUM,
  // LangRef's atomicrmw uinc_wrap, udec_wrap, usub_cond and usub_sat.
  WF_ALU_INCREMENT, // from `b` or above to 0
  WF_ALU_DECREMENT, // from 0, or from above `b`, to `b`
  WF_ALU_SUBTRACT_IF_ENOUGH,
  WF_ALU_SUBTRACT_TO_ZERO,
  WF_ALU_MASK, // `a` ones, shifted left by `b`
  WF_ALU_SET_BIT,
  WF_ALU_CLEAR_BIT,
  WF_ALU_FLOAT_ADD,
  WF_ALU_FLOAT_SUBTRACT,
  WF_ALU_FLOAT_MAXIMUM_NUMBER, // these two pass over a NaN
  WF_ALU_FLOAT_MINIMUM_NUMBER,
  WF_ALU_FLOAT_MAXIMUM,
  WF_ALU_FLOAT_MINIMUM,
  WF_ALU_FLOAT_MULTIPLY,
  WF_ALU_SECOND, // gives `b`
  // These give 0 or 1.
  WF_ALU_EQUAL,
  WF_ALU_UNEQUAL,
  WF_ALU_LESS,
  WF_ALU_AT_MOST,
  WF_ALU_GREATER,
  WF_ALU_AT_LEAST,
  WF_ALU_BIT_IS_0,
  WF_ALU_BIT_IS_1,
  WF_ALU_ORDERED, // neither float is a NaN
  WF_ALU_UNORDERED,
} wf_alu;

typedef struct wf_type {
  uint8_t width; // 16, 32 or 64
  bool is_signed;
} wf_type;

#define WF_U32 ((wf_type){32, false})
#define WF_U64 ((wf_type){64, false})

static inline uint64_t wf_low_bits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline wf_word wf_known_word(uint64_t bits) {
  return (wf_word){.bits = bits, .known = UINT64_MAX};
}

static inline bool wf_is_known(wf_word word) {
  return word.known == UINT64_MAX;
}

// The low `width` bits, extended with known zeros.
static inline wf_word wf_narrow(wf_word word, unsigned width) {
  word.bits &= wf_low_bits(width);
  word.known |= ~wf_low_bits(width);
  return word;
}

wf_history wf_join_histories(wf_history a, wf_history b);
wf_word wf_compute(wf_alu function, wf_type type, wf_word a, wf_word b);
// By the lowest bit of `condition`.
wf_word wf_select_word(wf_word condition, wf_word if_set, wf_word if_clear);
wf_word wf_extract_field(wf_type type, wf_word word, wf_word offset,
                         wf_word width);
// The bitwise function of three words that has this truth table.
wf_word wf_look_up_bits(unsigned table, wf_word a, wf_word b, wf_word c);

#endif

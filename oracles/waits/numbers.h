// What is known of a 32-bit number in each lane of a wave. Private to the wait
// checker.
#ifndef WF_WAITS_NUMBERS_H
#define WF_WAITS_NUMBERS_H

#include "base/map.h"
#include "opcodes/word.h"

enum { WF_WAVE_LANES = 64 };

// Every lane holds `base` plus an offset from `low` to `high`. Numbers are
// compared as bytes.
typedef struct wf_number {
  int32_t base; // 0, or a term
  uint32_t low, high;
  uint32_t varying; // the bits in which an offset may differ from `low`
  int32_t lanes;    // 0, or the table of each lane's distance from `low`
  // 0, or a term, or its negative for the opposite: the offset is `high` if
  // that is true, and else `low`.
  int32_t test;
} wf_number;

#define WF_ANY_NUMBER ((wf_number){.high = UINT32_MAX, .varying = UINT32_MAX})

// An unknown number that is the same in all lanes: a leaf, or a function of two
// numbers. Equal terms have one index.
typedef struct wf_number_term {
  wf_alu function; // WF_ALU_NONE for a leaf
  bool is_signed;
  wf_number a, b;
  wf_number bounds;
  // A bit for each leaf in it, which other leaves may share; and the same for
  // those that each trip of a loop makes anew.
  uint64_t leaves, loop_leaves;
  bool of_one_wave; // it may be another number in another wave
} wf_number_term;

// Where an unknown number came from.
typedef struct wf_number_origin {
  int32_t instruction, slot;
  bool in_loop, of_one_wave;
} wf_number_origin;

typedef struct wf_numbers {
  wf_arena *arena;
  int lane_count;
  WF_LIST(wf_number_term) terms;
  WF_LIST(const uint32_t *) tables;
  wf_map term_indices, table_indices;
  unsigned leaf_count;
} wf_numbers;

wf_numbers wf_new_numbers(wf_arena *arena, int lane_count);

static inline wf_number wf_constant_number(uint32_t value) {
  return (wf_number){.low = value, .high = value};
}
static inline bool wf_is_constant_number(wf_number number) {
  return !number.base && number.low == number.high;
}
static inline bool wf_is_uniform_number(wf_number number) {
  return number.low == number.high || number.test;
}
// Whether each lane's offset is known.
static inline bool wf_has_known_lanes(wf_number number) {
  return number.low == number.high || number.lanes;
}
static inline uint32_t wf_lane_offset(const wf_numbers *numbers,
                                      wf_number number, int lane) {
  return number.low +
         (number.lanes ? numbers->tables.items[number.lanes][lane] : 0);
}
bool wf_same_number(wf_number a, wf_number b);

// From `low` to `high`, with the known bits of `word`.
wf_number wf_number_between(uint32_t low, uint32_t high, wf_word word);
// The bits that all offsets share.
wf_word wf_offset_bits(wf_number number);
wf_number wf_number_of_lanes(wf_numbers *numbers, int32_t base,
                             const uint32_t *offsets);
// A new name for a number within `bounds`, which have no base.
wf_number wf_leaf_number(wf_numbers *numbers, wf_number_origin origin,
                         wf_number bounds);
// The term for a function of two numbers that are each the same in all lanes.
int32_t wf_term_of(wf_numbers *numbers, wf_alu function, bool is_signed,
                   wf_number a, wf_number b, wf_number bounds);
// The leaves, or only those of loops, in its base and its test.
uint64_t wf_leaves_of(const wf_numbers *numbers, wf_number number,
                      bool of_loops);

#endif

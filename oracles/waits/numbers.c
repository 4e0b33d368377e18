// Making numbers, and interning their terms and tables.
#include "waits/numbers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static_assert(sizeof(wf_number) == 6 * sizeof(int32_t), "it has no padding");

wf_numbers wf_new_numbers(wf_arena *arena, int lane_count) {
  assert(lane_count <= WF_WAVE_LANES);
  wf_numbers numbers = {.arena = arena, .lane_count = lane_count};
  *WF_PUSH(arena, &numbers.terms) = (wf_number_term){0};
  *WF_PUSH(arena, &numbers.tables) = NULL;
  return numbers;
}

bool wf_same_number(wf_number a, wf_number b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

wf_number wf_number_between(uint32_t low, uint32_t high, wf_word word) {
  uint32_t ones = (uint32_t)word.bits, unknown = ~(uint32_t)word.known;
  if (low < ones && ones <= high)
    low = ones;
  if (low <= (ones | unknown) && (ones | unknown) < high)
    high = ones | unknown;
  assert(low <= high);
  uint32_t spread = low == high ? 0 : UINT32_MAX >> __builtin_clz(low ^ high);
  return (wf_number){
      .low = low, .high = high, .varying = (unknown | (low ^ ones)) & spread};
}

wf_word wf_offset_bits(wf_number number) {
  return (wf_word){.bits = number.low & ~number.varying,
                   .known = ~(uint64_t)number.varying};
}

wf_number wf_number_of_lanes(wf_numbers *numbers, int32_t base,
                             const uint32_t *offsets) {
  wf_number number = {.base = base, .low = UINT32_MAX};
  for (int lane = 0; lane < numbers->lane_count; lane++) {
    number.low = offsets[lane] < number.low ? offsets[lane] : number.low;
    number.high = offsets[lane] > number.high ? offsets[lane] : number.high;
    number.varying |= offsets[lane] ^ offsets[0];
  }
  if (number.low == number.high)
    return number;
  uint32_t table[WF_WAVE_LANES] = {0};
  for (int lane = 0; lane < numbers->lane_count; lane++)
    table[lane] = offsets[lane] - number.low;
  int32_t *index = WF_MAP_GET(numbers->arena, &numbers->table_indices, table,
                              sizeof table, int32_t);
  if (!*index) {
    *index = numbers->tables.count;
    *WF_PUSH(numbers->arena, &numbers->tables) =
        WF_COPY(numbers->arena, table, WF_WAVE_LANES);
  }
  number.lanes = *index;
  return number;
}

// The index of the term with this key, which is 0 if it is new.
static int32_t *index_of(wf_numbers *numbers, wf_alu function, bool flag,
                         wf_number a, wf_number b) {
  struct {
    int32_t function;
    wf_number a, b;
  } key = {(int32_t)function << 1 | flag, a, b};
  return WF_MAP_GET(numbers->arena, &numbers->term_indices, &key, sizeof key,
                    int32_t);
}

wf_number wf_leaf_number(wf_numbers *numbers, wf_number_origin origin,
                         wf_number bounds) {
  assert(!bounds.base);
  bounds.lanes = bounds.test = 0;
  int32_t *index =
      index_of(numbers, WF_ALU_NONE, origin.of_one_wave, bounds,
               (wf_number){.base = origin.instruction, .test = origin.slot});
  if (!*index) {
    uint64_t bit = UINT64_C(1) << numbers->leaf_count++ % 64;
    *index = numbers->terms.count;
    *WF_PUSH(numbers->arena, &numbers->terms) =
        (wf_number_term){.bounds = bounds,
                         .leaves = bit,
                         .loop_leaves = origin.in_loop ? bit : 0,
                         .of_one_wave = origin.of_one_wave};
  }
  return (wf_number){.base = *index};
}

int32_t wf_term_of(wf_numbers *numbers, wf_alu function, bool is_signed,
                   wf_number a, wf_number b, wf_number bounds) {
  assert(a.low == a.high && b.low == b.high && !bounds.base);
  int32_t *index = index_of(numbers, function, is_signed, a, b);
  if (!*index) {
    wf_number_term first = numbers->terms.items[a.base],
                   second = numbers->terms.items[b.base];
    *index = numbers->terms.count;
    *WF_PUSH(numbers->arena, &numbers->terms) =
        (wf_number_term){function,
                         is_signed,
                         a,
                         b,
                         bounds,
                         first.leaves | second.leaves,
                         first.loop_leaves | second.loop_leaves,
                         first.of_one_wave || second.of_one_wave};
  }
  return *index;
}

uint64_t wf_leaves_of(const wf_numbers *numbers, wf_number number,
                      bool of_loops) {
  const wf_number_term *base = &numbers->terms.items[number.base];
  const wf_number_term *test = &numbers->terms.items[abs(number.test)];
  return of_loops ? base->loop_leaves | test->loop_leaves
                  : base->leaves | test->leaves;
}

// Reading and writing slots, and what earlier branches say about a later test.
#include "waits/values.h"

#include "waits/arithmetic.h"
#include "waits/ranges.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void wf_clear_values(wf_values *values) {
  while (values->used_count)
    values->is_used[values->used[--values->used_count]] = false;
}

wf_number wf_slot_value(const wf_values *values, int slot) {
  assert(slot < WF_SLOT_COUNT);
  return slot >= 0 && values->is_used[slot] ? values->slots[slot]
                                            : WF_ANY_NUMBER;
}

void wf_set_slot(wf_values *values, int slot, wf_number number) {
  assert(slot >= 0 && slot < WF_SLOT_COUNT);
  if (!values->is_used[slot])
    values->used[values->used_count++] = (int16_t)slot;
  values->is_used[slot] = true;
  values->slots[slot] = number;
}

wf_number wf_operand_value(const wf_values *values, int at,
                           const wf_instruction *half, int index, int word) {
  if (index < 0 || index >= half->operand_count)
    return WF_ANY_NUMBER;
  const wf_operand *operand = &half->operands[index];
  if (operand->text || operand->half != WF_WHOLE)
    return WF_ANY_NUMBER;
  if (operand->kind == WF_OPERAND_NUMBER)
    return wf_constant_number(
        (uint32_t)((uint64_t)operand->number >> 32 * (word & 1)));
  if (operand->kind == WF_OPERAND_SGPR && operand->number == WF_SGPR_NULL)
    return wf_constant_number(0);
  int slot = wf_slot_of(values->slice, at, half, index);
  if (slot < 0 || word >= operand->width ||
      (slot >= WF_ACTIVE_SLOTS &&
       values->slice->instructions[at].indexes_sources))
    return WF_ANY_NUMBER;
  return wf_slot_value(values, slot + word);
}

bool wf_known_mask(const wf_values *values, const wf_number words[2],
                   uint64_t *mask) {
  bool wide = values->slice->lane_count > 32;
  *mask = words[0].low | (wide ? (uint64_t)words[1].low << 32 : 0);
  return wf_is_constant_number(words[0]) &&
         (!wide || wf_is_constant_number(words[1]));
}

bool wf_known_exec(const wf_values *values, uint64_t *mask) {
  return wf_known_mask(values,
                       (wf_number[]){wf_slot_value(values, WF_SGPR_EXEC),
                                     wf_slot_value(values, WF_SGPR_EXEC + 1)},
                       mask);
}

void wf_forget_leaves(wf_values *values, uint64_t loop_leaves) {
  for (int i = 0; loop_leaves && i < values->used_count; i++) {
    wf_number *number = &values->slots[values->used[i]];
    if (wf_leaves_of(values->numbers, *number, true) & loop_leaves)
      *number = wf_bounds_of(values->numbers, *number);
  }
  wf_test_outcomes kept = {0};
  for (int i = 0, count = 0; i < WF_OUTCOME_LIMIT; i++) {
    int32_t test = values->outcomes.tests[i];
    if (!(wf_leaves_of(values->numbers, (wf_number){.test = test}, true) &
          loop_leaves))
      kept.tests[count++] = test;
  }
  values->outcomes = kept;
}

static bool holds_for(const wf_number_term *test, uint32_t a) {
  return wf_compute(test->function, (wf_type){32, test->is_signed},
                    wf_known_word(a), wf_known_word(test->b.low))
      .bits;
}

// What one outcome makes of a test of the same number against another constant:
// the test, its negative, or 0.
static int32_t implied(const wf_numbers *numbers, int32_t outcome,
                       int32_t test) {
  const wf_number_term *known = &numbers->terms.items[abs(outcome)];
  const wf_number_term *asked = &numbers->terms.items[test];
  if (abs(outcome) == test)
    return outcome;
  if (known->a.base != asked->a.base || known->b.base || asked->b.base)
    return 0;
  if (known->function == WF_ALU_EQUAL) {
    if (outcome < 0)
      return 0;
    return holds_for(asked, known->b.low + asked->a.low) ? test : -test;
  }
  if (asked->function == WF_ALU_EQUAL)
    return holds_for(known, asked->b.low + known->a.low) == (outcome > 0)
               ? 0
               : -test;
  if (known->a.low != asked->a.low || known->is_signed != asked->is_signed)
    return 0;
  if (outcome > 0)
    return holds_for(asked, known->b.low) ? test : 0;
  return holds_for(known, asked->b.low) ? -test : 0;
}

wf_number wf_settle_number(const wf_values *values, wf_number number) {
  const int32_t *tests = values->outcomes.tests;
  for (int i = 0; number.test && i < WF_OUTCOME_LIMIT && tests[i]; i++)
    number = wf_number_given(
        number, implied(values->numbers, tests[i], abs(number.test)));
  return number;
}

void wf_add_outcome(wf_test_outcomes *outcomes, int32_t test) {
  assert(test);
  memmove(outcomes->tests + 1, outcomes->tests,
          sizeof outcomes->tests - sizeof test);
  outcomes->tests[0] = test;
}

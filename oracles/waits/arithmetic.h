// The ALU's functions on numbers. Private to the wait checker.
#ifndef WF_WAITS_ARITHMETIC_H
#define WF_WAITS_ARITHMETIC_H

#include "waits/numbers.h"

// A comparison gives 0 or 1. A function of one operand ignores `b`.
wf_number wf_compute_number(wf_numbers *numbers, wf_alu function,
                            bool is_signed, wf_number a, wf_number b);
// One of two numbers, by whether `condition`, the same in all lanes, is not 0.
wf_number wf_select_number(wf_numbers *numbers, wf_number condition,
                           wf_number if_true, wf_number if_false);
// The same for each lane, by its bit of `mask`.
wf_number wf_select_lanes(wf_numbers *numbers, uint64_t mask, wf_number if_set,
                          wf_number if_clear);
// What the number is, given that `test` is true.
wf_number wf_number_given(wf_number number, int32_t test);

#endif

// Arithmetic on numbers that have no base, by their bounds and their known
// bits. Private to the wait checker.
#ifndef WF_WAITS_RANGES_H
#define WF_WAITS_RANGES_H

#include "waits/numbers.h"

// A comparison gives the range from 0 to 1 unless the bounds decide it.
wf_number wf_compute_range(wf_alu function, bool is_signed, wf_number a,
                           wf_number b);
// The number as a range with no base, table or test.
wf_number wf_bounds_of(const wf_numbers *numbers, wf_number number);
// A number that may be either.
wf_number wf_join_numbers(const wf_numbers *numbers, wf_number a, wf_number b);

#endif

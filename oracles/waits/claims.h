// The claims that an instruction makes. Private to the wait checker.
#ifndef WF_WAITS_CLAIMS_H
#define WF_WAITS_CLAIMS_H

#include "waits/checker.h"

// What the instruction at `at` joins, given what the checker's caller knows.
wf_counting wf_counting_at(const wf_checker *checker, int at);
// The class in whose order it writes its result, if it gets that from `queue`.
wf_write_order wf_write_order_at(const wf_checker *checker, int at,
                                 wf_queue queue);
// One claim, of that instruction or, for -1, of the function's caller.
void wf_make_claim(wf_checker *checker, int at, wf_claim_key key);
// All that it holds while it is in the queues that it `joins`.
void wf_make_claims(wf_checker *checker, int at, wf_queues joins);
// What a caller may leave in flight.
void wf_claim_for_caller(wf_checker *checker);

#endif

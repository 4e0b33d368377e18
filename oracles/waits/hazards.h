// Describing a hazard, and ending the claims that cause one. Private to the
// wait checker.
#ifndef WF_WAITS_HAZARDS_H
#define WF_WAITS_HAZARDS_H

#include "waits/checker.h"

// Notes that instruction `consumer` runs into `claim`, in `halves` or, if those
// are empty, in memory.
void wf_note_hazard(wf_checker *checker, const wf_wait_claim *claim,
                    int consumer, wf_hazard_kind kind, wf_halves halves);

// The same for a claim on LDS. `hazard` has its kind, its consumer, whether the
// overlap is only possible, and any rival.
void wf_note_lds_hazard(wf_checker *checker, const wf_wait_claim *claim,
                        wf_hazard hazard);

// Whether the instruction at `at` ends the claim. It may note a hazard.
typedef bool wf_claim_test(wf_checker *checker, const wf_wait_claim *claim,
                           int at);
void wf_end_claims(wf_checker *checker, int at, wf_claim_test *ends);

#endif

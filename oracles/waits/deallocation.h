// The message that frees a wave's VGPRs and scratch. Private to the wait
// checker.
#ifndef WF_WAITS_DEALLOCATION_H
#define WF_WAITS_DEALLOCATION_H

#include "waits/checker.h"

// Sets the checker's `frees_vgprs` and `points_to_scratch`. The other functions
// are for a checker whose function frees its VGPRs.
void wf_find_deallocation(wf_checker *checker);
// For an instruction that has just been issued.
void wf_step_deallocation(wf_checker *checker, int at);
// For one that hands the registers to another function.
void wf_hand_over_registers(wf_checker *checker, int at);
// For a call that has come back, perhaps with stores in flight.
void wf_claim_for_callee(wf_checker *checker, int at);

#endif

// Expert scheduling mode, in which s_wait_alu guards the VGPRs that pass
// between the vector ALU and memory instructions. Private to the wait checker.
#ifndef WF_WAITS_EXPERT_H
#define WF_WAITS_EXPERT_H

#include "waits/checker.h"

// The queue in which the unit's instructions read their VGPRs, or WF_NO_QUEUE.
int wf_source_queue_of(wf_unit unit);
// What else the instruction at `at` completes, before `wait` is applied.
void wf_await_in_expert_mode(wf_checker *checker, int at, wf_wait wait);
// Its claims on VGPRs, given the other queues that it `joins`.
void wf_issue_in_expert_mode(wf_checker *checker, int at, wf_queues joins);

#endif

// What a wave owes to the other waves, as far as that needs no address. Private
// to the wait checker.
#ifndef WF_WAITS_BARRIERS_H
#define WF_WAITS_BARRIERS_H

#include "waits/checker.h"

// Sets the checker's `must_drain`, and makes the claims of the entry.
void wf_start_barriers(wf_checker *checker);
// For an instruction that is about to issue.
void wf_check_write_backs(wf_checker *checker, int at);
// For an instruction that has just been issued, and `joins` those queues.
void wf_step_barriers(wf_checker *checker, int at, wf_queues joins);

#endif

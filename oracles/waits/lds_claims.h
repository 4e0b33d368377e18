// The claims on LDS: an access holds its bytes until it is complete. Private to
// the wait checker.
#ifndef WF_WAITS_LDS_CLAIMS_H
#define WF_WAITS_LDS_CLAIMS_H

#include "waits/checker.h"

// Notes the hazards of an access, before it issues and `joins` those queues.
void wf_check_lds(wf_checker *checker, int at, wf_queues joins);
// For an access or a barrier that has just been issued.
void wf_step_lds(wf_checker *checker, int at, wf_queues joins);

#endif

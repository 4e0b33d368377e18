// Whether an instruction touches a register that another holds. Private to the
// wait checker.
#ifndef WF_WAITS_CONFLICTS_H
#define WF_WAITS_CONFLICTS_H

#include "waits/checker.h"

// Notes a hazard for each claim that the instruction runs into, and ends it.
void wf_check_registers(wf_checker *checker, int at);

#endif

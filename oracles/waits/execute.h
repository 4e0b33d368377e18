// Takes a wave's values across one instruction. Private to the wait checker.
#ifndef WF_WAITS_EXECUTE_H
#define WF_WAITS_EXECUTE_H

#include "waits/values.h"

void wf_execute_for_values(wf_values *values, int at);
// 1 if the branch at `at` is taken, and 0 if not.
wf_number wf_branch_condition(wf_values *values, int at);

#endif

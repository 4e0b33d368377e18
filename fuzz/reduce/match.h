// Telling cheaply whether an alarm is a cause that has been found before.
#ifndef WF_REDUCE_MATCH_H
#define WF_REDUCE_MATCH_H

#include "reduce/cause.h"
#include "reduce/reducer.h"

// Finds the alarms that a cause covers, as they are or once the features that
// it lacks are gone. matches[i] is the cause of alarm i, or -1. It takes one
// batch of lowering.
void wf_match_causes(const wf_reducer *reducer, const wf_litmus_alarm *alarms,
                     int count, const wf_cause *causes, int cause_count,
                     int *matches);

#endif

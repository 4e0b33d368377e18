// Giving a finding all that takes more runs of llc.
#ifndef WF_REDUCE_COMPLETE_H
#define WF_REDUCE_COMPLETE_H

#include "reduce/reducer.h"

// Gives it its blame in full, with what the shipped list says of that. A fault
// that it names already stays. The reducer's backend must have made its code.
void wf_blame_finding(const wf_reducer *reducer, wf_arena *arena,
                      wf_finding *finding);
// The same, and its reproducer.
void wf_complete_finding(const wf_reducer *reducer, wf_arena *arena,
                         wf_finding *finding);

#endif

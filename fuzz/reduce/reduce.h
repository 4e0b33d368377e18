// Minimizing a program while it keeps its cause.
#ifndef WF_REDUCE_REDUCE_H
#define WF_REDUCE_REDUCE_H

#include "reduce/cause.h"
#include "reduce/reducer.h"

typedef enum wf_reduction {
  WF_REDUCED,
  WF_REDUCED_PARTLY, // time ran out: the cause may list features too many
  WF_NOT_REDUCED,    // the fault is not there, or Z3 did not confirm it
  WF_REDUCER_MET_OWN_BUG,
} wf_reduction;

// Shrinks the alarm's program until no single step keeps a fault with its
// signature in its thread, and names the cause. False if time ran out first.
bool wf_shrink_alarm(const wf_reducer *reducer, wf_arena *arena,
                     wf_litmus_alarm *alarm, wf_cause *cause);
// Has Z3 judge the alarm as it is. The result is WF_REDUCED, with a finding of
// that cause which lies wholly in `arena`, or one of the last two, with a
// reason.
wf_reduction wf_confirm_alarm(const wf_reducer *reducer, wf_arena *arena,
                              wf_litmus_alarm alarm, const wf_cause *cause,
                              wf_finding *finding, wf_error *reason);
// The one and then the other.
wf_reduction wf_reduce_alarm(const wf_reducer *reducer, wf_arena *arena,
                             wf_litmus_alarm alarm, wf_finding *finding,
                             wf_error *reason);
// The same for the program's first fault with this signature. False, with the
// reason, if there is no such fault or the deadline came first.
bool wf_reduce(const wf_reducer *reducer, wf_arena *arena,
               const wf_program *program, const char *signature,
               wf_finding *finding, wf_error *reason);

#endif

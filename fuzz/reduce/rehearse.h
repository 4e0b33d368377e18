// Shrinking with few runs of llc: a cheaper stand-in goes first, and llc has
// only to agree with its result and to finish it.
#ifndef WF_REDUCE_REHEARSE_H
#define WF_REDUCE_REHEARSE_H

#include "reduce/shrink.h"

// The reducer, with a keeper of the programs whose fault has this blame.
wf_reducer wf_keeping_blame(const wf_reducer *reducer, wf_arena *arena,
                            const char *signature, const wf_blame *blame);
// Makes the draft the alarm's program, if it has the fault and is kept.
bool wf_take_if_kept(const wf_reducer *reducer, wf_arena *arena, wf_draft draft,
                     wf_litmus_alarm *alarm);
// As wf_shrink, which it is unless the reducer has an llc and a blame.
wf_shrunk wf_shrink_after_rehearsal(const wf_reducer *reducer, wf_arena *arena,
                                    wf_litmus_alarm alarm, bool may_race);

#endif

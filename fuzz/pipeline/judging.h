// Putting a litmus test and its code before the oracles.
#ifndef WF_PIPELINE_JUDGING_H
#define WF_PIPELINE_JUDGING_H

#include "judge/judge.h"
#include "program/program.h"

wf_launches wf_launches_on(wf_arena *arena, const wf_program *program,
                           const wf_target *target);
// `threads` has the code of each of the program's threads.
wf_verdict wf_judge_program(wf_judge *judge, wf_arena *arena,
                            const wf_program *program, const wf_target *target,
                            const wf_code *threads, wf_depth depth);

#endif

// Lowering and judging one program, and finding a fault in its verdict.
#include "reduce/reducer.h"

#include "base/clock.h"

#include <assert.h>
#include <string.h>

bool wf_out_of_time(const wf_reducer *reducer) {
  return (reducer->deadline > 0 && wf_wall_seconds() > reducer->deadline) ||
         (reducer->interrupted && reducer->interrupted(reducer->context));
}

wf_litmus_alarm wf_alarm_of(const wf_program *program, const wf_fault *fault) {
  assert(fault->signature && fault->place.thread < program->threads.count);
  return (wf_litmus_alarm){program, fault->signature, fault->place.thread};
}

const wf_fault *wf_find_fault(const wf_verdict *verdict, const char *signature,
                              int thread) {
  for (int i = 0; i < verdict->faults.count; i++) {
    const wf_fault *fault = &verdict->faults.items[i];
    if (strcmp(fault->signature, signature) == 0 &&
        (thread < 0 || fault->place.thread == thread))
      return fault;
  }
  return NULL;
}

wf_verdict wf_try_program(const wf_reducer *reducer, wf_arena *arena,
                          const wf_program *program, wf_depth depth,
                          const wf_code **threads) {
  wf_lowered lowered =
      wf_lower_one(reducer->backend, arena, &reducer->target, program);
  if (threads)
    *threads = lowered.threads;
  if (lowered.status != WF_LOWERED)
    return (wf_verdict){.soundness = WF_INCONCLUSIVE, .reason = lowered.reason};
  return wf_judge_program(reducer->judge, arena, program, &reducer->target,
                          lowered.threads, depth);
}

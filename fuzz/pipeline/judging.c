#include "pipeline/judging.h"

#include "hardware/machine.h"
#include "program/to_graph.h"

wf_launches wf_launches_on(wf_arena *arena, const wf_program *program,
                           const wf_target *target) {
  return wf_list_launches(arena, program, wf_has_clusters(target));
}

wf_verdict wf_judge_program(wf_judge *judge, wf_arena *arena,
                            const wf_program *program, const wf_target *target,
                            const wf_code *threads, wf_depth depth) {
  return wf_judge_code(judge, arena, wf_launches_on(arena, program, target),
                       target, threads, depth);
}

#include "pipeline/judging.h"

wf_verdict wf_judge_program(wf_judge *judge, wf_arena *arena,
                            const wf_program *program, const wf_target *target,
                            const wf_code *threads, wf_depth depth) {
  return wf_judge_code(judge, arena, program, target, threads, depth);
}

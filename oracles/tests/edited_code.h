// Judging the engine's code for a litmus test, after an edit to its text.
#ifndef WF_TESTS_EDITED_CODE_H
#define WF_TESTS_EDITED_CODE_H

#include "engine/tests/fixture.h"
#include "pipeline/judging.h"

#define TEST(locations) "AMDGPU test\n{ " locations " }\n"
#define P(number, agent, workgroup, body)                                      \
  "P" #number " @ agent " #agent ", wg " #workgroup " {\n" body "\n}\n"

typedef struct edited_code {
  const char *litmus, *target;
  // In the assembly, each `from` becomes `to`; a `to` of ";" deletes its line.
  const char *from, *to;
  const char *assume, *design;
  uint32_t dropped_axioms;
} edited_code;

wf_verdict judge_edited(wf_arena *arena, edited_code t, wf_depth depth);

#endif

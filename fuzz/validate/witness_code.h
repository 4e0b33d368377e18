// The code of a question's test. The partners are lowered by the design
// `sound`. P0 has the ends' own cache bits, and the residue alone between them.
#ifndef WF_VALIDATE_WITNESS_CODE_H
#define WF_VALIDATE_WITNESS_CODE_H

#include "hardware/machine.h"
#include "lower/engine.h"
#include "verdict/question.h"

typedef struct wf_witness_code {
  wf_code *threads;
  wf_indexes landmarks; // in P0: the first end, each action and the second end
} wf_witness_code;

bool wf_make_witness_code(wf_arena *arena, wf_engine *sound,
                          const wf_machine *machine, const wf_program *program,
                          const wf_pair_question *question,
                          wf_witness_code *code, wf_error *error);

#endif

// Judging one planned compilation, and setting it against the baseline's.
#ifndef WF_VALIDATE_COMPILATION_H
#define WF_VALIDATE_COMPILATION_H

#include "validate/examiner.h"
#include "validate/options.h"

// Fills in its functions, or its reason. All that it keeps is in `arena`.
void wf_judge_compilation(wf_arena *arena, const wf_validate_options *options,
                          wf_examiners *examiners, wf_compilation *compilation);

#endif

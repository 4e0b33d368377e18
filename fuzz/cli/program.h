// What the programs' main functions share.
#ifndef WF_CLI_PROGRAM_H
#define WF_CLI_PROGRAM_H

#include "cli/command.h"

typedef wf_exit wf_program_body(wf_arena *arena, int count,
                                const char *const *words);

// Runs the body and flushes its output. If the words ask for JSON and the body
// fails with none printed, this prints {"format": 1, "error": ...}.
int wf_run_program(wf_program_body *body, int count, const char *const *words);

#endif

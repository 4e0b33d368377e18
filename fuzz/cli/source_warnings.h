// What the author of a litmus test should hear about the test itself, whatever
// the compiler does with it.
#ifndef WF_CLI_SOURCE_WARNINGS_H
#define WF_CLI_SOURCE_WARNINGS_H

#include "base/file.h"
#include "program/program.h"
#include "source/allowed.h"

#define WF_NO_RUN_WARNING "no run of the test ends, so it has no outcome"

// Each is a whole line: "FILE:LINE: warning: ...". These name the registers in
// the condition that their threads never assign.
wf_strings wf_condition_warnings(wf_arena *arena, const wf_program *program,
                                 const char *path);
// The same, and then what the source model finds in this launch: reads that
// race, a ~exists or a forall that fails, and that no run ends. If it cannot
// answer, a warning says so.
wf_strings wf_source_warnings(wf_arena *arena, const wf_program *program,
                              const wf_launch *launch, const char *path,
                              const wf_source_options *options);

// The statements of the reads that race, each once.
typedef struct wf_racing_statement {
  int thread, line;
  const char *text;
} wf_racing_statement;

typedef WF_LIST(wf_racing_statement) wf_racing_statements;

wf_racing_statements wf_list_racing_statements(wf_arena *arena,
                                               const wf_program *program,
                                               const wf_launch *launch,
                                               const wf_allowed *allowed);
// With its quantifier. A test with no condition is `forall (true)`.
bool wf_condition_holds(const wf_program *program, wf_observation observation);

#endif

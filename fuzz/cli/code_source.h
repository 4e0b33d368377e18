// Where a command gets the code of a test: from --asm, from --llc, or from the
// engine.
#ifndef WF_CLI_CODE_SOURCE_H
#define WF_CLI_CODE_SOURCE_H

#include "cli/command.h"

typedef struct wf_code_source {
  wf_targets targets;
  wf_backend *backend; // or NULL, and then --asm gave the module
  const char *assembly_path;
  wf_module module;
} wf_code_source;

// The targets are those of --mcpu, or else the one that --asm's file names, or
// else `default_targets`.
bool wf_open_code_source(const wf_invocation *invocation,
                         const char *default_targets, wf_code_source *source,
                         wf_error *error);
// Fills in the threads and the origin of `subject`, from its program and
// target. False if --asm does not fit the test.
bool wf_obtain_code(const wf_code_source *source, wf_arena *arena,
                    wf_finding *subject, wf_lowered *lowered, wf_error *error);
void wf_close_code_source(wf_code_source *source);

#endif

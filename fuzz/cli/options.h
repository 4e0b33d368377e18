// Reading a command's part of the command line.
#ifndef WF_CLI_OPTIONS_H
#define WF_CLI_OPTIONS_H

#include "cli/command.h"

typedef WF_LIST(const wf_option *) wf_options;

// The command's own options, then the common ones that apply to it.
wf_options wf_command_options(wf_arena *arena, const wf_command *command);

// Fills in `invocation`, whose arena is set, from the words after the command's
// name. After --help or --version, the rest is not looked at.
bool wf_read_command_line(const wf_command *command, int count,
                          const char *const *words, wf_invocation *invocation,
                          wf_error *error);

#endif

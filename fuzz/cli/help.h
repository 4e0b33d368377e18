// The program's descriptions of itself, all made from the command tables.
#ifndef WF_CLI_HELP_H
#define WF_CLI_HELP_H

#include "cli/command.h"

#define WF_PURPOSE                                                             \
  "check that AMDGPU code for atomics, fences and LDS DMA keeps LLVM's "       \
  "memory model"
#define WF_EXIT_CODES                                                          \
  "0 sound, 1 a finding, 2 bad input or usage, 3 inconclusive and no finding"

// "--mcpu TARGETS".
const char *wf_option_usage(wf_arena *arena, const wf_option *option);
// `wavefence --help`.
void wf_print_overview(wf_text *text);
// `wavefence COMMAND --help`.
void wf_print_help(wf_text *text, const wf_command *command);

#endif

// The commands of this build, which room.cmake lists.
#ifndef WF_CLI_CATALOG_H
#define WF_CLI_CATALOG_H

#include "cli/command.h"

// In order of name, and ended with NULL.
extern const wf_command *const wf_commands[];

#endif

// The commands and benchmarks of this build, which room.cmake lists.
#ifndef WF_CLI_CATALOG_H
#define WF_CLI_CATALOG_H

#include "bench/bench.h"
#include "cli/command.h"

// Both are in order of name, and end with NULL.
extern const wf_command *const wf_commands[];
extern const wf_bench *const wf_benches[];

#endif

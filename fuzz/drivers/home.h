// Where the programs are that wavefence starts: the drivers and the benchmarks.
#ifndef WF_DRIVERS_HOME_H
#define WF_DRIVERS_HOME_H

#include "base/arena.h"

// The folder that should hold `file`.
const char *wf_home_of(wf_arena *arena, const char *program_path,
                       const char *file);

#endif

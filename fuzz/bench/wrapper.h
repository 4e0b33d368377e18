// Scripts that stand for an llc, and edit what it prints.
#ifndef WF_BENCH_WRAPPER_H
#define WF_BENCH_WRAPPER_H

#include "base/file.h"

// `editor` is the start of a command, such as "sed -E", and `edit` its last
// word.
bool wf_write_wrapper(wf_arena *arena, const char *path, const char *llc,
                      const char *editor, const char *edit, wf_error *error);

// Of this process and of the compilers that it has run.
double wf_all_cpu_seconds(void);

#endif

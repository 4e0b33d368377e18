// Running one function on several threads.
#ifndef WF_PIPELINE_WORKERS_H
#define WF_PIPELINE_WORKERS_H

#include "base/arena.h"

// Calls `work` on each of `count` contexts of `size` bytes, and waits for all.
// The calling thread takes the first. Any other may be left out, if the system
// gives no more threads, so each must take work for as long as there is any.
void wf_run_workers(wf_arena *arena, void *(*work)(void *), void *contexts,
                    size_t size, int count);

#endif

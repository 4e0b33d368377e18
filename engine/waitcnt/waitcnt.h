// Waitcnt insertion: it decides what each instruction waits for.
#ifndef WF_WAITCNT_WAITCNT_H
#define WF_WAITCNT_WAITCNT_H

#include "waitcnt/hardware.h"

// Leaves at most one wait before each instruction, and no soft wait or pseudo.
void wf_insert_waits(const wf_waitcnt_counting *counting, wf_arena *arena,
                     wf_machine_function *function);

#endif

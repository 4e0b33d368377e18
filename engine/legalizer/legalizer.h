// The memory legalizer: it runs a design's `legalizer` rules.
#ifndef WF_LEGALIZER_LEGALIZER_H
#define WF_LEGALIZER_LEGALIZER_H

#include "select/select.h"

// Sets cache bits, adds waits, cache actions and pseudos, and removes fences.
void wf_legalize(const wf_lowering *lowering, wf_arena *arena,
                 wf_machine_function *function);

#endif

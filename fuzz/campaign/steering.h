// Features of emitted assembly, which stand in for code coverage of llc: each
// is a wait or a memory instruction, with what was issued before it.
#ifndef WF_CAMPAIGN_STEERING_H
#define WF_CAMPAIGN_STEERING_H

#include "isa/assembly.h"

enum { WF_STEERING_FEATURES = 1 << 16 };

typedef WF_LIST(uint16_t) wf_steering_features;

// Appends the features of one thread's code; they may repeat.
void wf_add_steering_features(wf_arena *arena, const wf_code *code,
                              wf_steering_features *features);

#endif

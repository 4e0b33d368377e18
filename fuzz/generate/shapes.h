// The random skeletons that the generator starts from.
#ifndef WF_GENERATE_SHAPES_H
#define WF_GENERATE_SHAPES_H

#include "generate/pick.h"

// Each gives the gap where a fault is most likely: between two accesses that
// must stay in order.
wf_cursor wf_random_cycle(wf_arena *arena, wf_picker picker, int threads);
wf_cursor wf_random_wave(wf_arena *arena, wf_picker picker);
// Most often false, for no idiom.
bool wf_random_idiom(wf_arena *arena, wf_picker picker, int threads,
                     wf_cursor *gap);

#endif

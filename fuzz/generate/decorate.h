// What makes compilers go wrong, added at a gap of a program without changing
// what its threads promise each other.
#ifndef WF_GENERATE_DECORATE_H
#define WF_GENERATE_DECORATE_H

#include "generate/pick.h"

// Adds one of the swarm's decorations, or none: work in flight, a full counter,
// a fence, a soft wait, an early use, a branch or a loop.
void wf_decorate(wf_picker picker, wf_cursor gap);
wf_cursor wf_pick_gap(wf_picker picker, wf_sketch sketch);
// Gives one access or fence another pointer, ordering, scope or hint.
void wf_tweak(wf_picker picker, const wf_program *program,
              wf_statement *statement);

#endif

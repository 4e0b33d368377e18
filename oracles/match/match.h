// Which machine access implements which source operation, in one run of one
// thread.
//
// The source is run on the values that the code read. Each of its reads takes
// its value from an access to the same cell, and each write looks for an access
// that writes the same. Of all the ways to do so, the match is the one that is
// kindest to the code, so what it still shows to be wrong is wrong in every
// way.
#ifndef WF_MATCH_MATCH_H
#define WF_MATCH_MATCH_H

#include "match/subject.h"

typedef struct wf_matcher wf_matcher;

wf_matcher *wf_new_matcher(wf_arena *arena, const wf_match_subject *subject);
// The result lasts until the next call.
const wf_match *wf_match_run(wf_matcher *matcher, const wf_lane_run *run);

#endif

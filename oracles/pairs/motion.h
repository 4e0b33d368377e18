// Effects that the code has in another order than the source. Private to this
// room.
#ifndef WF_PAIRS_MOTION_H
#define WF_PAIRS_MOTION_H

#include "pairs/inquiry.h"

// Fills in each site's `overtaken` and `outlasted`. To cross a fence is no
// fault in itself: the pair must then be in order all the same.
void wf_find_crossed_fences(wf_inquiry *q);
// Breaks the obligation of each pair that has changed places, and doubts that
// of a pair with an end that was not found.
void wf_check_motion(wf_inquiry *q);

#endif

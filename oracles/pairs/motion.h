// Effects that the code has in another order than the source. Private to this
// room.
#ifndef WF_PAIRS_MOTION_H
#define WF_PAIRS_MOTION_H

#include "pairs/inquiry.h"

// Breaks the obligation of each pair that has changed places, and doubts that
// of a pair with an end that was not found. To cross a fence is no fault in
// itself, and is noted in the site: the pair must then be in order all the
// same.
void wf_check_motion(wf_inquiry *q);

#endif

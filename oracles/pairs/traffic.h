// Following all flights over all paths that a lane can take. Private to this
// room.
#ifndef WF_PAIRS_TRAFFIC_H
#define WF_PAIRS_TRAFFIC_H

#include "pairs/inquiry.h"

// `onward` has wf_onward_scope for each effect. Returns NULL, or the limit that
// stopped it.
const char *wf_check_traffic(wf_inquiry *q, const wf_scope *onward);

#endif

// The obligations of one effect alone: it is there, and has its scope. Private
// to this room.
#ifndef WF_PAIRS_PRESENCE_H
#define WF_PAIRS_PRESENCE_H

#include "pairs/inquiry.h"

// The obligation that the effect be found, or WF_OBLIGATION_KIND_COUNT.
wf_obligation_kind wf_presence_obligation(const wf_inquiry *q,
                                          const wf_effect *effect);
void wf_check_presence(wf_inquiry *q);

#endif

// What the code of a read-modify-write owes besides its order. Private to this
// room.
#ifndef WF_PAIRS_UPDATES_H
#define WF_PAIRS_UPDATES_H

#include "pairs/inquiry.h"

// For an update that has sites, and `kind` as the obligation of its presence.
void wf_check_update(wf_inquiry *q, wf_obligation_kind kind, int index);

#endif

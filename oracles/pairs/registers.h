// Running the wait checker, with what the source says of the accesses. Private
// to this room.
#ifndef WF_PAIRS_REGISTERS_H
#define WF_PAIRS_REGISTERS_H

#include "pairs/inquiry.h"

// The inquiry may have no sites. Returns NULL, or why it could not be checked.
const char *wf_check_open_waits(wf_inquiry *q);

#endif

// Blaming the legalizer, waitcnt insertion and what comes after them, by the
// steps that the assembly lacks. Private to this room.
#ifndef WF_BLAME_LATE_H
#define WF_BLAME_LATE_H

#include "blame/inquiry.h"

// Leaves the symptoms that remain when the assembly has all the steps of a
// sound design.
void wf_blame_late_passes(wf_pass_inquiry *inquiry);

#endif

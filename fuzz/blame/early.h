// Blaming the passes before the legalizer, by their deeds. Private to this
// room.
#ifndef WF_BLAME_EARLY_H
#define WF_BLAME_EARLY_H

#include "blame/inquiry.h"

// `quick` is the inspection that the inquiry's build was laid with. Leaves the
// symptoms that no deed accounts for.
void wf_blame_early_passes(wf_pass_inquiry *inquiry, const wf_inspection *quick,
                           const char *prefix);

#endif

// Carrying labels from a function's machine IR over to its assembly.
#ifndef WF_LLC_ALIGNMENT_H
#define WF_LLC_ALIGNMENT_H

#include "isa/assembly.h"
#include "llc/listing.h"

// The listing is from before the memory legalizer, or from later. The assembly
// may have been edited since. False if the two are too unlike.
bool wf_align_listing(wf_arena *arena, const wf_listing *listing,
                      const wf_function *code, wf_labels *labels);

#endif

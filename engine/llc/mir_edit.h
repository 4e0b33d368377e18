// Variants of a .mir file.
#ifndef WF_LLC_MIR_EDIT_H
#define WF_LLC_MIR_EDIT_H

#include "llc/listing.h"

// An author leaves out of a memory operand what its pointer's type says, and
// llc prints it all. Returns `mir`, line for line, with the memory operands of
// `printed`, which is llc's print of it.
const char *wf_with_printed_memory(wf_arena *arena, const char *mir,
                                   const char *printed);
// With an empty body for each function but that one.
const char *wf_with_one_body(wf_arena *arena, const char *mir,
                             const char *name);

#endif

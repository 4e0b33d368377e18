// Machine IR as the source of an open function: the orderings of its memory
// operands, its fences and its waits.
#ifndef WF_LLC_MIR_SOURCE_H
#define WF_LLC_MIR_SOURCE_H

#include "base/file.h"
#include "llc/listing.h"

// The names of a module's scopes, by the numbers that its fences have.
wf_strings wf_number_mir_scopes(wf_arena *arena, const char *mir,
                                int llvm_major);
// With no `scopes`, the legalizer is not to run, so the orderings ask nothing.
// Whatever the function is, it is given an entry and returns, so that a lone
// ordering has something to order.
wf_open_function wf_read_mir_source(wf_arena *arena, const wf_listing *listing,
                                    const wf_strings *scopes);

#endif

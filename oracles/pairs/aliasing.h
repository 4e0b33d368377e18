// Whether two accesses of an open function reach the same bytes.
#ifndef WF_PAIRS_ALIASING_H
#define WF_PAIRS_ALIASING_H

#include "graph/pointee.h"
#include "waits/facts.h"

// How the second access can follow the first.
typedef struct wf_succession {
  bool same_trip, later_trip;
  bool in_kernel_lds; // where an argument points past the kernel's variables
} wf_succession;

// It is certain if some inputs make them overlap, so that a compiler must keep
// their order. Either pointee may be NULL.
wf_overlap wf_pointees_overlap(const wf_pointee *a, const wf_pointee *b,
                               wf_succession succession);
// Whether a compiler could do both with one instruction.
bool wf_are_neighbours(const wf_pointee *a, const wf_pointee *b);
bool wf_have_same_address(const wf_pointee *a, const wf_pointee *b);

#endif

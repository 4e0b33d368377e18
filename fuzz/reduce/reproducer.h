// Cutting a finding's IR down to what a compiler engineer needs.
#ifndef WF_REDUCE_REPRODUCER_H
#define WF_REDUCE_REPRODUCER_H

#include "llc/compiler.h"
#include "reports/finding.h"

// `llc` must have made the finding's code. NULL if it does not make the faulty
// sequence again, as when time has run out.
wf_reproducer *wf_make_reproducer(wf_arena *arena, const wf_llc *llc,
                                  const wf_finding *finding);

#endif

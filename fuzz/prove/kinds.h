// Every statement that a design can be asked to lower, and the few that stand
// for them all.
#ifndef WF_PROVE_KINDS_H
#define WF_PROVE_KINDS_H

#include "lower/engine.h"
#include "prove/outline.h"

// Each access, copy and fence that the target runs, with each combination of
// the attributes that a rule can test. An atomicrmw is an `add`, which is one
// instruction, or a `nand`, which is a loop.
wf_bare_statements wf_list_statements(wf_arena *arena, const wf_target *target);
// Of statements that the design lowers alike, those are kept that no other
// outdoes in what its source promises: code that is right for them is right for
// the rest.
wf_bare_statements wf_keep_strongest(wf_arena *arena, wf_engine *engine,
                                     const wf_bare_statements *all);
// The two must be of one operation.
bool wf_promises_as_much(const wf_statement *a, const wf_statement *b);

#endif

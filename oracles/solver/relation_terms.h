// The second evaluation of the relation algebra: a formula for each pair.
#ifndef WF_SOLVER_RELATION_TERMS_H
#define WF_SOLVER_RELATION_TERMS_H

#include "solver/formula.h"
#include "solver/relation.h"

typedef struct wf_encoding wf_encoding;

// For the relations that the algebra has now.
wf_encoding *wf_new_encoding(wf_query *query, const wf_algebra *algebra);
// Each pair that a variable may hold is an unknown of its own.
wf_formula *wf_pair_formula(wf_encoding *encoding, const wf_relation *relation,
                            int from, int to);
void wf_require_axiom(wf_encoding *encoding, const wf_axiom *axiom);

#endif

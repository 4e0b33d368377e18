// The second evaluation of the relation algebra: a formula for each pair.
#ifndef WF_SOLVER_RELATION_TERMS_H
#define WF_SOLVER_RELATION_TERMS_H

#include "solver/formula.h"
#include "solver/relation.h"

typedef struct wf_relation_terms wf_relation_terms;

// For the relations that the algebra has now.
wf_relation_terms *wf_new_relation_terms(wf_query *query,
                                         const wf_algebra *algebra);
// Each pair that a variable may hold is an unknown of its own.
wf_formula *wf_pair_formula(wf_relation_terms *terms,
                            const wf_relation *relation, int from, int to);
void wf_require_constraint(wf_relation_terms *terms,
                           const wf_constraint *constraint);

#endif

// The two searches for the executions of a path.
#ifndef WF_SOURCE_SEARCH_H
#define WF_SOURCE_SEARCH_H

#include "source/query.h"

// Natively. False if it gave up, which it does only if `may_give_up`.
bool wf_enumerate_executions(wf_source_query *query, const wf_source_path *path,
                             const wf_source_model *model, bool may_give_up);
// With Z3.
void wf_solve_executions(wf_source_query *asked, const wf_source_path *path,
                         const wf_source_model *model);

#endif

// Sharing llc's time between programs that it is given as IR, and those that it
// is given as MIR that starts at the legalizer. The second are several times
// cheaper, and only the first can show the faults of earlier passes.
#ifndef WF_SEARCH_ROUTES_H
#define WF_SEARCH_ROUTES_H

#include "search/batch.h"

typedef struct wf_routes wf_routes;

// A choice heeds no batch that is nearer than `lag`, as a stream's may not.
wf_routes *wf_new_routes(wf_arena *arena, int targets, int lag);
// For a batch that would have `size` programs from IR: how many it is to have
// from MIR in their place, or 0. These two are called in the order of batches.
int wf_choose_route(wf_routes *routes, const wf_batch *batch, int size);
void wf_credit_route(wf_routes *routes, const wf_batch *batch);

#endif

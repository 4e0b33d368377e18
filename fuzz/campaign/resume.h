// Filling the cause table before a search starts: from the list of known
// causes, and from the findings of the runs before.
#ifndef WF_CAMPAIGN_RESUME_H
#define WF_CAMPAIGN_RESUME_H

#include "campaign/known.h"
#include "campaign/store.h"
#include "search/pool.h"

// The arena must outlast the pool.
void wf_enter_known(wf_arena *arena, wf_pool *pool, const wf_known *known);
// Judges each finding again, and shelves those that are gone. `earlier` has the
// hits and the other targets of each, or is empty. One that cannot be read adds
// a warning.
bool wf_resume_findings(wf_arena *arena, wf_pool *pool, const wf_store *store,
                        const wf_recorded_causes *earlier, wf_strings *warnings,
                        wf_error *error);

#endif

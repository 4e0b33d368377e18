// The paths of a launch, one at a time.
#ifndef WF_SOURCE_UNROLLER_H
#define WF_SOURCE_UNROLLER_H

#include "source/path.h"

typedef struct wf_unroller wf_unroller;

// It starts as after wf_restart_unroller(unroller, 1, false).
wf_unroller *wf_new_unroller(wf_arena *arena, const wf_launch *launch);
// A spin loop may have `bound` failed trips that are not idle. With `prefixes`
// the other lanes go on when one stalls or is cut; without, the path is left
// there, as WF_PATH_STALLS.
void wf_restart_unroller(wf_unroller *unroller, int bound, bool prefixes);
// The next path, in `scratch`, or NULL after the last.
wf_source_path *wf_unroll_next_path(wf_unroller *unroller, wf_arena *scratch);
bool wf_unroller_spins(const wf_unroller *unroller);
// Whether the paths since the start say that the prefixes must be searched too.
bool wf_unroller_needs_prefixes(const wf_unroller *unroller);

#endif

// Giving each site its effects: by its label, or else by where it is.
#ifndef WF_PAIRS_TIES_H
#define WF_PAIRS_TIES_H

#include "pairs/sites.h"

// Both orders must have their reach.
void wf_tie_sites(wf_arena *arena, const wf_source_flow *source,
                  const wf_layout *layout, wf_sites *sites);

#endif

// Filling the cause table before a search starts: from the list of known
// causes, and from the findings of the runs before.
#ifndef WF_CAMPAIGN_RESUME_H
#define WF_CAMPAIGN_RESUME_H

#include "campaign/store.h"
#include "kernels/judging.h"
#include "reduce/known.h"
#include "search/pool.h"

// The arena must outlast the pool. Tests in IR or MIR are replayed only with a
// `judge`.
bool wf_enter_known(wf_arena *arena, wf_pool *pool, const wf_known *known,
                    wf_kernel_judge *judge, wf_error *error);

typedef struct wf_resumption {
  // The campaign's record. It has the hits and the other targets of each
  // finding only if it `goes_on`: if it is of this very compiler.
  const wf_recorded_causes *earlier;
  bool goes_on;
  wf_kernel_judge *judge; // with none, findings in IR or MIR stand as they are
  bool keeps_gone;        // findings that are gone stay on their shelves

  wf_known stored; // each finding that was read, whatever became of it
  int gone;
  wf_strings warnings;
  wf_strings damaged; // why each of some findings could not be read
} wf_resumption;

// Judges the findings of every shelf again. Those that are gone are shelved,
// and those that were gone may come back.
bool wf_resume_findings(wf_arena *arena, wf_pool *pool, const wf_store *store,
                        wf_resumption *resumption, wf_error *error);

#endif

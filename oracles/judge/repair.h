// The smallest change to the assembly that rules out one bad execution.
#ifndef WF_JUDGE_REPAIR_H
#define WF_JUDGE_REPAIR_H

#include "judge/search.h"

// In order of preference, which is also their order before one instruction.
typedef enum wf_fix_kind {
  WF_FIX_WAIT,
  WF_FIX_INVALIDATE,
  WF_FIX_WRITEBACK, // with the wait for it
  WF_FIX_SCOPE,
  WF_FIX_KIND_COUNT
} wf_fix_kind;

typedef struct wf_fix {
  wf_fix_kind kind;
  int site;       // an event of the bad execution
  unsigned cache; // cache instructions to insert, a bit for each
  wf_wait wait;
  int level; // for the access's new bits
  bool unused;
} wf_fix;

typedef struct wf_repairer {
  wf_search *search;
  wf_arena *arena, *scratch;
  wf_traced_launch subject; // the search's, perhaps with fewer assumptions
  wf_hardware_query query;
  wf_questions question;
  wf_placements placements; // the failing one first
  wf_instruction cache[WF_MAX_CACHE_INSTRUCTIONS];
  int cache_count;
  WF_LIST(wf_fix) fixes;
} wf_repairer;

// Finds fixes, none of them spare and each as weak as it can be, that rule out
// the search's execution in every placement. WF_SATISFIABLE means that no
// waits, cache actions or bits can; the edits live in `arena`.
wf_answer wf_find_repair(wf_repairer *repairer, wf_search *search,
                         wf_arena *arena, wf_arena *scratch);
void wf_spell_fix(const wf_repairer *repairer, wf_arena *arena,
                  const wf_fix *fix, wf_edits *edits);
// The events with every fix made but `left_out`, which may be NULL. They last
// until the repairer is next used.
const wf_events *wf_events_without(wf_repairer *repairer,
                                   const wf_fix *left_out);
// The event that a wait is there to complete.
wf_event wf_awaited_event(wf_repairer *repairer, wf_fix *fix);

#endif

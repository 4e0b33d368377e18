// What is to be matched, and what a match of it says.
#ifndef WF_MATCH_SUBJECT_H
#define WF_MATCH_SUBJECT_H

#include "lane/paths.h"

enum { WF_NO_STEP = -1 };

// What the source asks of the access that implements a node.
typedef struct wf_node_need {
  bool tied; // it must have one; a compiler may drop or merge the others
  bool unreplayable; // on a target that replays accesses
  int level;         // of the caches, that it should reach
} wf_node_need;

// What the hardware does with a step.
typedef struct wf_step_quality {
  int level;
  int done; // the first step after the wait that completes it, or INT_MAX
  bool replayable;
} wf_step_quality;

// An access of the source's run.
typedef struct wf_matched_event {
  int node, cell;
  int step;         // that implements it, or WF_NO_STEP
  int back_edges;   // that the run had taken
  uint32_t written; // if it writes
  bool writes;
  bool lost; // it needs a step, and has none
} wf_matched_event;

// How often a thread signals each barrier, and waits at it.
typedef struct wf_barrier_counts {
  int signals[WF_MAX_BARRIERS], waits[WF_MAX_BARRIERS];
} wf_barrier_counts;

typedef struct wf_match {
  WF_LIST(wf_matched_event) events; // in program order
  wf_barrier_counts barriers;       // of the source
  // An access to a volatile cell that nothing in the source accounts for.
  int extra_step;
  bool fits;      // the source's run ends with the registers of the code's
  bool ends;      // the source's run does, though the code's spins
  bool exhausted; // the search passed its limit, so a kinder match may exist
} wf_match;

typedef struct wf_match_subject {
  const wf_launch *launch;
  int thread, lane;
  const wf_path *path;
  const wf_node_need *needs;        // of each node; NULL ties none
  const wf_step_quality *qualities; // of each step, if there are needs
} wf_match_subject;

// The manual has a wave wait for a volatile load or store of global memory
// before its next one, since hardware keeps the order only for one address.
bool wf_awaits_earlier_volatile(const wf_launch *launch, int thread,
                                const wf_matched_event *earlier,
                                const wf_matched_event *later);

#endif

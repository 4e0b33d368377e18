// What the matches of all runs along one path come to.
#ifndef WF_JUDGE_TIES_H
#define WF_JUDGE_TIES_H

#include "hardware/events.h"
#include "judge/checks.h"

// In some run, the step implements the node.
typedef struct wf_tie {
  int node, step;
  int awaited; // the step of a volatile access that it must wait for, or none
} wf_tie;

// What no wait or cache action can mend.
typedef struct wf_defect {
  const wf_lane_run *run; // that shows it; NULL if they all do
  wf_node_site site;      // the node, or the thread alone
  wf_obligation_kind kind;
  wf_place place;
  const char *word; // for the signature; NULL if it is only a doubt
  const char *sentence;
} wf_defect;

bool wf_defect_bears_on(const wf_defect *defect, const wf_obligation *check);

typedef struct wf_path_ties {
  bool made;
  WF_LIST(wf_tie) ties;
  WF_LIST(wf_defect) defects;
} wf_path_ties;

// Those of one thread's paths, made as they are first asked for.
typedef struct wf_thread_ties {
  wf_path_ties *paths;
  int made;
  const bool *const *replayable; // by function and instruction, or NULL
} wf_thread_ties;

typedef struct wf_ties {
  wf_arena *arena;
  const wf_checks *checks;
  wf_thread_ties threads[WF_MAX_THREADS];
} wf_ties;

// `events` are those of some combination that has this path.
const wf_path_ties *wf_tie_path(wf_ties *ties, const wf_traced_launch *subject,
                                const wf_events *events, int thread, int path);

#endif

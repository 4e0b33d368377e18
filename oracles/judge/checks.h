// The obligations of a closed program, listed from its source alone.
#ifndef WF_JUDGE_CHECKS_H
#define WF_JUDGE_CHECKS_H

#include "hardware/machine.h"
#include "match/match.h"

typedef struct wf_checks {
  wf_obligations list;
  int first_of_nodes; // those before it are of a thread, or of the launch
  // For each node of a thread; NULL if none of them must be tied to an access.
  wf_node_need *needs[WF_MAX_THREADS];
} wf_checks;

// `launch` is the one that promises most.
wf_checks wf_list_checks(wf_arena *arena, const wf_launch *launch,
                         const wf_machine *machine);
// The index of an obligation of a thread, of the launch, or of one node.
int wf_find_check(const wf_checks *checks, wf_obligation_kind kind,
                  wf_node_site site);

static inline wf_obligation *
wf_thread_check(const wf_checks *checks, wf_obligation_kind kind, int thread) {
  return &checks->list.items[wf_find_check(checks, kind,
                                           (wf_node_site){thread, WF_NO_NODE})];
}

// Whether there is a volatile access, or a global write that another thread's
// read must come to see.
bool wf_asks_of_any_node(const wf_checks *checks, const wf_launch *launch);
// Gives each obligation its words and lines.
void wf_describe_checks(wf_arena *arena, const wf_graph *graph,
                        wf_obligations *list);

#endif

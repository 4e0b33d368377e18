// The obligations that no outcome of a finite program shows: a thread that
// keeps repeating an atomic read must come to see a completed atomic write, and
// a wave's volatile accesses keep their order though other threads race with
// them.
#ifndef WF_JUDGE_CLAIMS_H
#define WF_JUDGE_CLAIMS_H

#include "hardware/placement.h"
#include "hardware/questions.h"
#include "judge/ties.h"

typedef struct wf_tied_events {
  const wf_traced_launch *subject;
  const wf_events *events;
  const wf_path_ties *threads[WF_MAX_THREADS];
} wf_tied_events;

// Adds a goal for each way in which one of them might be broken in `farthest`,
// or in a nearer placement.
void wf_ask_for_breaches(wf_arena *arena, const wf_tied_events *tied,
                         const wf_checks *checks, bool of_broken_too,
                         wf_placement farthest, wf_questions *questions);
// The node that the event's access implements, or NULL.
const wf_node *wf_tied_node(const wf_tied_events *tied, const wf_event *event);

#endif

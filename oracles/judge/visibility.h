// Prompt visibility: a thread that keeps repeating an atomic read must come to
// see a completed atomic write. No outcome of a finite program shows a breach.
#ifndef WF_JUDGE_VISIBILITY_H
#define WF_JUDGE_VISIBILITY_H

#include "hardware/placement.h"
#include "hardware/questions.h"

// Adds a goal for each read and write that the source promises this for, and
// whose bits do not already take both to where they meet in `farthest`.
void wf_ask_for_visibility(wf_arena *arena, const wf_traced_program *subject,
                           const int *paths, const wf_events *events,
                           wf_placement farthest, wf_questions *questions);

#endif

// A wave's volatile accesses keep their order. Other threads race with them, so
// no defined outcome shows a breach.
#ifndef WF_JUDGE_VOLATILE_H
#define WF_JUDGE_VOLATILE_H

#include "hardware/questions.h"

// Adds a goal for each volatile global access that is not complete when the
// wave's next one, to another location, issues.
void wf_ask_for_volatile_order(wf_arena *arena,
                               const wf_traced_program *subject,
                               const wf_events *events,
                               wf_questions *questions);

#endif

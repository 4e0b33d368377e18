// The outcome of a run: one 32-bit value in each of a launch's slots.
#ifndef WF_GRAPH_OUTCOME_H
#define WF_GRAPH_OUTCOME_H

#include "base/text.h"
#include "graph/launch.h"

typedef struct wf_outcome {
  const uint32_t *values;
  const bool *undefined; // slots that match any value; NULL if there are none
} wf_outcome;

typedef WF_LIST(wf_outcome) wf_outcomes;

// Whether each of `others` is an instance of one of `outcomes`.
bool wf_covers_outcomes(const wf_launch *launch, const wf_outcomes *outcomes,
                        const wf_outcomes *others);

// "1:r0" or "[x]"; "2:[tile]" for a local that several workgroups have.
void wf_print_slot(wf_text *text, const wf_launch *launch, int index);
// As herd prints a state: "1:r0=1; 1:r1=0; [x]=1;".
void wf_print_outcome(wf_text *text, const wf_launch *launch,
                      wf_outcome outcome);

#endif

// Waits that some hardware needs for a reason that the model has no axiom for.
// Code without one is not known to be wrong, and cannot be called sound.
#ifndef WF_HARDWARE_PRECAUTIONS_H
#define WF_HARDWARE_PRECAUTIONS_H

#include "hardware/events.h"

bool wf_has_precautions(const wf_target *target);
// The queues that must be empty before such an event. `is_volatile` is of a
// global access that is not atomic.
wf_queues wf_precaution_before(const wf_target *target, wf_event_kind kind,
                               bool is_volatile, const char **doubt);
// What the event does without its precaution, or NULL. `node` is the source of
// its access, if it is tied to one.
const char *wf_missing_precaution(const wf_target *target,
                                  const wf_event *event, const wf_node *node);
// What the wait at `at` may be for, though code without it is called sound: a
// workaround for some chips, or a debugging mode. NULL if there is nothing.
const char *wf_unmodelled_purpose(const wf_target *target,
                                  const wf_function *function, int at);

#endif

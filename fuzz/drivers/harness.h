// What libFuzzer and AFL++ run on each input: lower it for one target, screen
// it, and tell the campaign.
#ifndef WF_DRIVERS_HARNESS_H
#define WF_DRIVERS_HARNESS_H

#include "campaign/steering.h"
#include "drivers/mutator.h"

typedef struct wf_harness wf_harness;

wf_harness *wf_new_harness(wf_error *error); // from the settings
void wf_free_harness(wf_harness *harness);
// False, with the reason, if the process should abort. The features, which are
// those of the assembly, last until the next call.
bool wf_run_input(wf_harness *harness, wf_bytes input,
                  wf_steering_features *features, wf_error *error);
// Marks the feature in AFL++'s map. Only its build of the target can link this.
void wf_count_for_afl(uint16_t feature);
void wf_clear_for_afl(void); // likewise

#endif

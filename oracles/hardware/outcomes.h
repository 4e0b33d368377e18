// Every outcome that the hardware model admits. A verdict never needs the whole
// set; tests compare it with other accounts of the hardware.
#ifndef WF_HARDWARE_OUTCOMES_H
#define WF_HARDWARE_OUTCOMES_H

#include "hardware/events.h"
#include "hardware/placement.h"

// By the native solver. False if a limit was passed.
bool wf_list_hardware_outcomes(wf_arena *arena, const wf_traced_launch *subject,
                               wf_placement placement, wf_outcomes *outcomes);

#endif

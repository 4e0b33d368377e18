// Clearing away what an edit has left unused. Private to this room.
#ifndef WF_KERNELS_TIDY_H
#define WF_KERNELS_TIDY_H

#include "kernels/lines.h"

void wf_tidy_lines(wf_kernel_lines *lines);

#endif

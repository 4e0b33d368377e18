// Labelling a .mir file as ir/label.h labels IR, for passes that move or
// rebuild its instructions.
#ifndef WF_LLC_MIR_LABEL_H
#define WF_LLC_MIR_LABEL_H

#include "graph/open.h"

// Labels the lines of the functions' effects.
const char *wf_label_mir(wf_arena *arena, const char *mir,
                         const wf_open_functions *functions);

#endif

// What the functions of one run of llc refer to by number.
#ifndef WF_LLC_MIR_MODULE_H
#define WF_LLC_MIR_MODULE_H

#include "base/file.h"

typedef struct wf_mir_module {
  const char *metadata; // the lines "  !N = ..."
  const char *ir;       // of its function, if it has only one; otherwise ""
  wf_strings scopes;    // the name of each synchronization scope
} wf_mir_module;

#endif

// C++ names as their authors wrote them.
#ifndef WF_BASE_DEMANGLE_H
#define WF_BASE_DEMANGLE_H

#include "base/arena.h"

// "scale(float*, int)" for "_Z5scalePfi". Any other name is returned as it is.
const char *wf_demangle(wf_arena *arena, const char *name);

#endif

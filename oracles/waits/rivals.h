// Hazards between the waves of a workgroup. Private to the wait checker.
#ifndef WF_WAITS_RIVALS_H
#define WF_WAITS_RIVALS_H

#include "waits/checker.h"

// Notes each access that is in flight at a barrier, and whose bytes another
// wave may touch before the next. Each checker has run over one wave; a single
// one stands for several that are alike. False if there is too much to compare.
bool wf_find_rivals(wf_checker *waves, int count);

#endif

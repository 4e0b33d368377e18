// The inputs that the mutator is about to hand out, so that the harness can
// give them all to one run of llc. Under AFL++ the two are in different
// processes, so the list is a file.
#ifndef WF_DRIVERS_UPCOMING_H
#define WF_DRIVERS_UPCOMING_H

#include "base/file.h"

// Opens the list that the settings name. If they name none, makes one, and puts
// it there. The result is a descriptor, or -1.
int wf_open_upcoming(wf_error *error);
// If this fails, the inputs are compiled one at a time.
bool wf_announce_upcoming(int file, wf_arena *scratch,
                          const wf_strings *inputs);
// None, if no mutator has opened the list.
wf_strings wf_read_upcoming(wf_arena *arena);

#endif

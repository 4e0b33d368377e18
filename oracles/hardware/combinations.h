// Stepping through the combinations of one path from each thread.
#ifndef WF_HARDWARE_COMBINATIONS_H
#define WF_HARDWARE_COMBINATIONS_H

#include "hardware/events.h"

// Whether there are so many that those are left out in which some read has a
// value that no write gives.
bool wf_has_many_combinations(const wf_traced_launch *subject);
// A path that spins has no outcome. It is left out unless `with_spins`, or its
// thread has no other.
void wf_first_paths(const wf_traced_launch *subject, bool with_spins,
                    int *paths);
// False after the last.
bool wf_next_paths(const wf_traced_launch *subject, bool with_spins,
                   int *paths);
// Whether no path of the combination spins.
bool wf_paths_end(const wf_traced_launch *subject, const int *paths);

#endif

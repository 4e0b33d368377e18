// Where threads run. The farthest placement is not always the worst, so every
// one that agrees with the launch's seats is judged.
#ifndef WF_HARDWARE_PLACEMENT_H
#define WF_HARDWARE_PLACEMENT_H

#include "hardware/machine.h"

// The lowest level that each two threads share.
typedef struct wf_placement {
  const uint8_t *levels; // a square matrix
  int threads;
} wf_placement;

typedef WF_LIST(wf_placement) wf_placements;

enum { WF_MAX_PLACEMENTS = 20000 };

static inline int wf_shared_level(wf_placement placement, int a, int b) {
  return placement.levels[a * placement.threads + b];
}

// The farthest comes first. False if there are more than WF_MAX_PLACEMENTS.
bool wf_list_placements(wf_arena *arena, const wf_machine *machine,
                        const wf_launch *launch, wf_placements *placements);

#endif

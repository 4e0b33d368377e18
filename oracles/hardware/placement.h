// Where threads run. The farthest placement is not always the worst, so every
// one that agrees with the launch's seats is judged.
#ifndef WF_HARDWARE_PLACEMENT_H
#define WF_HARDWARE_PLACEMENT_H

#include "hardware/machine.h"

// The lowest level that each two threads share.
typedef struct wf_placement {
  const uint8_t *levels; // a square matrix
  int threads;
  // If not NULL, the placement is relaxed: it stands for all of those between
  // these levels and `levels`.
  const uint8_t *nearest;
} wf_placement;

typedef struct wf_placements {
  wf_placement *items; // the farthest comes first
  int count, capacity;
  bool partial; // there are too many, and these are a few of them
  wf_placement relaxed;
} wf_placements;

enum { WF_MAX_PLACEMENTS = 20000 };

static inline int wf_shared_level(wf_placement placement, int a, int b) {
  return placement.levels[a * placement.threads + b];
}

static inline wf_placement wf_nearest(wf_placement placement) {
  return (wf_placement){placement.nearest ? placement.nearest
                                          : placement.levels,
                        placement.threads, NULL};
}

// False if there are more than WF_MAX_PLACEMENTS, so that the list is partial.
bool wf_list_placements(wf_arena *arena, const wf_machine *machine,
                        const wf_launch *launch, wf_placements *placements);

#endif

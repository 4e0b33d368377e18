// Compares two lowerings of one sequence of instructions: the waits and cache
// actions between the instructions, and the cache bits on them. It says which
// asks more of the hardware, never which is right.
#ifndef WF_DIFFERENTIAL_DIFFERENTIAL_H
#define WF_DIFFERENTIAL_DIFFERENTIAL_H

#include "isa/assembly.h"

// A set of bits: two relations are joined with |.
typedef enum wf_strength {
  WF_SAME_STRENGTH = 0,
  WF_LLC_STRONGER = 1,
  WF_ENGINE_STRONGER = 2,
  WF_INCOMPARABLE = 3,
} wf_strength;

// "same", "llc stronger", "engine stronger" or "incomparable".
const char *wf_strength_name(wf_strength strength);

typedef struct wf_difference {
  wf_strength strength; // of all the places together
  int places;
  // Unless they are the same. The key describes the first place, without
  // registers or counts; the listing is a diff of the whole.
  const char *key, *listing;
} wf_difference;

// A wait needs only its `wait`, and may have no opcode. llc's list may hold ALU
// and control instructions that the engine's lacks; they are passed over.
wf_difference wf_compare_lowerings(wf_arena *arena, wf_family family,
                                   const wf_instructions *llc,
                                   const wf_instructions *engine);

#endif

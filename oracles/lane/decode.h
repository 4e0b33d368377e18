// Making a thread's code ready to run. Private to this room.
#ifndef WF_LANE_DECODE_H
#define WF_LANE_DECODE_H

#include "base/map.h"
#include "lane/state.h"

// Remembers wf_meaning_of between programs.
typedef struct wf_dictionary {
  wf_arena *arena;
  wf_map meanings; // by the opcode's hash
} wf_dictionary;

// Fills in machine->kernel, whose code and thread are set.
bool wf_decode_kernel(wf_lane_machine *machine, wf_dictionary *dictionary);

#endif

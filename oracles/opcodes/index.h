// From a mnemonic to its row of the table. index_main.c writes the index when
// the program is built, so no name is matched while it runs.
#ifndef WF_OPCODES_INDEX_H
#define WF_OPCODES_INDEX_H

#include <stdint.h>

enum { WF_INDEX_SLOTS = 8192 };

// Open addressing by the hash of a wf_opcode. An empty slot has row 0.
typedef struct wf_index_slot {
  uint64_t hash;
  int row;
  int pipe; // a wf_queue, for an instruction of the vector ALU
} wf_index_slot;

extern const wf_index_slot wf_opcode_index[WF_INDEX_SLOTS];

// The slot that has the hash, or the empty one where it belongs.
static inline unsigned wf_find_index_slot(const wf_index_slot *index,
                                          uint64_t hash) {
  unsigned slot = hash % WF_INDEX_SLOTS;
  while (index[slot].row && index[slot].hash != hash)
    slot = (slot + 1) % WF_INDEX_SLOTS;
  return slot;
}

#endif

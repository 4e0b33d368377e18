// What the engine believes of each family, beyond what its assembly has
// (isa/families.inc). The oracles keep their own account.
#ifndef WF_RULES_FAMILY_H
#define WF_RULES_FAMILY_H

#include "isa/target.h"

// The invalidates and write-backs that a design may emit.
enum {
  WF_BUFFER_WBINVL1,
  WF_BUFFER_WBINVL1_VOL,
  WF_BUFFER_INVL2,
  WF_BUFFER_WBL2,
  WF_BUFFER_INV,
  WF_BUFFER_GL0_INV,
  WF_BUFFER_GL1_INV,
  WF_GLOBAL_INV,
  WF_GLOBAL_WB,
  WF_GLOBAL_WBINV,
  WF_S_DCACHE_INV,
  WF_S_DCACHE_INV_VOL,
  WF_S_GL1_INV,
  WF_CACHE_ACTION_COUNT
};

// How the address of a symbol is made from the program counter.
typedef enum wf_pc_arithmetic {
  WF_PC_IN_HALVES,
  WF_PC_SIGN_EXTENDED, // in halves, from a counter of 48 bits
  WF_PC_WHOLE,
} wf_pc_arithmetic;

typedef struct wf_engine_family {
  unsigned cache_actions; // a bit for each

  // Selection.
  wf_pc_arithmetic pc;
  bool scalar_offsets_in_words, scalar_offsets_in_8_bits;
  bool m0_bounds_lds;      // for DS and flat instructions
  bool null_buffer_offset; // in place of a constant 0
  bool global_dma_opcode;  // in place of the `lds` bit
  bool image_dimension;    // an image instruction names it
  bool adds_floats;        // in global memory, at any scope
  bool ray_in_parts;       // five operands, not one range of VGPRs

  const char *alu_wait; // the opcode that waits for va_vdst, if there is one
  bool has_scheduling_mode;
  // Waitcnt insertion; waitcnt/hardware.c and loops.c give the sources.
  bool flat_leaves_early;    // from the counter of the space that it misses
  bool results_in_any_order; // even of two plain loads to one register
  bool samples_become_loads;
  bool scalar_loads_corrupt_vccz;
  bool stores_read_data_late; // under expcnt
  bool flushes_lds_before_loops;
} wf_engine_family;

const wf_engine_family *wf_engine_family_of(wf_family family);
// A bit for each family that has it.
unsigned wf_cache_action_families(int action);

#endif

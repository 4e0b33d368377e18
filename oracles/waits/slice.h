// The registers and instructions that branches and LDS addresses depend on.
// Private to the wait checker.
#ifndef WF_WAITS_SLICE_H
#define WF_WAITS_SLICE_H

#include "opcodes/registers.h"
#include "waits/flow.h"

// A slot holds a number. An SGPR has the slot of its own number. A VGPR has
// two: for the lanes that are active, and for all lanes.
enum {
  WF_VGPR_SLOTS = 1024,
  WF_ACTIVE_SLOTS = WF_FILE_VGPR,
  WF_ALL_LANES_SLOTS = WF_ACTIVE_SLOTS + WF_VGPR_SLOTS,
  WF_SLOT_COUNT = WF_ALL_LANES_SLOTS + WF_VGPR_SLOTS,
};

typedef struct wf_live_slot {
  int16_t slot;
  bool in_address; // else only branches depend on it
} wf_live_slot;

typedef struct wf_sliced_block {
  WF_LIST(wf_live_slot) live; // on entry
  bool in_loop, heads_loop;
} wf_sliced_block;

typedef struct wf_sliced_instruction {
  uint8_t banks;
  bool matters;
  bool touches_lds; // and its address is asked for
  bool is_barrier;  // a half of the workgroup's, if addresses are asked for
  bool indexes_sources, indexes_result; // under s_set_gpr_idx_on
} wf_sliced_instruction;

typedef struct wf_slice {
  const wf_device *device;
  const wf_function *function;
  const wf_wait_flow *flow;
  int lane_count;
  bool writes_exec;
  wf_sliced_block *blocks;
  wf_sliced_instruction *instructions;
} wf_slice;

// `banks` has the setting of s_set_vgpr_msb at the entry of each block.
wf_slice wf_find_slice(wf_arena *arena, const wf_device *device,
                       const wf_function *function, const wf_wait_flow *flow,
                       const uint8_t *banks, bool with_addresses);
// The slot of the operand's first register, for the active lanes; -1 if none.
int wf_slot_of(const wf_slice *slice, int at, const wf_instruction *half,
               int index);
// Whether the instruction, if it writes EXEC, can only clear bits of it.
bool wf_only_narrows(const wf_instruction *instruction);

#endif

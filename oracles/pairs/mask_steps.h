// What instructions do to the values that steer control: lane masks, and the
// flags that a compiler keeps as constants. Only a register's low word counts,
// and the lane that is followed has bit 0 of a mask.
#ifndef WF_PAIRS_MASK_STEPS_H
#define WF_PAIRS_MASK_STEPS_H

#include "opcodes/shape.h"
#include "pairs/layout.h"

// A holder is a register, numbered as in opcodes/registers.h, or a spill slot
// after those. A store is the part of one that has a value: one of the lanes
// that scalars are spilled to, or WF_OWN_PART.
typedef uint32_t wf_mask_store;
enum { WF_OWN_PART = 64, WF_STORE_PARTS = 128, WF_NO_STORE = INT32_MAX };

static inline wf_mask_store wf_own_store(int holder) {
  return (wf_mask_store)holder * WF_STORE_PARTS + WF_OWN_PART;
}

static inline int wf_holder_of(wf_mask_store store) {
  return (int)(store / WF_STORE_PARTS);
}

typedef struct wf_mask_operand {
  wf_mask_store store; // or WF_NO_STORE
  bool is_number;      // otherwise nothing is known of it
  uint32_t number;
} wf_mask_operand;

typedef enum wf_mask_step_kind {
  WF_MASK_FORGET,  // the holders from `result` on
  WF_MASK_COMPUTE, // `function` of two operands
  WF_MASK_SELECT,  // operand 0 if bit 0 of operand 2 is set, and else 1
  WF_MASK_COMPARE, // lane by lane, into a mask
  WF_MASK_COPY,    // all parts of one holder to another
  WF_MASK_TEST,    // SCC says whether the register pair of operand 0 is not 0
} wf_mask_step_kind;

typedef struct wf_mask_step {
  wf_mask_step_kind kind;
  wf_mask_store result;
  int holders; // that it forgets
  wf_alu function;
  wf_type type;
  wf_mask_operand operands[3];
  bool per_lane; // it leaves the result alone in a lane that is off
} wf_mask_step;

typedef WF_LIST(wf_mask_step) wf_mask_steps;

// A saved EXEC passes through this one.
#define WF_SPARE_STORE wf_own_store(WF_SGPR_COUNT)

// Those of each stretch.
wf_mask_steps *wf_find_mask_steps(wf_arena *arena, const wf_device *device,
                                  const wf_layout *layout,
                                  const wf_labels *labels);
// The register that the stretch's branch tests, or WF_NO_STORE.
wf_mask_store wf_tested_store(const wf_layout *layout,
                              const wf_stretch *stretch);

#endif

// Whether a function has paths that a compiler can see are never taken. Private
// to this room.
#ifndef WF_IR_BRANCHES_H
#define WF_IR_BRANCHES_H

#include "ir/reading.h"

// True if the block's branch tests a constant, or the same inputs as an earlier
// one. `tested` is kept from block to block.
bool wf_ir_branch_is_foregone(const wf_ir_reading *r, LLVMBasicBlockRef block,
                              wf_map *tested);

#endif

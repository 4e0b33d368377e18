// The bits, hints, messages and settings that the oracles have a meaning for.
// Any other leaves the verdict open. Private to this room.
#ifndef WF_LANE_EXPLAINED_H
#define WF_LANE_EXPLAINED_H

#include "isa/instruction.h"

// Of a memory instruction. More is harmless where it is not `on_shared_memory`.
bool wf_explains_modifiers(const wf_instruction *instruction,
                           bool on_shared_memory);
bool wf_is_harmless_setting(wf_family family, const wf_instruction *setreg);

#endif

// The opcode table, read the other way: from a row to its instructions.
#ifndef WF_KERNELS_MNEMONICS_H
#define WF_KERNELS_MNEMONICS_H

#include "base/file.h"
#include "opcodes/classes.h"

// For each of wf_opcode_classes, the names that the family has.
const wf_strings *wf_mnemonics_by_row(wf_arena *arena, wf_family family);

#endif

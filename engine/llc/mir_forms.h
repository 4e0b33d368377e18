// How machine IR spells the instructions that selection uses.
#ifndef WF_LLC_MIR_FORMS_H
#define WF_LLC_MIR_FORMS_H

#include "select/machine.h"
#include "select/spelling.h"

// The family's opcodes under other names, so that selection hands those on.
// An access is named as its opcode starts in MIR. Any other name is a form: a
// line of MIR in which %N is an operand of the assembly, or "" if there is
// none.
const wf_select_spelling *wf_new_mir_spelling(wf_arena *arena,
                                              wf_family family);

// The form of a load, a store, an update or a DMA, in which %o is its offset.
const char *wf_mir_access_form(wf_arena *arena, wf_family family,
                               int llvm_major,
                               const wf_machine_instruction *instruction);

#endif

// Instructions of MIR that are written from the opcode table, and so need no
// phrase of IR that llc would select them for.
#ifndef WF_KERNELS_FORMS_H
#define WF_KERNELS_FORMS_H

#include "base/file.h"
#include "isa/target.h"

// Of one row's mnemonics, those that have usual operands, each with them. They
// are guesses, which llc may refuse.
wf_strings wf_machine_forms(wf_arena *arena, wf_family family,
                            const wf_strings *mnemonics);

#endif

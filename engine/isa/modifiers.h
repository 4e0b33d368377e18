// The modifiers that a memory instruction may have. Private to the reader.
#ifndef WF_ISA_MODIFIERS_H
#define WF_ISA_MODIFIERS_H

#include "isa/syntax.h"

// Refuses a modifier that is misspelt or that the family lacks, which would
// otherwise be judged as a bit that is not set, or as one that is.
bool wf_check_modifier(wf_syntax *syntax, wf_unit unit, wf_isa_span name);

#endif

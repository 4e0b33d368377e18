// The lane executor's view of the opcode table.
#ifndef WF_OPCODES_MEANING_H
#define WF_OPCODES_MEANING_H

#include "isa/instruction.h"
#include "opcodes/shape.h"

// WF_SHAPE_UNKNOWN for an opcode whose values are not followed.
wf_meaning wf_meaning_of(const wf_opcode *opcode);

#endif

// Reading the text of one instruction. Private to the reader.
#ifndef WF_ISA_STATEMENT_H
#define WF_ISA_STATEMENT_H

#include "isa/syntax.h"

// An opcode that the family lacks is unknown.
const wf_opcode *wf_intern_opcode(wf_syntax *syntax, wf_isa_span name);
// `text` has no label and no comment.
bool wf_read_instruction(wf_syntax *syntax, wf_isa_span text,
                         wf_instruction *instruction);
// False if `comment` is not exactly a marker of program/abi.h.
bool wf_read_marker(wf_syntax *syntax, wf_isa_span comment,
                    wf_instruction *instruction);

#endif

// Reading one operand. Private to the reader.
#ifndef WF_ISA_OPERAND_H
#define WF_ISA_OPERAND_H

#include "isa/syntax.h"

enum { WF_OPERAND_WIDTH_LIMIT = 32 };

// A word fails if it starts like a register and is not one.
typedef enum wf_isa_match {
  WF_NO_MATCH,
  WF_MATCHED,
  WF_MATCH_FAILED
} wf_isa_match;

wf_isa_match wf_match_register(wf_syntax *syntax, wf_isa_span word,
                               wf_operand *operand);
// A register, a number or "off".
wf_isa_match wf_match_operand(wf_syntax *syntax, wf_isa_span word,
                              wf_operand *operand);

#endif

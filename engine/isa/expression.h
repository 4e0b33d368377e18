// The assembler's constant expressions. Private to the reader.
#ifndef WF_ISA_EXPRESSION_H
#define WF_ISA_EXPRESSION_H

#include "isa/syntax.h"

// False unless all of `span` is an expression over numbers and known symbols.
bool wf_evaluate_constant(const wf_syntax *syntax, wf_isa_span span,
                          int64_t *value);

#endif

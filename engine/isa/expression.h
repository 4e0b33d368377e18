// The assembler's constant expressions. Private to the reader.
#ifndef WF_ISA_EXPRESSION_H
#define WF_ISA_EXPRESSION_H

#include "isa/names.h"

// False unless all of [start, end) is an expression over numbers and `symbols`.
bool wf_evaluate_expression(const wf_names *symbols, const char *start,
                            const char *end, int64_t *value);

#endif

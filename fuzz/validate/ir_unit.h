// Judging the functions of a module of IR.
#ifndef WF_VALIDATE_IR_UNIT_H
#define WF_VALIDATE_IR_UNIT_H

#include "validate/unit.h"

void wf_judge_ir_unit(wf_unit_of_code *unit);
// With one run of llc, on the labelled text, and with no padding.
void wf_judge_labelled_unit(wf_unit_of_code *unit);
// The unit's text with the padding that its wanted functions need.
const char *wf_padded_text(const wf_unit_of_code *unit);

// For experiments on one function's code: llc is run once, and nothing is
// padded.
typedef struct wf_listed_module wf_listed_module;

wf_listed_module *wf_list_module(const wf_unit_of_code *unit,
                                 const wf_strings *flags);
// `code` stands for llc's own, if it is not NULL.
wf_function_result wf_judge_listed_function(wf_unit_of_code *unit,
                                            wf_listed_module *listed,
                                            const char *name,
                                            const wf_function *code);

// The widest scope at which any of them releases global memory.
wf_scope wf_widest_release(const wf_open_functions *functions);

#endif

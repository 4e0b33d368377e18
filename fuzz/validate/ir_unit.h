// Judging the functions of a module of IR.
#ifndef WF_VALIDATE_IR_UNIT_H
#define WF_VALIDATE_IR_UNIT_H

#include "validate/unit.h"

void wf_judge_ir_unit(wf_unit_of_code *unit);
// The widest scope at which any of them releases global memory.
wf_scope wf_widest_release(const wf_open_functions *functions);

#endif

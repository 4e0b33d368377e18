// Judging the functions of a file of machine IR. Private to this room.
#ifndef WF_VALIDATE_MIR_UNIT_H
#define WF_VALIDATE_MIR_UNIT_H

#include "validate/unit.h"

void wf_judge_mir_unit(wf_unit_of_code *unit);

#endif

// The ALU instructions. Private to this room.
#ifndef WF_LANE_ARITHMETIC_H
#define WF_LANE_ARITHMETIC_H

#include "lane/state.h"

bool wf_execute_arithmetic(wf_lane_machine *machine,
                           const wf_instruction *instruction,
                           const wf_meaning *meaning);

#endif

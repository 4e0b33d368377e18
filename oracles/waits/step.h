// The transfer functions of the dataflow. Private to the wait checker.
#ifndef WF_WAITS_STEP_H
#define WF_WAITS_STEP_H

#include "waits/checker.h"

// Takes the checker's state across one instruction.
void wf_step_checker(wf_checker *checker, int at);
// The same in the pass over one wave, which has only the claims on LDS.
void wf_step_wave(wf_checker *checker, int at);
// Takes it across what a block's last instruction does to leave the block.
void wf_leave_block(wf_checker *checker, const wf_block *block);

#endif

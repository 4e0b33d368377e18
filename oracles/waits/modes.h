// The modes that a wave sets with s_setreg. Private to the wait checker.
#ifndef WF_WAITS_MODES_H
#define WF_WAITS_MODES_H

#include "waits/checker.h"

unsigned wf_entry_modes(const wf_checker *checker);
// For a scalar instruction of two operands, which may be an s_setreg.
void wf_set_modes(wf_checker *checker, int at);
// For any instruction of a wave that replays only one group of accesses.
void wf_end_replay_group(wf_checker *checker, int at);

#endif

// Giving a thread's registers other numbers.
#ifndef WF_PROGRAM_REGISTERS_H
#define WF_PROGRAM_REGISTERS_H

#include "program/program.h"

// Register N becomes numbers[N], wherever the statement reads or assigns it. A
// wide load's other registers follow its first.
void wf_renumber_registers(wf_statement *statement,
                           const int numbers[WF_MAX_REGISTERS]);
void wf_rename_register(wf_thread *thread, int from, int to);

#endif

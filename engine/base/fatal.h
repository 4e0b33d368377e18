// Ending the program when it cannot go on, and it is not its own fault.
#ifndef WF_BASE_FATAL_H
#define WF_BASE_FATAL_H

// Prints the cause and exits with 3, for inconclusive. It allocates nothing.
_Noreturn void wf_cannot_go_on(const char *cause, const char *detail);

#endif

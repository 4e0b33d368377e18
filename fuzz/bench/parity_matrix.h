// The matrix of operation, ordering, scope and address space, as programs.
#ifndef WF_BENCH_PARITY_MATRIX_H
#define WF_BENCH_PARITY_MATRIX_H

#include "program/program.h"

typedef WF_LIST(const wf_program *) wf_matrix;

// One program for each cell that the target runs. Its one thread holds the
// statement twice: with nothing in flight, and with every kind of access.
wf_matrix wf_parity_matrix(wf_arena *arena, const wf_target *target);

#endif

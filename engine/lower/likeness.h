// Which statements a design cannot tell apart.
#ifndef WF_LOWER_LIKENESS_H
#define WF_LOWER_LIKENESS_H

#include "select/select.h"

// Of the one statement that was selected. Two statements with one hash get the
// same steps and bits wherever they stand, and have the same effect on those of
// their neighbours.
uint64_t wf_hash_likeness(const wf_lowering *lowering,
                          const wf_statement *statement,
                          const wf_machine_function *selected);

#endif

// Verifying a design or an llc, alone or against another.
#ifndef WF_VERIFY_VERIFY_H
#define WF_VERIFY_VERIFY_H

#include "verify/verification.h"

// NULL for a bad design or llc, and if the workers cannot be started.
wf_verification *wf_verify(const wf_verify_options *options, wf_error *error);
// A folder for each entry that fails the run and has a finding or a crash.
bool wf_write_verification(const wf_verification *result, const char *out,
                           wf_error *error);
void wf_free_verification(wf_verification *result);

#endif

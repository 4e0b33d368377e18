// The folder of a finding, with a reproducer that `validate` rejects.
#ifndef WF_VALIDATE_REPRODUCER_H
#define WF_VALIDATE_REPRODUCER_H

#include "reports/validation.h"
#include "validate/options.h"

typedef struct wf_reproducer_options {
  const wf_validate_options *validate;
  const char *program; // this one, which is the test of llvm-reduce
  double seconds;      // for that
} wf_reproducer_options;

bool wf_write_validation_finding(const char *folder,
                                 const wf_reproducer_options *options,
                                 const wf_validation *validation,
                                 const wf_validation_finding *finding,
                                 wf_error *error);

#endif

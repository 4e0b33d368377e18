// Naming the pass at fault in a finding.
#ifndef WF_VALIDATE_ATTRIBUTION_H
#define WF_VALIDATE_ATTRIBUTION_H

#include "validate/examiner.h"
#include "validate/options.h"

// In a hurry, evidence that changes no fault is not gathered.
wf_blame wf_attribute_fault(wf_arena *arena, const wf_validate_options *options,
                            wf_examiners *examiners, wf_fault_place place,
                            bool hurried);

#endif

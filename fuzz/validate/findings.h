// Gathering the places that have one fault into one finding.
#ifndef WF_VALIDATE_FINDINGS_H
#define WF_VALIDATE_FINDINGS_H

#include "reports/validation.h"

void wf_gather_findings(wf_arena *arena, wf_validation *validation);
// Once they are blamed: those that have one explanation become one.
void wf_merge_findings(wf_arena *arena, wf_validation *validation);

#endif

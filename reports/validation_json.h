// A validation for programs: as JSON, and as SARIF. The caller releases each.
#ifndef WF_REPORTS_VALIDATION_JSON_H
#define WF_REPORTS_VALIDATION_JSON_H

#include "reports/json.h"
#include "reports/validation.h"

json_t *wf_validation_finding_json(const wf_validation *validation,
                                   const wf_validation_finding *finding);
// With `in_full`, a function lists the obligations that are held too.
json_t *wf_validation_json(const wf_validation *validation, bool in_full);
json_t *wf_validation_sarif(const wf_validation *validation);

#endif

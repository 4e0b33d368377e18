// From the wait checker's report on a function to what `audit` says of it.
#ifndef WF_AUDIT_FINDINGS_H
#define WF_AUDIT_FINDINGS_H

#include "reports/audit_diagnostic.h"

// Marks the function as not checked if some of its code is missing or was not
// decoded. The hazards in the rest stand.
void wf_note_unread_code(wf_arena *arena, const wf_audit_source *source,
                         const wf_function *function, wf_wait_report *report);

// Gathers the hazards that one wait would remove, or that share a producer.
wf_missing_waits wf_find_missing_waits(wf_arena *arena, wf_family family,
                                       const wf_function *function,
                                       const wf_wait_report *report);

#endif

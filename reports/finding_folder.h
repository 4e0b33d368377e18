// The folder of a finding.
#ifndef WF_REPORTS_FINDING_FOLDER_H
#define WF_REPORTS_FINDING_FOLDER_H

#include "reports/finding.h"

// Writes `folder` whole or not at all, in place of any finding that is there:
// finding.json, min.litmus, the lit tests, the summary, the report to send, the
// picture and the assembly.
bool wf_write_finding(const char *folder, const wf_finding *finding,
                      wf_error *error);
// Makes `out`/findings, and fails now if a finding could not be written there.
bool wf_prepare_findings_folder(wf_arena *arena, const char *out,
                                wf_error *error);

#endif

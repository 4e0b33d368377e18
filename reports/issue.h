// A finding as a report for LLVM's tracker. It stands alone: a reader needs
// only llc.
#ifndef WF_REPORTS_ISSUE_H
#define WF_REPORTS_ISSUE_H

#include "reports/document.h"
#include "reports/record.h"

// The finding must have a reproducer.
wf_document *wf_issue_document(wf_arena *arena, const wf_finding *finding,
                               const wf_record *record);

#endif

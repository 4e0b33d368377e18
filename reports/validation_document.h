// A validation, and each of its findings, as a document.
#ifndef WF_REPORTS_VALIDATION_DOCUMENT_H
#define WF_REPORTS_VALIDATION_DOCUMENT_H

#include "reports/obligations.h"
#include "reports/validation.h"

// `commands` replay it.
void wf_add_validation_finding(wf_document *document,
                               const wf_validation *validation,
                               const wf_validation_finding *finding,
                               const char *commands);
wf_document *wf_validation_document(wf_arena *arena,
                                    const wf_validation *validation,
                                    wf_detail detail);

#endif

// A verification as a document.
#ifndef WF_VERIFY_DESCRIBE_H
#define WF_VERIFY_DESCRIBE_H

#include "reports/document.h"
#include "verify/verification.h"

// The verdict, each list, and what was covered.
wf_document *wf_verification_document(wf_arena *arena,
                                      const wf_verification *result);
// The verdict alone, which that starts with.
void wf_add_verdict_title(wf_document *document, const wf_verification *result);

#endif

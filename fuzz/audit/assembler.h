// Audits text that only an assembler can read, by way of the object that it
// makes. Private to the audit.
#ifndef WF_AUDIT_ASSEMBLER_H
#define WF_AUDIT_ASSEMBLER_H

#include "audit/session.h"

typedef enum wf_assembling {
  WF_ASSEMBLING_DONE,
  WF_ASSEMBLING_LACKS_TOOL, // the session's error says why, as for the next
  WF_ASSEMBLING_FAILED,
} wf_assembling;

// `text` is the whole file. With no `target`, it or what it includes names one.
wf_assembling wf_assemble_and_audit(wf_audit_session *session, const char *text,
                                    const wf_target *target, bool preprocess);

#endif

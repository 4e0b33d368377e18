// Has llvm-objdump list a code object, and audits its functions. Private.
#ifndef WF_AUDIT_LISTING_H
#define WF_AUDIT_LISTING_H

#include "audit/elf.h"
#include "audit/session.h"

// Sets the session's `objdump`, or fails for want of it.
bool wf_find_objdump(wf_audit_session *session);
// An object that cannot be listed is skipped, and is no failure.
bool wf_audit_object(wf_audit_session *session, const wf_code_object *object,
                     wf_target target);

#endif

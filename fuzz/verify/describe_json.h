// A verification as JSON. docs/formats.md lists the members.
#ifndef WF_VERIFY_DESCRIBE_JSON_H
#define WF_VERIFY_DESCRIBE_JSON_H

#include "verify/verification.h"

// The caller releases it.
json_t *wf_verification_json(wf_arena *arena, const wf_verification *result);

#endif

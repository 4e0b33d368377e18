// What a proof says, and what it lets a design lose.
#ifndef WF_VERIFY_DESCRIBE_PROOF_H
#define WF_VERIFY_DESCRIBE_PROOF_H

#include "reports/document.h"
#include "verify/verification.h"

#include <jansson.h>

// Its class, its bound and its assumptions.
void wf_add_proof(wf_document *document, const wf_verification *result);
void wf_add_slack(wf_document *document, const wf_verification *result);
// The members `proof`, `slack` and `undecided_slack`.
void wf_add_proof_json(wf_arena *arena, const wf_verification *result,
                       json_t *object);

#endif

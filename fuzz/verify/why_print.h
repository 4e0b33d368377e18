// Showing an explanation: as part of a document, or as JSON.
#ifndef WF_VERIFY_WHY_PRINT_H
#define WF_VERIFY_WHY_PRINT_H

#include "reports/document.h"
#include "reports/json.h"
#include "verify/why.h"

void wf_add_explanation(wf_document *document,
                        const wf_explanation *explanation);
json_t *wf_explanation_json(wf_arena *arena, const wf_explanation *explanation);

#endif

// Showing an explanation: as part of a document, or as JSON.
#ifndef WF_VERIFY_WHY_PRINT_H
#define WF_VERIFY_WHY_PRINT_H

#include "judge/guards.h"
#include "reports/document.h"
#include "reports/finding.h"
#include "reports/json.h"

// The subject has the verdict and the threads of `code`.
typedef struct wf_explanation {
  wf_finding subject;
  wf_explained_code code;
} wf_explanation;

void wf_add_explanation(wf_document *document,
                        const wf_explanation *explanation);
json_t *wf_explanation_json(wf_arena *arena, const wf_explanation *explanation);

#endif

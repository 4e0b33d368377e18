// What was held, broken and open, in a document and in JSON.
#ifndef WF_REPORTS_OBLIGATIONS_H
#define WF_REPORTS_OBLIGATIONS_H

#include "reports/document.h"
#include "reports/json.h"
#include "verdict/assumptions.h"
#include "verdict/obligation.h"

typedef enum wf_detail {
  WF_DETAIL_BRIEF,
  WF_DETAIL_USUAL,
  WF_DETAIL_FULL, // each obligation has a line
} wf_detail;

// A line for each that is broken or open. Those that are held are counted by
// kind, unless `in_full`.
void wf_add_obligations(wf_document *document, const wf_obligations *list,
                        bool in_full);
json_t *wf_obligations_json(const wf_obligations *list);
// A line that names the assumptions that a pass needs, if there are any.
void wf_add_needed_assumptions(wf_document *document, wf_assumption_set needed);
json_t *wf_assumptions_json(wf_assumption_set assumptions);

#endif

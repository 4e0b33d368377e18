// SARIF 2.1.0 logs, for code-scanning services and editors.
#ifndef WF_REPORTS_SARIF_H
#define WF_REPORTS_SARIF_H

#include "reports/json.h"

typedef struct wf_sarif_place {
  const char *path;
  int line;            // or 0 for the whole file
  const char *message; // or NULL
} wf_sarif_place;

typedef struct wf_sarif_result {
  const char *rule, *rule_summary; // the rule is listed when first used
  const char *level;               // "error", "warning" or "note"
  const char *message;
  wf_sarif_place place;
  const wf_sarif_place *flow; // the steps that lead to it
  int flow_count;
  const char *fingerprint; // the same from run to run, or NULL
} wf_sarif_result;

// A log of one run with no results. The caller releases it.
json_t *wf_new_sarif(void);
void wf_add_sarif_result(json_t *log, const wf_sarif_result *result);

#endif

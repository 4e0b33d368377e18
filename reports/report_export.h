// A merged report for other programs. The caller releases each.
#ifndef WF_REPORTS_REPORT_EXPORT_H
#define WF_REPORTS_REPORT_EXPORT_H

#include "reports/merged_report.h"

json_t *wf_report_sarif(const wf_merged_report *report);
json_t *wf_report_json(const wf_merged_report *report);

#endif

// A merged report as a document, for its page and for a CI job's summary.
#ifndef WF_REPORTS_REPORT_DOCUMENT_H
#define WF_REPORTS_REPORT_DOCUMENT_H

#include "reports/document.h"
#include "reports/merged_report.h"

wf_document *wf_report_document(const wf_merged_report *report);

#endif

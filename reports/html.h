// A document as one HTML page, which needs no other file.
#ifndef WF_REPORTS_HTML_H
#define WF_REPORTS_HTML_H

#include "reports/document.h"

// The document must start with a title.
const char *wf_render_html(const wf_document *document);
// The block's own words, on one line.
const char *wf_html_spans(const wf_document *block);

#endif

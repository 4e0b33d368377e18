// A document as GitHub's Markdown.
#ifndef WF_REPORTS_MARKDOWN_H
#define WF_REPORTS_MARKDOWN_H

#include "reports/document.h"

// `level` is that of a title: 1 for a file, and more for a comment.
const char *wf_render_markdown(const wf_document *document, int level);

#endif

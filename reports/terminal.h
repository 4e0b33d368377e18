// A document as text for a terminal or a log.
#ifndef WF_REPORTS_TERMINAL_H
#define WF_REPORTS_TERMINAL_H

#include "reports/document.h"

const char *wf_render_terminal(const wf_document *document, bool colour);
// On standard output.
void wf_print_document(const wf_document *document, bool colour);
// Printable on one line, and in the style if there is `colour`.
const char *wf_styled(wf_arena *arena, const char *words, wf_style style,
                      bool colour);

#endif

// A finding in Markdown, to paste into a review.
#ifndef WF_REPORTS_SUMMARY_H
#define WF_REPORTS_SUMMARY_H

#include "reports/record.h"

// For the finding's folder, whose files it names. `no_picture` is why there is
// no witness.svg, or NULL.
void wf_print_summary(wf_text *text, const wf_record *record,
                      const char *no_picture);

#endif

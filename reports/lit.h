// A finding as a test for LLVM's test suite.
#ifndef WF_REPORTS_LIT_H
#define WF_REPORTS_LIT_H

#include "reports/record.h"

// A RUN line, FileCheck lines that fail on the finding's code and pass once it
// is repaired, and the program's IR.
void wf_print_lit_test(wf_text *text, const wf_finding *finding,
                       const wf_record *record);

#endif

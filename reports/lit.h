// A finding as a test for LLVM's test suite.
#ifndef WF_REPORTS_LIT_H
#define WF_REPORTS_LIT_H

#include "reports/record.h"

// A RUN line, FileCheck lines that refuse the faulty sequence, and the IR: the
// reproducer's, or else the whole program's.
void wf_print_lit_test(wf_text *text, const wf_finding *finding,
                       const wf_record *record);
// The same with the reproducer's machine IR.
void wf_print_machine_lit_test(wf_text *text, const wf_finding *finding,
                               const wf_record *record);
// The same for a finding in IR or MIR, whose text starts with a RUN line.
void wf_print_kernel_lit_test(wf_text *text, const wf_finding *finding,
                              const wf_record *record);

#endif

// A pattern that only faulty code matches. A fault has many cures, so a test
// cannot ask for one of them; it can refuse the sequence that is wrong.
#ifndef WF_REPORTS_PATTERN_H
#define WF_REPORTS_PATTERN_H

#include "reports/finding.h"

typedef struct wf_code_pattern {
  // The function that it is looked for in. The thread is -1 if it spans
  // several.
  wf_place scope;
  const char *file_check; // as FileCheck spells it
  const char *posix;      // as an extended regular expression
  wf_strings steps;       // its instructions, for a reader
  const char *between;    // in words, what it allows between them
} wf_code_pattern;

// Each matches the finding's code, and none matches that code once repaired.
typedef WF_LIST(wf_code_pattern) wf_code_patterns;

wf_code_patterns wf_fault_patterns(wf_arena *arena, const wf_finding *finding);

// The lines of the assembly that it matches, or NULL.
const char *wf_match_pattern(wf_arena *arena, const wf_code_pattern *pattern,
                             const char *assembly);

#endif

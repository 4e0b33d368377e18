// A finding: one fault of one program, with all that is needed to show it.
#ifndef WF_REPORTS_FINDING_H
#define WF_REPORTS_FINDING_H

#include "base/file.h"
#include "program/program.h"
#include "reports/blame.h"
#include "verdict/verdict.h"

enum { WF_FINDING_FORMAT = 1 };

// Who lowered the program.
typedef struct wf_origin {
  enum { WF_ORIGIN_ENGINE, WF_ORIGIN_LLC, WF_ORIGIN_ASSEMBLY } kind;
  const char *name;    // --design, --llc or --asm, as it was given
  const char *version; // llc's, "22.1.8"; otherwise NULL
  int llvm_major;
  wf_strings llc_flags; // all that llc was run with, bar the files
  const char *llc_args; // --llc-args, or NULL
} wf_origin;

// The least input on which the finding's llc prints the faulty sequence.
typedef struct wf_reproducer {
  const char *ir;
  wf_strings flags;
  const char *excerpt;  // that sequence
  const char *mir;      // from before waitcnt insertion, or NULL
  const char *releases; // a sentence on those that have the fault, or NULL
} wf_reproducer;

typedef struct wf_finding {
  const char *id;      // stable for a cause; NULL if it was not minimized
  const char *cause;   // the signature and the features, in words
  wf_strings features; // that the minimized test cannot lose
  const wf_program *program;
  const char *path; // of the litmus file, for the replay command, or NULL
  wf_target target;
  wf_origin origin;
  wf_assumptions assumptions;
  const wf_code *threads;
  const wf_verdict *verdict; // of WF_DEPTH_FULL
  const wf_fault *fault;     // one of the verdict's
  wf_blame blame;
  const wf_reproducer *reproducer; // or NULL
  double found_after;              // seconds into the search
  // In IR or MIR there is no program, and the code is one function. There are
  // its words, and perhaps a litmus test with its assembly, which shows a
  // broken pair.
  const struct wf_record *told;
  const char *witness_test, *witness_code;
} wf_finding;

#endif

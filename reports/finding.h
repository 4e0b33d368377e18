// A finding: one fault of one program, with all that is needed to show it.
#ifndef WF_REPORTS_FINDING_H
#define WF_REPORTS_FINDING_H

#include "base/file.h"
#include "program/program.h"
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
  double found_after;        // seconds into the search
} wf_finding;

// For a terminal: the program, the outcome, the marked assembly, the story, the
// repair and the command that replays it.
void wf_print_finding(wf_text *text, const wf_finding *finding, bool colour);
// jansson's json_t; the caller releases it.
struct json_t *wf_finding_json(const wf_finding *finding);
// Writes `folder` whole or not at all, in place of any finding that is there:
// finding.json, min.litmus, repro.ll, the summary, the picture and the
// assembly.
bool wf_write_finding(const char *folder, const wf_finding *finding,
                      wf_error *error);
// Makes `out`/findings, and fails now if a finding could not be written there.
bool wf_prepare_findings_folder(wf_arena *arena, const char *out,
                                wf_error *error);

#endif

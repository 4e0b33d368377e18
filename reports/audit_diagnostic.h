// One thing that `audit` has to say, in words that every format shares.
#ifndef WF_REPORTS_AUDIT_DIAGNOSTIC_H
#define WF_REPORTS_AUDIT_DIAGNOSTIC_H

#include "reports/json.h"
#include "verdict/hazard.h"

// Where a function was found.
typedef struct wf_audit_source {
  enum {
    WF_AUDIT_TEXT,     // lines are those of the file
    WF_AUDIT_COMPILED, // lines are those of llc's output
    WF_AUDIT_OBJECT,   // there are addresses instead
  } kind;
  const char *path;
  const char *name; // the path, or a part of it: "libx.so(3.gfx90a)"
  wf_target target; // its processor is NULL if that is unknown
} wf_audit_source;

typedef struct wf_audit_step {
  const wf_instruction *instruction; // NULL for the whole source
  const char *text;                  // the instruction, or NULL
  const char *role;                  // what it does in the story
} wf_audit_step;

typedef struct wf_audit_diagnostic {
  const wf_audit_source *source;
  const char *function;    // or NULL
  const wf_hazard *hazard; // NULL for code that was not checked
  bool is_error;
  const char *rule, *rule_summary, *message;
  const char *repair; // the instructions to insert, or NULL
  wf_audit_step place;
  WF_LIST(wf_audit_step) path; // the producer and the branches, before `place`
} wf_audit_diagnostic;

wf_audit_diagnostic wf_describe_hazard(wf_arena *arena,
                                       const wf_audit_source *source,
                                       const wf_function *function,
                                       const wf_hazard *hazard, bool strict);
// `function` is NULL for a whole code object.
wf_audit_diagnostic wf_describe_unchecked(wf_arena *arena,
                                          const wf_audit_source *source,
                                          const wf_function *function, int at,
                                          const char *reason);

void wf_print_audit_diagnostic(wf_arena *arena,
                               const wf_audit_diagnostic *diagnostic,
                               bool colour);
json_t *wf_audit_diagnostic_json(const wf_audit_diagnostic *diagnostic);
void wf_add_audit_sarif(wf_arena *arena, json_t *log,
                        const wf_audit_diagnostic *diagnostic);

#endif

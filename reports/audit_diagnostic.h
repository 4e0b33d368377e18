// One thing that `audit` has to say, in words that every format shares.
#ifndef WF_REPORTS_AUDIT_DIAGNOSTIC_H
#define WF_REPORTS_AUDIT_DIAGNOSTIC_H

#include "reports/json.h"
#include "verdict/hazard.h"

// Where a function was found.
typedef struct wf_audit_source {
  enum {
    WF_AUDIT_TEXT,      // lines are those of the file
    WF_AUDIT_COMPILED,  // lines are those of llc's output
    WF_AUDIT_ASSEMBLED, // debug information gives the lines of the files
    WF_AUDIT_OBJECT,    // there are addresses instead
  } kind;
  const char *path;
  const char *name; // the path, or a part of it: "libx.so(3.gfx90a)"
  wf_target target; // its processor is NULL if that is unknown
  // The first word of an instruction of the function that reads as s_nop
  // because it could not be decoded, or 0; and which instruction that is.
  uint32_t undecoded;
  int undecoded_at;
} wf_audit_source;

typedef struct wf_wait_site {
  int before;   // an instruction
  wf_wait wait; // empty if no wait helps
} wf_wait_site;

// The hazards that are reported as one, and the waits that remove them all.
typedef struct wf_missing_wait {
  WF_LIST(const wf_hazard *) hazards; // in the order of their consumers
  WF_LIST(wf_wait_site) sites;        // more than one where paths part
} wf_missing_wait;
typedef WF_LIST(wf_missing_wait) wf_missing_waits;

typedef struct wf_audit_step {
  const wf_instruction *instruction; // NULL for the whole source
  const char *text;                  // the instruction, or NULL
  const char *role;                  // what it does in the story
} wf_audit_step;

typedef struct wf_audit_diagnostic {
  const wf_audit_source *source;
  const wf_function *function;    // or NULL
  const char *name;               // the function's, demangled
  const wf_missing_wait *finding; // NULL for code that was not checked
  bool is_error;
  const char *rule, *rule_summary, *message;
  wf_audit_step place;
  WF_LIST(wf_audit_step) path; // the producer and the branches, before `place`
  int branches_left_out;
  int consumer_count;
  WF_LIST(wf_audit_step) repairs; // the role is the instructions to insert
} wf_audit_diagnostic;

wf_audit_diagnostic wf_describe_missing_wait(wf_arena *arena,
                                             const wf_audit_source *source,
                                             const wf_function *function,
                                             const wf_missing_wait *finding,
                                             bool strict);
// `function` is NULL for a whole code object.
wf_audit_diagnostic wf_describe_unchecked(wf_arena *arena,
                                          const wf_audit_source *source,
                                          const wf_function *function, int at,
                                          const char *reason);

void wf_print_audit_diagnostic(wf_arena *arena,
                               const wf_audit_diagnostic *diagnostic,
                               bool colour);
json_t *wf_audit_diagnostic_json(wf_arena *arena,
                                 const wf_audit_diagnostic *diagnostic);
void wf_add_audit_sarif(wf_arena *arena, json_t *log,
                        const wf_audit_diagnostic *diagnostic);

#endif

// The audit of one file, shared by the readers of its kinds. Private.
#ifndef WF_AUDIT_SESSION_H
#define WF_AUDIT_SESSION_H

#include "audit/extent.h"
#include "audit/inputs.h"
#include "audit/metadata.h"
#include "isa/reader.h"

// A line of assembly may be this long.
enum { WF_ASSEMBLY_LINE_LIMIT = 1 << 20 };

typedef struct wf_audit_session {
  wf_auditor *auditor;
  wf_error *error;
  wf_arena *arena;          // lasts for the file
  wf_arena *object_arena;   // for one code object
  wf_arena *text_arena;     // for one piece of text
  wf_arena *function_arena; // for one function
  wf_audit_source source;
  const char *objdump;
  const char *folder;  // temporary; made when it is first needed
  wf_strings unwanted; // processors that --mcpu left out
  int objects;         // code objects seen so far
  // Of the code that is being read.
  wf_workgroups workgroups;
  wf_map blanked; // see mending.h
  bool wave64;    // it was assembled so
  long functions, skipped;
} wf_audit_session;

// A reader that hands its functions to the visitor.
wf_assembly_reader *wf_new_audit_reader(wf_audit_session *session,
                                        const wf_target *target);
// Reports that the session's source was not checked.
void wf_skip_audit_source(wf_audit_session *session, const char *reason);
// A path in the temporary folder, or NULL.
const char *wf_audit_scratch_path(wf_audit_session *session, const char *name);
// The newest NAME-N or NAME on PATH, or NULL.
const char *wf_find_llvm_tool(wf_arena *arena, const char *name);
// Its output, in the text arena; NULL with the reason in `error`.
const char *wf_run_llvm_tool(wf_audit_session *session, const char *const *argv,
                             double *cpu_seconds, wf_error *error);

bool wf_audit_assembly(wf_audit_session *session, wf_extent file);
bool wf_audit_ir(wf_audit_session *session, wf_extent file);
// A code object, or any file that has some inside it.
bool wf_audit_binary(wf_audit_session *session, wf_extent file);

#endif

// Finds every AMDGPU function in a file of assembly, IR, a code object, an
// offload bundle or a host library, and hands them over one at a time.
#ifndef WF_AUDIT_INPUTS_H
#define WF_AUDIT_INPUTS_H

#include "llc/compiler.h"
#include "reports/audit.h"

// The function and `arena` last until the visitor returns.
typedef void wf_audit_visitor(void *context, wf_arena *arena,
                              const wf_audit_source *source,
                              const wf_function *function);
// A code object in the file, called `name`, could not be read. The others are
// still visited.
typedef void wf_audit_skipper(void *context, const wf_audit_source *source,
                              const char *reason);

typedef struct wf_auditor {
  wf_targets targets;         // --mcpu, or empty
  const wf_llc *llc;          // for IR, or NULL
  const char *llc_args;       // or NULL
  const char *assembler_args; // or NULL
  const char *objdump;        // NULL is the newest on PATH
  wf_audit_visitor *visit;
  wf_audit_skipper *skip;
  void *context;
  double objdump_seconds; // of CPU, so far
} wf_auditor;

// False for a file that cannot be read, or has no code for the targets.
bool wf_audit_file(wf_auditor *auditor, const char *path, wf_error *error);

#endif

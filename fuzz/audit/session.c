// What the readers of each kind of file share: the visitor, and LLVM's tools.
#include "audit/session.h"

#include "base/process.h"
#include "program/ir.h"

#include <string.h>

enum { TOOL_SECONDS = 600, NEWEST_LLVM = 40 };

static void hand_over(void *context, const wf_target *target,
                      const wf_function *function) {
  wf_audit_session *session = context;
  session->source.target = *target;
  session->functions++;
  session->auditor->visit(session->auditor->context, session->function_arena,
                          &session->source, function);
  wf_arena_reset(session->function_arena);
}

wf_assembly_reader *wf_new_audit_reader(wf_audit_session *session,
                                        const wf_target *target) {
  return wf_new_assembly_reader(session->object_arena, session->function_arena,
                                session->source.name, target, hand_over,
                                session);
}

const char *wf_audit_scratch_path(wf_audit_session *session, const char *name) {
  if (!session->folder)
    session->folder = wf_make_temporary_folder(session->arena, session->error);
  return session->folder
             ? wf_format(session->object_arena, "%s/%s", session->folder, name)
             : NULL;
}

const char *wf_find_llvm_tool(wf_arena *arena, const char *name) {
  for (int major = NEWEST_LLVM; major >= WF_OLDEST_LLVM; major--) {
    const char *versioned = wf_format(arena, "%s-%d", name, major);
    if (wf_program_exists(versioned))
      return versioned;
  }
  return wf_program_exists(name) ? name : NULL;
}

const char *wf_run_llvm_tool(wf_audit_session *session, const char *const *argv,
                             double *cpu_seconds, wf_error *error) {
  wf_process_result result;
  wf_arena_reset(session->text_arena);
  if (!wf_run_process(session->text_arena, argv, NULL, TOOL_SECONDS, &result,
                      error))
    return NULL;
  if (cpu_seconds)
    *cpu_seconds += result.cpu_seconds;
  if (result.end == WF_PROCESS_EXITED && result.code == 0)
    return result.output;
  static const char *const endings[] = {
      [WF_PROCESS_EXITED] = "failed",
      [WF_PROCESS_SIGNALLED] = "crashed",
      [WF_PROCESS_TIMED_OUT] = "did not finish in time",
      [WF_PROCESS_FLOODED] = "printed too much"};
  wf_fail(error, "%s %s%s%.*s", argv[0], endings[result.end],
          *result.errors ? ": " : "", (int)strcspn(result.errors, "\n"),
          result.errors);
  return NULL;
}

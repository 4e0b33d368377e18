// Tells the kinds of file apart, and runs LLVM's tools for their readers.
#include "audit/session.h"

#include "base/process.h"
#include "program/ir.h"
#include "reports/prose.h"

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

static bool is_binary(wf_extent file) {
  static const char *const magics[] = {"\177ELF", "__CLANG_OFFLOAD_BUNDLE__",
                                       "CCOB", "!<arch>\n", "\x10\xff\x10\xad"};
  for (int i = 0; i < WF_COUNT(magics); i++)
    if (wf_extent_has(file, 0, magics[i]))
      return true;
  return false;
}

static bool audit_extent(wf_audit_session *session, wf_extent file) {
  const char *path = session->source.path;
  if (is_binary(file))
    return wf_audit_binary(session, file);
  if (wf_extent_has(file, 0, "BC\xc0\xde"))
    return wf_fail_at(session->error, path, 0, 0,
                      "this is bitcode; turn it into a .ll file with llvm-dis");
  size_t length = strlen(path);
  if ((length > 3 && strcasecmp(path + length - 3, ".ll") == 0) ||
      wf_extent_has(file, 0, "; ModuleID") || wf_extent_has(file, 0, "target "))
    return wf_audit_ir(session, file);
  return wf_audit_assembly(session, file);
}

static bool refuse_empty(wf_audit_session *session) {
  const char *path = session->source.path;
  if (!session->unwanted.count)
    return wf_fail_at(session->error, path, 0, 0, "it has no AMDGPU code");
  return wf_fail_at(session->error, path, 0, 0,
                    "it has no code for --mcpu, only for %s",
                    wf_joined(session->arena, &session->unwanted, ", "));
}

bool wf_audit_file(wf_auditor *auditor, const char *path, wf_error *error) {
  wf_extent file;
  if (!wf_open_extent(path, &file, error))
    return false;
  wf_audit_session session = {.auditor = auditor,
                              .error = error,
                              .arena = wf_arena_new(),
                              .object_arena = wf_arena_new(),
                              .text_arena = wf_arena_new(),
                              .function_arena = wf_arena_new(),
                              .source = {.path = path, .name = path}};
  bool ok = audit_extent(&session, file) &&
            (session.functions || session.skipped || refuse_empty(&session));
  if (session.folder)
    wf_remove_tree(session.folder);
  wf_arena_free(session.function_arena);
  wf_arena_free(session.text_arena);
  wf_arena_free(session.object_arena);
  wf_arena_free(session.arena);
  wf_close_extent(file);
  return ok;
}

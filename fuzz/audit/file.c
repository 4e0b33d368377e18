// Tells the kinds of file apart, and hands each to its reader.
#include "audit/session.h"
#include "base/language.h"

#include "reports/prose.h"

#include <string.h>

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
  wf_language language = wf_extent_has(file, 0, "BC\xc0\xde")
                             ? WF_LANGUAGE_BITCODE
                             : wf_language_of(path);
  if (language != WF_LANGUAGE_UNKNOWN && language != WF_LANGUAGE_IR)
    return wf_fail_at(
        session->error, path, 0, 0,
        "this is yet to be compiled; 'wavefence validate' compiles it, and "
        "judges its fences as well as its waits");
  if (language == WF_LANGUAGE_IR || wf_extent_has(file, 0, "; ModuleID") ||
      wf_extent_has(file, 0, "target "))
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

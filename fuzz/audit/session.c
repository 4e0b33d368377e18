// What the readers of each kind of file share: the visitor, and LLVM's tools.
#include "audit/session.h"

#include "base/process.h"
#include "program/ir.h"

#include <string.h>

enum { TOOL_SECONDS = 600, NEWEST_LLVM = 40 };

// Notes the first of the function's instructions that was blanked to list it.
static void find_blanked(wf_audit_session *session,
                         const wf_function *function) {
  for (int i = 0; i < function->instructions.count; i++) {
    const wf_instruction *instruction = &function->instructions.items[i];
    const uint32_t *word = wf_map_find(&session->blanked, &instruction->address,
                                       sizeof instruction->address);
    if (word && strcmp(instruction->opcode->name, "s_nop") == 0 &&
        !session->source.undecoded) {
      session->source.undecoded = *word;
      session->source.undecoded_at = i;
    }
  }
}

static void hand_over(void *context, const wf_target *target,
                      const wf_function *function) {
  wf_audit_session *session = context;
  wf_function described = *function;
  wf_apply_workgroup(&session->workgroups, &described);
  session->source.target = *target;
  session->source.undecoded = 0;
  if (wf_map_count(&session->blanked))
    find_blanked(session, function);
  session->functions++;
  session->auditor->visit(session->auditor->context, session->function_arena,
                          &session->source, &described);
  wf_arena_reset(session->function_arena);
}

void wf_skip_audit_source(wf_audit_session *session, const char *reason) {
  session->skipped++;
  session->auditor->skip(session->auditor->context, &session->source, reason);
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
  // Warnings may come before the line that matters.
  const char *line = strstr(result.errors, "error: ");
  line = line ? line : result.errors;
  while (line > result.errors && line[-1] != '\n')
    line--;
  wf_fail(error, "%s %s%s%.*s", argv[0], endings[result.end], *line ? ": " : "",
          (int)strcspn(line, "\n"), line);
  return NULL;
}

// The files of a finding's folder.
#include "reports/finding_folder.h"

#include "program/ir.h"
#include "reports/code.h"
#include "reports/finding_document.h"
#include "reports/folder.h"
#include "reports/issue.h"
#include "reports/lit.h"
#include "reports/markdown.h"
#include "reports/picture.h"
#include "reports/record_json.h"
#include "reports/wording.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

// Returns why there is no picture, or NULL.
static const char *add_picture(wf_arena *arena, wf_folder_files *list,
                               const wf_record *record) {
  if (!record->events.count)
    return NULL;
  wf_error reason;
  const char *graph = wf_witness_graph(arena, record);
  const char *svg = wf_draw_graph(arena, graph, &reason);
  wf_add_folder_file(arena, list, svg ? "witness.svg" : "witness.dot",
                     svg ? svg : graph);
  return svg ? NULL : wf_format(arena, "%s", reason.message);
}

// The folder's commands are run inside it, where a relative path means nothing.
static const char *name_from_folder(wf_arena *arena, const wf_origin *origin) {
  if (origin->kind == WF_ORIGIN_ASSEMBLY)
    return "faulty.s";
  const char *name = origin->name;
  bool is_path = strchr(name, '/') ||
                 (origin->kind == WF_ORIGIN_ENGINE && strchr(name, '.'));
  char here[PATH_MAX];
  if (!is_path || name[0] == '/' || !getcwd(here, sizeof here))
    return name;
  return wf_format(arena, "%s/%s", here,
                   name + (wf_starts_with(name, "./") ? 2 : 0));
}

// Once repro.ll is cut down, only program.ll gives code that can be judged.
static void add_reproducer(wf_arena *arena, wf_folder_files *list,
                           const wf_finding *finding, const wf_record *record) {
  const wf_reproducer *reproducer = finding->reproducer;
  wf_text lit = {.arena = arena}, whole = {.arena = arena},
          mir = {.arena = arena};
  wf_print_lit_test(&lit, finding, record);
  wf_add_folder_file(arena, list, "repro.ll", lit.data);
  if (!reproducer)
    return;
  wf_print_ir(&whole, finding->program, &finding->target,
              finding->origin.llvm_major);
  wf_add_folder_file(arena, list, "program.ll", whole.data);
  wf_add_folder_file(
      arena, list, "issue.md",
      wf_render_markdown(wf_issue_document(arena, finding, record), 1));
  if (!reproducer->mir)
    return;
  wf_print_machine_lit_test(&mir, finding, record);
  wf_add_folder_file(arena, list, "repro.mir", mir.data);
}

static void add_kernel_files(wf_arena *arena, wf_folder_files *list,
                             const wf_finding *finding,
                             const wf_record *record) {
  wf_document *summary = wf_new_document(arena);
  wf_add_finding(
      summary, record,
      (wf_finding_view){
          .commands =
              wf_format(arena, "%s%s", wf_folder_commands(arena, record),
                        finding->witness_test
                            ? "\nwavefence check witness.litmus --asm witness.s"
                            : "")});
  wf_text lit = {.arena = arena};
  wf_print_kernel_lit_test(&lit, finding, record);
  wf_add_folder_file(arena, list, record->test_file, lit.data);
  wf_add_folder_file(
      arena, list, "issue.md",
      wf_render_markdown(wf_issue_document(arena, finding, record), 1));
  wf_add_folder_file(arena, list, "summary.md", wf_render_markdown(summary, 1));
  if (!finding->witness_test)
    return;
  wf_add_folder_file(arena, list, "witness.litmus", finding->witness_test);
  wf_add_folder_file(arena, list, "witness.s", finding->witness_code);
}

static void add_litmus_files(wf_arena *arena, wf_folder_files *list,
                             const wf_finding *finding,
                             const wf_record *record) {
  add_reproducer(arena, list, finding, record);
  wf_record cut = *record;
  if (finding->reproducer)
    cut.origin.llc_flags = finding->reproducer->flags;
  wf_document *summary = wf_new_document(arena);
  wf_add_finding(
      summary, record,
      (wf_finding_view){.commands = wf_folder_commands(arena, &cut),
                        .picture_path = "witness.svg",
                        .no_picture = add_picture(arena, list, record)});
  wf_add_folder_file(arena, list, "min.litmus", record->litmus);
  wf_add_folder_file(arena, list, "summary.md", wf_render_markdown(summary, 1));
  wf_add_folder_file(arena, list, "faulty.s",
                     wf_assembly_text(arena, finding, finding->threads));
  if (record->repair.count)
    wf_add_folder_file(
        arena, list, "repaired.s",
        wf_assembly_text(arena, finding, wf_repaired_code(arena, finding)));
}

bool wf_write_finding(const char *folder, const wf_finding *finding,
                      wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_record record = wf_record_finding(arena, finding);
  record.origin.name = name_from_folder(arena, &record.origin);
  wf_folder_files list = {0};
  (finding->told ? add_kernel_files : add_litmus_files)(arena, &list, finding,
                                                        &record);
  wf_add_folder_file(arena, &list, "finding.json",
                     wf_json_dump(arena, wf_record_json(&record)));
  bool written = wf_write_folder(folder, &list, "finding.json", error);
  wf_arena_free(arena);
  return written;
}

bool wf_prepare_findings_folder(wf_arena *arena, const char *out,
                                wf_error *error) {
  const char *folder = wf_format(arena, "%s/findings", out);
  if (!wf_make_folders(out, error) || !wf_make_folders(folder, error))
    return false;
  return access(folder, W_OK | X_OK) == 0 ||
         wf_fail_at(error, folder, 0, 0, "cannot write there: %s",
                    strerror(errno));
}

// Finding folders on disk. Each is filled under a hidden name and then renamed,
// so that neither a reader nor a killed run ever leaves or sees half of one.
#include "reports/folder.h"

#include "reports/lit.h"
#include "reports/picture.h"
#include "reports/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct file {
  const char *name, *bytes;
  size_t length;
} file;

typedef WF_LIST(file) files;

bool wf_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool wf_path_exists(const char *path) {
  return access(path, F_OK) == 0;
}

static void add_file(wf_arena *arena, files *list, const char *name,
                     const char *text) {
  *WF_PUSH(arena, list) = (file){name, text, strlen(text)};
}

// Leaves the old folder, if there was one, at `draft`.
static bool move_into_place(wf_arena *arena, const char *draft,
                            const char *folder, wf_error *error) {
  if (rename(draft, folder) == 0)
    return true;
  if (errno == ENOTEMPTY || errno == EEXIST) {
    if (!wf_path_exists(wf_format(arena, "%s/finding.json", folder)))
      return wf_fail_at(error, folder, 0, 0,
                        "it holds other files than a finding's, so it is not "
                        "replaced");
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, folder, RENAME_EXCHANGE) == 0)
      return true;
    wf_remove_tree(folder); // this file system cannot exchange
    if (rename(draft, folder) == 0)
      return true;
  }
  return wf_fail_at(error, folder, 0, 0, "cannot write it: %s",
                    strerror(errno));
}

static bool write_folder(wf_arena *arena, const char *folder, const files *list,
                         wf_error *error) {
  const char *draft =
      wf_format(arena, "%s/.draft-folder-%d",
                dirname(wf_format(arena, "%s", folder)), (int)gettid());
  wf_remove_tree(draft);
  bool written = wf_make_folders(draft, error);
  for (int i = 0; written && i < list->count; i++) {
    const file *item = &list->items[i];
    written = wf_write_file(wf_format(arena, "%s/%s", draft, item->name),
                            item->bytes, item->length, error);
  }
  written = written && move_into_place(arena, draft, folder, error);
  wf_remove_tree(draft);
  return written;
}

static const char *assembly(wf_arena *arena, const wf_finding *finding,
                            const wf_code *threads) {
  wf_text text = {.arena = arena};
  wf_print_assembly(&text, &finding->target, threads,
                    finding->program->threads.count);
  return wf_text_string(&text);
}

// With the repairs of all the verdict's faults, as it was rechecked.
static const wf_code *repaired_code(wf_arena *arena,
                                    const wf_finding *finding) {
  wf_edits edits = {0};
  for (int f = 0; f < finding->verdict->faults.count; f++) {
    const wf_edits *repair = &finding->verdict->faults.items[f].repair;
    for (int e = 0; e < repair->count; e++)
      *WF_PUSH(arena, &edits) = repair->items[e];
  }
  return wf_apply_edits(arena, finding->threads,
                        finding->program->threads.count, &edits);
}

// Returns why there is no picture, or NULL.
static const char *add_picture(wf_arena *arena, files *list,
                               const wf_record *record) {
  if (!record->events.count)
    return NULL;
  wf_error reason;
  const char *graph = wf_witness_graph(arena, record);
  const char *svg = wf_draw_graph(arena, graph, &reason);
  add_file(arena, list, svg ? "witness.svg" : "witness.dot", svg ? svg : graph);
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

bool wf_write_finding(const char *folder, const wf_finding *finding,
                      wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_record record = wf_record_finding(arena, finding);
  record.origin.name = name_from_folder(arena, &record.origin);
  files list = {0};
  wf_text lit = {.arena = arena}, summary = {.arena = arena};
  wf_print_lit_test(&lit, finding, &record);
  wf_print_summary(&summary, &record, add_picture(arena, &list, &record));
  add_file(arena, &list, "finding.json",
           wf_json_dump(arena, wf_record_json(&record)));
  add_file(arena, &list, "min.litmus", record.litmus);
  add_file(arena, &list, "repro.ll", lit.data);
  add_file(arena, &list, "summary.md", summary.data);
  add_file(arena, &list, "faulty.s",
           assembly(arena, finding, finding->threads));
  if (record.repair.count)
    add_file(arena, &list, "repaired.s",
             assembly(arena, finding, repaired_code(arena, finding)));
  bool written = write_folder(arena, folder, &list, error);
  wf_arena_free(arena);
  return written;
}

bool wf_copy_finding(const char *from, const char *to, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_strings names = wf_list_folder(arena, from);
  files list = {0};
  bool copied = true;
  for (int i = 0; copied && i < names.count; i++) {
    const char *path = wf_format(arena, "%s/%s", from, names.items[i]);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
      continue;
    file *item = WF_PUSH(arena, &list);
    item->name = names.items[i];
    item->bytes =
        wf_read_bytes(arena, path, WF_JSON_SIZE_LIMIT, &item->length, error);
    copied = item->bytes != NULL;
  }
  copied = copied && write_folder(arena, to, &list, error);
  wf_arena_free(arena);
  return copied;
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

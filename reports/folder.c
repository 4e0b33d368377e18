// Each folder is filled under a hidden name and then renamed, so that neither a
// reader nor a killed run ever leaves or sees half of one.
#include "reports/folder.h"

#include "base/text.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_SIZE_LIMIT = 64 << 20 };

bool wf_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool wf_path_exists(const char *path) {
  return access(path, F_OK) == 0;
}

const char *wf_real_path(wf_arena *arena, const char *path) {
  char *real = realpath(path, NULL);
  const char *copy = wf_format(arena, "%s", real ? real : path);
  free(real);
  return copy;
}

void wf_add_folder_file(wf_arena *arena, wf_folder_files *files,
                        const char *name, const char *text) {
  assert(!strchr(name, '/'));
  *WF_PUSH(arena, files) = (wf_folder_file){name, text, strlen(text)};
}

// Leaves the old folder, if there was one, at `draft`.
static bool move_into_place(wf_arena *arena, const char *draft,
                            const char *folder, const char *mark,
                            wf_error *error) {
  if (rename(draft, folder) == 0)
    return true;
  if (errno == ENOTEMPTY || errno == EEXIST) {
    if (!mark || !wf_path_exists(wf_format(arena, "%s/%s", folder, mark)))
      return wf_fail_at(error, folder, 0, 0,
                        "it holds other files than ours, so it is not "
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

bool wf_write_folder(const char *folder, const wf_folder_files *files,
                     const char *mark, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  const char *draft =
      wf_format(arena, "%s/.draft-folder-%d",
                dirname(wf_format(arena, "%s", folder)), (int)gettid());
  wf_remove_tree(draft);
  bool written = wf_make_folders(draft, error);
  for (int i = 0; written && i < files->count; i++) {
    const wf_folder_file *item = &files->items[i];
    written = wf_write_file(wf_format(arena, "%s/%s", draft, item->name),
                            item->bytes, item->length, error);
  }
  written = written && move_into_place(arena, draft, folder, mark, error);
  wf_remove_tree(draft);
  wf_arena_free(arena);
  return written;
}

bool wf_copy_folder(const char *from, const char *to, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_strings names = wf_list_folder(arena, from);
  wf_folder_files list = {0};
  bool copied = true;
  for (int i = 0; copied && i < names.count; i++) {
    const char *path = wf_format(arena, "%s/%s", from, names.items[i]);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
      continue;
    wf_folder_file *item = WF_PUSH(arena, &list);
    item->name = names.items[i];
    item->bytes =
        wf_read_bytes(arena, path, COPY_SIZE_LIMIT, &item->length, error);
    copied = item->bytes != NULL;
  }
  copied = copied && wf_write_folder(to, &list, NULL, error);
  wf_arena_free(arena);
  return copied;
}

// Folders that appear whole or not at all.
#ifndef WF_REPORTS_FOLDER_H
#define WF_REPORTS_FOLDER_H

#include "base/file.h"

bool wf_is_folder(const char *path);
bool wf_path_exists(const char *path);
// From the root, with no links. One that does not exist is left as it is.
const char *wf_real_path(wf_arena *arena, const char *path);

typedef struct wf_folder_file {
  const char *name, *bytes;
  size_t length;
} wf_folder_file;

typedef WF_LIST(wf_folder_file) wf_folder_files;

void wf_add_folder_file(wf_arena *arena, wf_folder_files *files,
                        const char *name, const char *text);
// A folder that is there is replaced only if it has the file `mark`, and so is
// one of ours. With no mark, none is.
bool wf_write_folder(const char *folder, const wf_folder_files *files,
                     const char *mark, wf_error *error);
// Its plain files. `to` must not be there yet.
bool wf_copy_folder(const char *from, const char *to, wf_error *error);

#endif

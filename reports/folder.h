// Finding folders on disk.
#ifndef WF_REPORTS_FOLDER_H
#define WF_REPORTS_FOLDER_H

#include "base/file.h"

bool wf_is_folder(const char *path);
bool wf_path_exists(const char *path);
// Copies the files of a finding's folder, whole or not at all.
bool wf_copy_finding(const char *from, const char *to, wf_error *error);

#endif

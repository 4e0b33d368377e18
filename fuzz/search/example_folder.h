// Saving an example as a folder: its case, what llc was given for it, and
// reason.txt with the command that shows it.
#ifndef WF_SEARCH_EXAMPLE_FOLDER_H
#define WF_SEARCH_EXAMPLE_FOLDER_H

#include "search/groups.h"

// "gfx942-5c1e07aa".
const char *wf_group_folder_name(wf_arena *arena, const wf_group *group);
// Whole or not at all, in place of any example that is there.
bool wf_write_example(const char *folder, const wf_backend *backend,
                      const wf_example *example, wf_error *error);

#endif

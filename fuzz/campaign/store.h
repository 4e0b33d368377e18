// A campaign's folder: taking it, and keeping its findings and examples there.
#ifndef WF_CAMPAIGN_STORE_H
#define WF_CAMPAIGN_STORE_H

#include "search/results.h"

#define WF_FOUND_FILE "found.yaml"

// Where a finding's folder is. It is on one shelf at a time.
typedef enum wf_shelf {
  WF_SHELF_FINDINGS,
  WF_SHELF_MERGED, // it is reported under another
  WF_SHELF_GONE,
  WF_SHELF_COUNT
} wf_shelf;

// Start one as `{.lock = -1}`.
typedef struct wf_store {
  const char *folder;
  int lock;
  const char *set_aside; // where the campaign before was moved to, or NULL
  // The revisions of the two tables that are on the disk.
  uint64_t causes_revision, groups_revision;
  bool bug_written;
} wf_store;

// If it is `fresh`, what is in the folder is set aside, and a folder that is in
// use makes this take another name. So does one that has any of the files
// `needed`, since they would move.
bool wf_open_store(wf_arena *arena, wf_store *store, const char *folder,
                   bool fresh, const wf_strings *needed, wf_error *error);
void wf_close_store(wf_store *store);
const char *wf_store_path(const wf_store *store, wf_arena *arena,
                          const char *name);

// Writes what the results have gained since the last call. It goes on after a
// failure, and gives the last one.
bool wf_update_store(wf_store *store, const wf_results *results,
                     const wf_backend *backend, wf_error *error);
// Moves the finding there, from wherever it is.
bool wf_shelve_finding(const wf_store *store, const char *id, wf_shelf shelf,
                       wf_error *error);

wf_strings wf_list_shelf(const wf_store *store, wf_arena *arena,
                         wf_shelf shelf);
const char *wf_finding_path(const wf_store *store, wf_arena *arena,
                            wf_shelf shelf, const char *id);
// "SHELF/ID" within the folder, from the first shelf up to `last` that has the
// finding, or NULL.
const char *wf_stored_finding(const wf_store *store, wf_arena *arena,
                              wf_shelf last, const char *id);
// The crashes that get a folder: with a baseline, only those that are new.
wf_list wf_stored_crashes(const wf_results *results);
// The groups of those, or of WF_LIST_MISMATCHES, that get a folder.
wf_groups wf_stored_groups(wf_arena *arena, const wf_results *results,
                           wf_list list);
const char *wf_group_path(const wf_store *store, wf_arena *arena,
                          const wf_group *group);
const char *wf_bug_path(const wf_store *store, wf_arena *arena);

#endif

// A campaign's folder: taking it, and keeping its findings and examples there.
#ifndef WF_CAMPAIGN_STORE_H
#define WF_CAMPAIGN_STORE_H

#include "search/results.h"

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
// use makes this take another name.
bool wf_open_store(wf_arena *arena, wf_store *store, const char *folder,
                   bool fresh, wf_error *error);
void wf_close_store(wf_store *store);
const char *wf_store_path(const wf_store *store, wf_arena *arena,
                          const char *name);

// Writes what the results have gained since the last call. It goes on after a
// failure, and gives the last one.
bool wf_update_store(wf_store *store, const wf_results *results,
                     const wf_backend *backend, wf_error *error);
// Moves findings/ID to SHELF/ID.
bool wf_shelve_finding(const wf_store *store, const char *id, const char *shelf,
                       wf_error *error);

// "SHELF/ID" within the folder, or NULL if there is no such finding.
const char *wf_stored_finding(const wf_store *store, wf_arena *arena,
                              const char *shelf, const char *id);
// The groups of WF_LIST_CRASHES or WF_LIST_MISMATCHES that get a folder.
wf_groups wf_stored_groups(wf_arena *arena, const wf_results *results,
                           wf_list list);
const char *wf_group_path(const wf_store *store, wf_arena *arena,
                          const wf_group *group);
const char *wf_bug_path(const wf_store *store, wf_arena *arena);

#endif

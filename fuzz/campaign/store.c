// The layout of a campaign's folder. Only the main thread writes findings and
// examples, from a copy of the results, so no worker waits for the disk.
#include "campaign/store.h"

#include "reports/finding_folder.h"
#include "reports/folder.h"
#include "search/example_folder.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { OTHER_NAMES = 100, STORED_GROUPS = 200 };

const char *wf_store_path(const wf_store *store, wf_arena *arena,
                          const char *name) {
  return wf_format(arena, "%s%s%s", store->folder,
                   wf_ends_with(store->folder, "/") ? "" : "/", name);
}

static bool move(const char *from, const char *folder, const char *to,
                 wf_error *error) {
  if (!wf_path_exists(from))
    return true;
  if (!wf_make_folders(folder, error))
    return false;
  wf_remove_tree(to);
  return rename(from, to) == 0 ||
         wf_fail_at(error, from, 0, 0, "cannot move it: %s", strerror(errno));
}

// The record moves last, so that a run that is killed here starts again.
static bool set_aside(wf_arena *arena, wf_store *store, wf_error *error) {
  static const char *const names[] = {
      "findings", "gone",     "merged",        "crashes",    "differences",
      "corpus",   "steering", "wavefence-bug", "found.yaml", WF_CAMPAIGN_FILE};
  if (!wf_path_exists(wf_store_path(store, arena, WF_CAMPAIGN_FILE)))
    return true;
  const char *folder;
  int number = 1;
  do
    folder =
        wf_store_path(store, arena, wf_format(arena, "earlier/%d", number++));
  while (wf_path_exists(folder));
  for (int i = 0; i < WF_COUNT(names); i++)
    if (!move(wf_store_path(store, arena, names[i]), folder,
              wf_format(arena, "%s/%s", folder, names[i]), error))
      return false;
  store->set_aside = folder;
  return true;
}

// A lock on the folder itself, which ends with the process, however that ends.
static bool lock_folder(wf_store *store, bool *busy, wf_error *error) {
  const char *folder = store->folder;
  *busy = false;
  if (!wf_make_folders(folder, error))
    return false;
  int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0)
    return wf_fail_at(error, folder, 0, 0, "cannot open it: %s",
                      strerror(errno));
  *busy = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (*busy) {
    close(lock);
    return wf_fail_at(error, folder, 0, 0,
                      "another campaign is running in it; give each its own "
                      "--out, and merge them with 'wavefence report'");
  }
  store->lock = lock;
  return true;
}

bool wf_open_store(wf_arena *arena, wf_store *store, const char *folder,
                   bool fresh, wf_error *error) {
  assert(store->lock < 0);
  store->folder = folder;
  bool busy;
  for (int other = 2; !lock_folder(store, &busy, error); other++) {
    if (!busy || !fresh || other > OTHER_NAMES)
      return false;
    store->folder = wf_format(arena, "%s-%d", folder, other);
  }
  return (!fresh || set_aside(arena, store, error)) &&
         wf_make_folders(wf_store_path(store, arena, "corpus"), error) &&
         wf_make_folders(wf_store_path(store, arena, "findings"), error);
}

void wf_close_store(wf_store *store) {
  if (store->lock >= 0)
    close(store->lock);
  store->lock = -1;
}

static const char *finding_path(const wf_store *store, wf_arena *arena,
                                const char *shelf, const char *id) {
  assert(!strchr(id, '/'));
  return wf_store_path(store, arena, wf_format(arena, "%s/%s", shelf, id));
}

const char *wf_stored_finding(const wf_store *store, wf_arena *arena,
                              const char *shelf, const char *id) {
  return wf_is_folder(finding_path(store, arena, shelf, id))
             ? wf_format(arena, "%s/%s", shelf, id)
             : NULL;
}

bool wf_shelve_finding(const wf_store *store, const char *id, const char *shelf,
                       wf_error *error) {
  assert(store->lock >= 0);
  wf_arena *arena = wf_arena_new();
  bool moved = move(finding_path(store, arena, "findings", id),
                    wf_store_path(store, arena, shelf),
                    finding_path(store, arena, shelf, id), error);
  wf_arena_free(arena);
  return moved;
}

wf_groups wf_stored_groups(wf_arena *arena, const wf_results *results,
                           wf_list list) {
  const wf_groups *all = &results->groups.groups;
  wf_groups stored = {0};
  for (int i = 0; i < all->count && stored.count < STORED_GROUPS; i++)
    if (all->items[i].name.list == list)
      *WF_PUSH(arena, &stored) = all->items[i];
  return stored;
}

const char *wf_group_path(const wf_store *store, wf_arena *arena,
                          const wf_group *group) {
  wf_list list = group->name.list;
  assert(list == WF_LIST_CRASHES || list == WF_LIST_MISMATCHES);
  return finding_path(store, arena,
                      list == WF_LIST_CRASHES ? "crashes" : "differences",
                      wf_group_folder_name(arena, group));
}

const char *wf_bug_path(const wf_store *store, wf_arena *arena) {
  return wf_store_path(store, arena, "wavefence-bug");
}

static bool write_findings(wf_store *store, wf_arena *arena,
                           const wf_cause_table *table, wf_error *error) {
  assert(store->causes_revision <= table->revision);
  bool written = true;
  for (int i = 0; i < table->findings.count; i++) {
    const wf_saved_finding *saved = &table->findings.items[i];
    if (saved->finding && saved->revision > store->causes_revision)
      written &=
          wf_write_finding(finding_path(store, arena, "findings", saved->id),
                           saved->finding, error);
  }
  store->causes_revision = table->revision;
  return written;
}

bool wf_update_store(wf_store *store, const wf_results *results,
                     const wf_backend *backend, wf_error *error) {
  static const wf_list lists[] = {WF_LIST_CRASHES, WF_LIST_MISMATCHES};
  assert(store->lock >= 0 &&
         store->groups_revision <= results->groups.revision);
  wf_arena *arena = wf_arena_new();
  bool written = write_findings(store, arena, &results->causes, error);
  for (int i = 0; i < WF_COUNT(lists); i++) {
    wf_groups groups = wf_stored_groups(arena, results, lists[i]);
    for (const wf_group *group = groups.items; groups.count--; group++)
      if (group->revision > store->groups_revision)
        written &= wf_write_example(wf_group_path(store, arena, group), backend,
                                    &group->example, error);
  }
  store->groups_revision = results->groups.revision;
  if (results->bug.subject.kind && !store->bug_written) {
    store->bug_written = wf_write_example(wf_bug_path(store, arena), backend,
                                          &results->bug, error);
    written &= store->bug_written;
  }
  wf_arena_free(arena);
  return written;
}

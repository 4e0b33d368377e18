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

static const char *const shelves[] = {[WF_SHELF_FINDINGS] = "findings",
                                      [WF_SHELF_MERGED] = "merged",
                                      [WF_SHELF_GONE] = "gone"};
static_assert(WF_COUNT(shelves) == WF_SHELF_COUNT, "a name for each shelf");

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
      "findings",      "gone",        "merged",        "damaged",  "crashes",
      "differences",   "mir-only",    "corpus",        "steering", "parked",
      "wavefence-bug", WF_FOUND_FILE, WF_CAMPAIGN_FILE};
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

static bool would_move(wf_arena *arena, const char *folder,
                       const wf_strings *paths) {
  const char *home = wf_real_path(arena, folder);
  for (int i = 0; i < paths->count; i++) {
    const char *path = wf_real_path(arena, paths->items[i]);
    if (wf_starts_with(path, wf_format(arena, "%s/", home)) &&
        !wf_starts_with(path, wf_format(arena, "%s/earlier/", home)))
      return true;
  }
  return false;
}

bool wf_open_store(wf_arena *arena, wf_store *store, const char *folder,
                   bool fresh, const wf_strings *needed, wf_error *error) {
  assert(store->lock < 0);
  store->folder = folder;
  for (int other = 2;; other++) {
    bool busy = fresh && would_move(arena, store->folder, needed);
    if (busy)
      wf_fail_at(error, store->folder, 0, 0, "it holds what --known names");
    else if (lock_folder(store, &busy, error))
      break;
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

static const char *path_in(const wf_store *store, wf_arena *arena,
                           const char *parent, const char *name) {
  assert(!strchr(name, '/'));
  return wf_store_path(store, arena, wf_format(arena, "%s/%s", parent, name));
}

wf_strings wf_list_shelf(const wf_store *store, wf_arena *arena,
                         wf_shelf shelf) {
  return wf_list_folder(arena, wf_store_path(store, arena, shelves[shelf]));
}

const char *wf_finding_path(const wf_store *store, wf_arena *arena,
                            wf_shelf shelf, const char *id) {
  return path_in(store, arena, shelves[shelf], id);
}

// WF_SHELF_COUNT if it is on none.
static wf_shelf shelf_of(const wf_store *store, wf_arena *arena,
                         const char *id) {
  wf_shelf shelf = 0;
  while (shelf < WF_SHELF_COUNT &&
         !wf_is_folder(wf_finding_path(store, arena, shelf, id)))
    shelf++;
  return shelf;
}

const char *wf_stored_finding(const wf_store *store, wf_arena *arena,
                              wf_shelf last, const char *id) {
  assert(last < WF_SHELF_COUNT);
  wf_shelf shelf = shelf_of(store, arena, id);
  return shelf <= last ? wf_format(arena, "%s/%s", shelves[shelf], id) : NULL;
}

bool wf_shelve_finding(const wf_store *store, const char *id, wf_shelf shelf,
                       wf_error *error) {
  assert(store->lock >= 0);
  wf_arena *arena = wf_arena_new();
  wf_shelf from = shelf_of(store, arena, id);
  bool moved = from == shelf || from == WF_SHELF_COUNT ||
               move(wf_finding_path(store, arena, from, id),
                    wf_store_path(store, arena, shelves[shelf]),
                    wf_finding_path(store, arena, shelf, id), error);
  wf_arena_free(arena);
  return moved;
}

wf_list wf_stored_crashes(const wf_results *results) {
  return results->origins[WF_BASELINE].name ? WF_LIST_NEW_CRASHES
                                            : WF_LIST_CRASHES;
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
  return path_in(store, arena,
                 list == WF_LIST_MISMATCHES    ? "differences"
                 : list == WF_LIST_MIR_ONLY    ? "mir-only"
                 : list == WF_LIST_UNCONFIRMED ? "unconfirmed"
                                               : "crashes",
                 wf_group_folder_name(arena, group));
}

const char *wf_bug_path(const wf_store *store, wf_arena *arena) {
  return wf_store_path(store, arena, "wavefence-bug");
}

// What is left of a damaged one with its id is kept out of the way.
static bool write_finding(const wf_store *store, wf_arena *arena,
                          const wf_saved_finding *saved, wf_error *error) {
  const char *folder =
      wf_finding_path(store, arena, WF_SHELF_FINDINGS, saved->id);
  return (wf_path_exists(wf_format(arena, "%s/finding.json", folder)) ||
          move(folder, wf_store_path(store, arena, "damaged"),
               path_in(store, arena, "damaged", saved->id), error)) &&
         wf_write_finding(folder, saved->finding, error);
}

static bool write_findings(wf_store *store, wf_arena *arena,
                           const wf_cause_table *table, wf_error *error) {
  assert(store->causes_revision <= table->revision);
  bool written = true;
  for (int i = 0; i < table->findings.count; i++) {
    const wf_saved_finding *saved = &table->findings.items[i];
    if (saved->finding && saved->revision > store->causes_revision)
      written &= write_finding(store, arena, saved, error);
  }
  store->causes_revision = table->revision;
  return written;
}

bool wf_update_store(wf_store *store, const wf_results *results,
                     const wf_backend *backend, wf_error *error) {
  const wf_list lists[] = {wf_stored_crashes(results), WF_LIST_MISMATCHES,
                           WF_LIST_MIR_ONLY, WF_LIST_UNCONFIRMED};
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

// Taking a campaign's folder, and going on from what is in it.
#include "campaign/state.h"

#include "reduce/saved.h"
#include "reports/folder.h"
#include "reports/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { OTHER_NAMES = 100 };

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
static bool set_aside(wf_campaign *campaign, wf_error *error) {
  static const char *const names[] = {
      "findings", "gone",     "merged",        "crashes",    "differences",
      "corpus",   "steering", "wavefence-bug", "found.yaml", "campaign.json"};
  wf_arena *arena = campaign->arena;
  if (!wf_path_exists(wf_campaign_path(campaign, arena, "campaign.json")))
    return true;
  const char *folder;
  int number = 1;
  do
    folder = wf_campaign_path(campaign, arena,
                              wf_format(arena, "earlier/%d", number++));
  while (wf_path_exists(folder));
  for (int i = 0; i < WF_COUNT(names); i++)
    if (!move(wf_campaign_path(campaign, arena, names[i]), folder,
              wf_format(arena, "%s/%s", folder, names[i]), error))
      return false;
  *WF_PUSH(arena, &campaign->warnings) = wf_format(
      arena, "the last campaign is now in %s; --out resumes one", folder);
  return true;
}

// A lock on the folder itself, which ends with the process, however that ends.
static bool lock_folder(wf_campaign *campaign, bool *busy, wf_error *error) {
  const char *folder = campaign->options.folder;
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
  campaign->folder_lock = lock;
  return true;
}

bool wf_take_folder(wf_campaign *campaign, wf_error *error) {
  wf_campaign_options *options = &campaign->options;
  const char *name = options->folder;
  bool busy = false;
  for (int other = 2; !lock_folder(campaign, &busy, error); other++) {
    if (!busy || !options->fresh || other > OTHER_NAMES)
      return false;
    options->folder = wf_format(campaign->arena, "%s-%d", name, other);
  }
  return (!options->fresh || set_aside(campaign, error)) &&
         wf_make_folders(wf_campaign_path(campaign, campaign->arena, "corpus"),
                         error) &&
         wf_make_folders(
             wf_campaign_path(campaign, campaign->arena, "findings"), error);
}

// The counts go on only for the same compiler; the search only for the same
// seed and shard too.
static void continue_counts(wf_campaign *campaign, json_t *record) {
  wf_arena *arena = campaign->arena;
  json_t *origin = wf_origin_json(campaign, arena);
  bool same = json_equal(origin, json_object_get(record, "origin"));
  json_decref(origin);
  if (!same) {
    *WF_PUSH(arena, &campaign->warnings) =
        "the folder was made with another compiler or other options: its "
        "findings and corpus are replayed, and its counts start again";
    return;
  }
  campaign->earlier = json_incref(record);
  uint64_t seed = strtoull(wf_text_member(arena, record, "seed", ""), NULL, 10);
  if (!campaign->options.seed_given)
    campaign->options.seed = seed;
  const char *shard = wf_shard_name(campaign, arena);
  if (seed == campaign->options.seed &&
      strcmp(wf_text_member(arena, record, "shard", ""), shard ? shard : "") ==
          0)
    campaign->next_batch =
        (uint64_t)json_integer_value(json_object_get(record, "next_batch"));
  const json_t *progress = json_object_get(record, "progress");
  for (size_t i = 0; i < json_array_size(progress); i++) {
    const json_t *moment = json_array_get(progress, i);
    *WF_PUSH(arena, &campaign->progress) = (wf_moment){
        wf_number_member(moment, "seconds"),
        (uint64_t)json_integer_value(json_object_get(moment, "programs")),
        wf_int_member(moment, "causes"), wf_int_member(moment, "corpus")};
  }
}

// The record knows on which other targets the cause was found, and how often.
static void restore_row(wf_campaign *campaign, wf_arena *arena, const char *id,
                        const wf_cause *cause) {
  const json_t *rows = json_object_get(campaign->earlier, "findings");
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    if (strcmp(wf_text_member(arena, row, "id", ""), id) != 0 ||
        strcmp(wf_text_member(arena, row, "status", ""), "new") != 0)
      continue;
    wf_strings names = wf_strings_member(arena, row, "targets");
    for (int t = 0; t < names.count; t++) {
      wf_target target;
      wf_error ignored;
      wf_sighting *sighting =
          wf_parse_target(names.items[t], &target, &ignored)
              ? wf_restore_sighting(campaign, cause, &target)
              : NULL;
      if (!sighting)
        continue;
      sighting->found_after = wf_number_member(row, "found_after");
      sighting->hits +=
          t ? 0 : (uint64_t)json_integer_value(json_object_get(row, "hits"));
    }
  }
}

bool wf_shelve_finding(wf_campaign *campaign, const char *id, const char *shelf,
                       wf_error *error) {
  wf_arena *arena = campaign->arena;
  const char *folder = wf_campaign_path(campaign, arena, shelf);
  return move(
      wf_campaign_path(campaign, arena, wf_format(arena, "findings/%s", id)),
      folder, wf_format(arena, "%s/%s", folder, id), error);
}

static bool retire(wf_campaign *campaign, const wf_saved_finding *saved,
                   const char *name, wf_error *error) {
  wf_arena *arena = campaign->arena;
  wf_sighting *sighting = WF_PUSH(arena, &campaign->sightings);
  *sighting =
      (wf_sighting){.cause = saved->cause,
                    .id = name,
                    .target = wf_format(arena, "%s", saved->target.name),
                    .status = WF_STATUS_GONE};
  return wf_shelve_finding(campaign, name, "gone", error);
}

// The compiler may have been rebuilt under the same name, so each finding is
// judged again.
static bool resume_finding(wf_campaign *campaign, const char *folder,
                           wf_error *error) {
  wf_arena *arena = campaign->arena;
  wf_saved_finding saved;
  if (!wf_read_saved_finding(arena, folder, &saved, error)) {
    *WF_PUSH(arena, &campaign->warnings) =
        wf_format(arena, "a finding is passed over: %s", error->message);
    return true;
  }
  wf_reducer reducer = wf_worker_reducer(campaign->workers, &saved.target);
  wf_verdict verdict = wf_try_program(&reducer, campaign->workers->scratch,
                                      saved.program, WF_DEPTH_CAUSE, NULL);
  if (verdict.soundness != WF_INCONCLUSIVE &&
      !wf_find_fault(&verdict, saved.cause.signature, -1))
    return retire(campaign, &saved, strrchr(folder, '/') + 1, error);
  const char *id = wf_cause_id(arena, &saved.cause);
  wf_restore_sighting(campaign, &saved.cause, &saved.target);
  restore_row(campaign, arena, id, &saved.cause);
  *WF_PUSH(arena, &campaign->exhibits) = (wf_exhibit){.id = id,
                                                      .cause = saved.cause,
                                                      .program = saved.program,
                                                      .minimal = true,
                                                      .saved = true};
  return true;
}

bool wf_resume(wf_campaign *campaign, wf_error *error) {
  wf_arena *arena = campaign->arena;
  const char *path = wf_campaign_path(campaign, arena, "campaign.json");
  if (wf_path_exists(path)) {
    json_t *record = wf_read_json(path, WF_CAMPAIGN_FORMAT, error);
    if (!record)
      return false;
    campaign->resumed = true;
    continue_counts(campaign, record);
    json_decref(record);
  }
  const char *parent = wf_campaign_path(campaign, arena, "findings");
  wf_strings names = wf_list_folder(arena, parent);
  for (int i = 0; i < names.count; i++)
    if (!resume_finding(
            campaign, wf_format(arena, "%s/%s", parent, names.items[i]), error))
      return false;
  return true;
}

// Merging output folders.
#include "reports/merged_report.h"

#include "reports/folder.h"
#include "reports/prose.h"
#include "reports/record_json.h"
#include "reports/wording.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int wf_count_causes(const wf_merged_report *report, wf_status status) {
  int count = 0;
  for (int i = 0; i < report->causes.count; i++)
    count += report->causes.items[i].status == status;
  return count;
}

const char *wf_describe_cause(wf_arena *arena, const wf_merged_cause *cause) {
  if (cause->record && cause->note)
    return wf_format(arena, "%s (%s)", cause->record->summary, cause->note);
  return cause->record ? cause->record->summary
         : cause->note ? cause->note
                       : "";
}

const char *wf_report_headline(const wf_merged_report *report) {
  return wf_format(report->arena, "%s, %d known, %d no longer reproducing",
                   wf_counted(report->arena,
                              wf_count_causes(report, WF_STATUS_NEW),
                              "new cause"),
                   wf_count_causes(report, WF_STATUS_KNOWN),
                   wf_count_causes(report, WF_STATUS_GONE));
}

static void leave_out(wf_merged_report *report, const wf_error *error) {
  *WF_PUSH(report->arena, &report->errors) =
      wf_format(report->arena, "%s", error->message);
}

static void include(wf_arena *arena, wf_strings *set, const char *word) {
  if (!wf_has_word(set, word))
    *WF_PUSH(arena, set) = word;
}

// Two campaigns may give one fault two ids, or two faults one.
static bool is_same_cause(const wf_merged_cause *cause, const char *id,
                          const wf_blame *blame) {
  const char *ours = wf_blame_title(&cause->blame),
             *theirs = wf_blame_title(blame);
  return strcmp(ours && theirs ? ours : cause->id,
                ours && theirs ? theirs : id) == 0;
}

static wf_merged_cause *find_cause(wf_merged_report *report, const char *id,
                                   const wf_blame *blame, wf_status status) {
  for (int i = 0; i < report->causes.count; i++) {
    wf_merged_cause *cause = &report->causes.items[i];
    if (cause->status == status && is_same_cause(cause, id, blame))
      return cause;
  }
  return NULL;
}

static void add_cause(wf_merged_report *report, const wf_recorded_cause *given,
                      const char *origin) {
  wf_arena *arena = report->arena;
  wf_merged_cause *cause =
      find_cause(report, given->id, &given->blame, given->status);
  if (!cause) {
    cause = WF_PUSH(arena, &report->causes);
    *cause = (wf_merged_cause){.id = given->id,
                               .cause = given->cause,
                               .blame = given->blame,
                               .status = given->status,
                               .note = given->note,
                               .test = given->test};
  }
  if (given->found_after > 0 &&
      (cause->found_after <= 0 || given->found_after < cause->found_after))
    cause->found_after = given->found_after;
  include(arena, &cause->origins, origin);
  cause->hits += given->hits;
  for (int i = 0; i < given->targets.count; i++)
    include(arena, &cause->targets, given->targets.items[i]);
}

static void read_campaign(wf_merged_report *report, const char *folder) {
  wf_arena *arena = report->arena;
  const char *path = wf_format(arena, "%s/" WF_CAMPAIGN_FILE, folder);
  wf_campaign_record record;
  wf_error error;
  if (!wf_path_exists(path))
    return;
  if (!wf_read_campaign_record(arena, path, &record, &error)) {
    leave_out(report, &error);
    return;
  }
  *WF_PUSH(arena, &report->campaigns) = (wf_merged_campaign){folder, record};
  wf_add_tally(&report->tally, &record.tally);
  report->seconds += record.seconds;
  for (int i = 0; i < record.features.count; i++)
    include(arena, &report->features, record.features.items[i]);
  for (int i = 0; i < record.targets.count; i++)
    wf_add_recorded_target(arena, &report->targets, &record.targets.items[i]);
  for (int i = 0; i < record.causes.count; i++)
    add_cause(report, &record.causes.items[i],
              wf_origin_words(arena, &record.origin));
}

// Copies `from` to `name` in the report's folder, unless that is there.
static bool bring(wf_merged_report *report, const char *from,
                  const char *name) {
  const char *to = wf_format(report->arena, "%s/%s", report->folder, name);
  wf_error error;
  if (wf_path_exists(to) || wf_copy_folder(from, to, &error))
    return true;
  leave_out(report, &error);
  return false;
}

static void attach_record(wf_merged_report *report, wf_merged_cause *cause,
                          const wf_record *record, const char *name) {
  wf_arena *arena = report->arena;
  include(arena, &cause->targets, record->target.name);
  include(arena, &cause->origins, wf_origin_words(arena, &record->origin));
  if (cause->record)
    return;
  cause->record = record;
  cause->blame.pass = record->blame.pass;
  cause->folder = name;
  wf_error absent;
  cause->picture = wf_read_text(
      arena, wf_format(arena, "%s/%s/witness.svg", report->folder, name),
      WF_JSON_SIZE_LIMIT, &absent);
}

// The first of NAME, NAME.2, ... that does not hold another fault.
static const char *free_name(const wf_merged_report *report, const char *name,
                             const wf_record *record) {
  wf_arena *arena = report->arena;
  const char *tried = name;
  for (int next = 2;; next++) {
    wf_record there;
    wf_error absent;
    if (!wf_read_record(arena, wf_format(arena, "%s/%s", report->folder, tried),
                        &there, &absent) ||
        is_same_cause(&(wf_merged_cause){.id = "", .blame = there.blame}, "",
                      &record->blame))
      return tried;
    tried = wf_format(arena, "%s.%d", name, next);
  }
}

// A folder that no campaign lists, from `check --out` or from a run that was
// killed, is a new cause.
static void add_finding(wf_merged_report *report, const char *folder,
                        const char *id) {
  wf_arena *arena = report->arena;
  const char *name = wf_format(arena, "findings/%s", id);
  const char *path = wf_format(arena, "%s/%s", folder, name);
  wf_record *record = WF_NEW(arena, wf_record, 1);
  wf_error error;
  if (!wf_is_folder(path))
    return;
  if (!wf_read_record(arena, path, record, &error)) {
    leave_out(report, &error);
    return;
  }
  name = free_name(report, name, record);
  if (!bring(report, path, name))
    return;
  // Each test that was checked by hand is a cause of its own.
  wf_blame blame = record->id ? record->blame : (wf_blame){0};
  id = record->id ? record->id : strchr(name, '/') + 1;
  wf_merged_cause *cause = NULL;
  for (wf_status status = 0; !cause && status < WF_STATUS_COUNT; status++)
    cause = find_cause(report, id, &blame, status);
  if (!cause) {
    cause = WF_PUSH(arena, &report->causes);
    *cause = (wf_merged_cause){.id = id,
                               .blame = blame,
                               .cause = record->cause ? record->cause
                                                      : record->signature,
                               .found_after = record->found_after};
  }
  attach_record(report, cause, record, name);
}

static void read_subfolders(wf_merged_report *report, const char *folder) {
  wf_arena *arena = report->arena;
  wf_strings ids =
      wf_list_folder(arena, wf_format(arena, "%s/findings", folder));
  for (int i = 0; i < ids.count; i++)
    add_finding(report, folder, ids.items[i]);
  ids = wf_list_folder(arena, wf_format(arena, "%s/crashes", folder));
  for (int i = 0; i < ids.count; i++) {
    const char *name = wf_format(arena, "crashes/%s", ids.items[i]);
    const char *path = wf_format(arena, "%s/%s", folder, name);
    if (wf_is_folder(path))
      bring(report, path, name);
  }
}

static int compare_causes(const void *left, const void *right) {
  const wf_merged_cause *a = left, *b = right;
  if (a->status != b->status)
    return (int)a->status - (int)b->status;
  int order = strcmp(a->cause, b->cause);
  return order ? order : strcmp(a->id, b->id);
}

// A folder that is named twice counts once.
static wf_strings distinct_folders(wf_arena *arena, const wf_strings *folders) {
  wf_strings distinct = {0}, seen = {0};
  for (int i = 0; i < folders->count; i++) {
    include(arena, &seen, wf_real_path(arena, folders->items[i]));
    if (seen.count > distinct.count)
      *WF_PUSH(arena, &distinct) = folders->items[i];
  }
  return distinct;
}

wf_merged_report wf_merge_folders(wf_arena *arena, const wf_strings *folders) {
  assert(folders->count > 0);
  wf_merged_report report = {.arena = arena, .folder = folders->items[0]};
  wf_strings distinct = distinct_folders(arena, folders);
  for (int i = 0; i < distinct.count; i++)
    read_campaign(&report, distinct.items[i]);
  for (int i = 0; i < distinct.count; i++)
    read_subfolders(&report, distinct.items[i]);
  if (report.causes.count)
    qsort(report.causes.items, (size_t)report.causes.count,
          sizeof *report.causes.items, compare_causes);
  return report;
}

const char *wf_merged_title(const wf_merged_cause *cause) {
  const char *title = wf_blame_title(&cause->blame);
  return title ? title : cause->cause;
}

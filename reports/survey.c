// Merging output folders into a survey.
#include "reports/survey.h"

#include "reports/folder.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name, *title;
} statuses[] = {[WF_SURVEY_NEW] = {"new", "New"},
                [WF_SURVEY_KNOWN] = {"known", "Known"},
                [WF_SURVEY_GONE] = {"gone", "No longer reproducing"}};

const char *wf_survey_status_name(wf_survey_status status) {
  return statuses[status].name;
}

const char *wf_survey_status_title(wf_survey_status status) {
  return statuses[status].title;
}

int wf_count_causes(const wf_survey *survey, wf_survey_status status) {
  int count = 0;
  for (int i = 0; i < survey->causes.count; i++)
    count += survey->causes.items[i].status == status;
  return count;
}

const char *wf_describe_cause(wf_arena *arena, const wf_survey_cause *cause) {
  if (cause->record && cause->note)
    return wf_format(arena, "%s (%s)", cause->record->summary, cause->note);
  return cause->record ? cause->record->summary
         : cause->note ? cause->note
                       : "";
}

const char *wf_survey_headline(const wf_survey *survey) {
  return wf_format(survey->arena, "%s, %d known, %d no longer reproducing",
                   wf_counted(survey->arena,
                              wf_count_causes(survey, WF_SURVEY_NEW),
                              "new cause"),
                   wf_count_causes(survey, WF_SURVEY_KNOWN),
                   wf_count_causes(survey, WF_SURVEY_GONE));
}

static void leave_out(wf_survey *survey, const wf_error *error) {
  *WF_PUSH(survey->arena, &survey->errors) =
      wf_format(survey->arena, "%s", error->message);
}

// The index of `word` in the set, to which it is added if it is new.
static int include(wf_arena *arena, wf_strings *set, const char *word) {
  for (int i = 0; i < set->count; i++)
    if (strcmp(set->items[i], word) == 0)
      return i;
  *WF_PUSH(arena, set) = word;
  return set->count - 1;
}

static void add_counts(wf_survey_counts *counts, const json_t *json) {
  counts->programs += wf_number_member(json, "programs");
  counts->vacuous += wf_number_member(json, "vacuous");
  counts->inconclusive += wf_number_member(json, "inconclusive");
  counts->unsound += wf_number_member(json, "unsound");
}

static void widen_coverage(wf_survey *survey, wf_survey_target *target) {
  while (target->coverage.count < survey->features.count)
    *WF_PUSH(survey->arena, &target->coverage) = -1;
}

static void add_target(wf_survey *survey, const json_t *json) {
  const char *name = wf_text_member(survey->arena, json, "mcpu", "");
  int index = 0;
  while (index < survey->targets.count &&
         strcmp(survey->targets.items[index].name, name) != 0)
    index++;
  if (index == survey->targets.count)
    *WF_PUSH(survey->arena, &survey->targets) =
        (wf_survey_target){.name = name};
  wf_survey_target *target = &survey->targets.items[index];
  add_counts(&target->counts, json);
  widen_coverage(survey, target);
  const json_t *coverage = json_object_get(json, "coverage");
  for (int f = 0; f < survey->features.count; f++) {
    const json_t *count = json_object_get(coverage, survey->features.items[f]);
    double *total = &target->coverage.items[f];
    if (count)
      *total = (*total < 0 ? 0 : *total) + json_number_value(count);
  }
}

static wf_survey_cause *find_cause(wf_survey *survey, const char *id,
                                   wf_survey_status status) {
  for (int i = 0; i < survey->causes.count; i++) {
    wf_survey_cause *cause = &survey->causes.items[i];
    if (cause->status == status && strcmp(cause->id, id) == 0)
      return cause;
  }
  return NULL;
}

static void add_cause(wf_survey *survey, const json_t *json,
                      const char *origin) {
  wf_arena *arena = survey->arena;
  wf_survey_cause given = {.id = wf_text_member(arena, json, "id", ""),
                           .cause = wf_text_member(arena, json, "cause", ""),
                           .note = wf_text_member(arena, json, "note", NULL),
                           .test = wf_text_member(arena, json, "test", NULL)};
  const char *status = wf_text_member(arena, json, "status", "");
  for (int i = 0; i < WF_SURVEY_STATUS_COUNT; i++)
    if (strcmp(status, statuses[i].name) == 0)
      given.status = (wf_survey_status)i;
  wf_survey_cause *cause = find_cause(survey, given.id, given.status);
  if (!cause) {
    cause = WF_PUSH(arena, &survey->causes);
    *cause = given;
  }
  double found_after = wf_number_member(json, "found_after");
  if (found_after > 0 &&
      (cause->found_after <= 0 || found_after < cause->found_after))
    cause->found_after = found_after;
  include(arena, &cause->origins, origin);
  cause->hits += wf_number_member(json, "hits");
  wf_strings targets = wf_strings_member(arena, json, "targets");
  for (int i = 0; i < targets.count; i++)
    include(arena, &cause->targets, targets.items[i]);
}

static const char *origin_words(wf_arena *arena, const json_t *campaign) {
  const json_t *json = json_object_get(campaign, "origin");
  bool llc = strcmp(wf_text_member(arena, json, "kind", ""), "llc") == 0;
  wf_origin origin = {.kind = llc ? WF_ORIGIN_LLC : WF_ORIGIN_ENGINE,
                      .name = wf_text_member(arena, json, "name", ""),
                      .version = wf_text_member(arena, json, "version", NULL)};
  return wf_origin_words(arena, &origin);
}

static const char *settings(wf_arena *arena, const json_t *campaign) {
  const json_t *json = json_object_get(campaign, "origin");
  wf_text text = {.arena = arena};
  wf_append(&text, origin_words(arena, campaign));
  const struct {
    const json_t *object;
    const char *key, *lead;
  } parts[] = {{json, "llc_args", "flags"},
               {json, "assume", "assuming"},
               {campaign, "driver", "driver"},
               {campaign, "seed", "seed"},
               {campaign, "shard", "shard"}};
  for (int i = 0; i < WF_COUNT(parts); i++) {
    const char *value =
        wf_text_member(arena, parts[i].object, parts[i].key, "");
    if (*value)
      wf_appendf(&text, ", %s %s", parts[i].lead, value);
  }
  return text.data;
}

static void add_run(wf_survey *survey, const char *folder, const json_t *json) {
  wf_arena *arena = survey->arena;
  wf_survey_run run = {.folder = folder,
                       .settings = settings(arena, json),
                       .seconds = wf_number_member(json, "seconds"),
                       .crashes = wf_number_member(json, "crashes")};
  add_counts(&run.counts, json);
  add_counts(&survey->counts, json);
  survey->seconds += run.seconds;
  survey->crashes += run.crashes;
  wf_strings features = wf_strings_member(arena, json, "features");
  for (int i = 0; i < features.count; i++)
    include(arena, &survey->features, features.items[i]);
  const json_t *targets = json_object_get(json, "targets"),
               *findings = json_object_get(json, "findings"),
               *progress = json_object_get(json, "progress");
  for (size_t i = 0; i < json_array_size(targets); i++)
    add_target(survey, json_array_get(targets, i));
  for (size_t i = 0; i < json_array_size(findings); i++)
    add_cause(survey, json_array_get(findings, i), origin_words(arena, json));
  for (size_t i = 0; i < json_array_size(progress); i++) {
    const json_t *item = json_array_get(progress, i);
    *WF_PUSH(arena, &run.progress) = (wf_survey_moment){
        wf_number_member(item, "seconds"), wf_number_member(item, "programs"),
        wf_number_member(item, "causes")};
  }
  *WF_PUSH(arena, &survey->runs) = run;
}

static void read_campaign(wf_survey *survey, const char *folder) {
  const char *path = wf_format(survey->arena, "%s/campaign.json", folder);
  if (!wf_path_exists(path))
    return;
  wf_error error;
  json_t *json = wf_read_json(path, WF_SURVEY_CAMPAIGN_FORMAT, &error);
  if (json)
    add_run(survey, folder, json);
  else
    leave_out(survey, &error);
  json_decref(json);
}

// Copies FOLDER/`name` to the survey's folder, unless that has one so named.
static bool bring(wf_survey *survey, const char *folder, const char *name) {
  const char *to = wf_format(survey->arena, "%s/%s", survey->folder, name);
  wf_error error;
  if (wf_path_exists(to) ||
      wf_copy_finding(wf_format(survey->arena, "%s/%s", folder, name), to,
                      &error))
    return true;
  leave_out(survey, &error);
  return false;
}

static void attach_record(wf_survey *survey, wf_survey_cause *cause,
                          const wf_record *record, const char *name) {
  wf_arena *arena = survey->arena;
  include(arena, &cause->targets, record->target.name);
  include(arena, &cause->origins, wf_origin_words(arena, &record->origin));
  if (cause->record)
    return;
  cause->record = record;
  cause->folder = name;
  wf_error absent;
  cause->picture = wf_read_text(
      arena, wf_format(arena, "%s/%s/witness.svg", survey->folder, name),
      WF_JSON_SIZE_LIMIT, &absent);
}

// A folder that no campaign lists, from `check --out` or from a run that was
// killed, is a new cause.
static void add_finding(wf_survey *survey, const char *folder, const char *id) {
  wf_arena *arena = survey->arena;
  const char *name = wf_format(arena, "findings/%s", id);
  const char *path = wf_format(arena, "%s/%s", folder, name);
  wf_record *record = WF_NEW(arena, wf_record, 1);
  wf_error error;
  if (!wf_is_folder(path))
    return;
  if (!wf_read_record(arena, path, record, &error)) {
    leave_out(survey, &error);
    return;
  }
  if (!bring(survey, folder, name))
    return;
  id = record->id ? record->id : id;
  wf_survey_cause *cause = find_cause(survey, id, WF_SURVEY_NEW);
  cause = cause ? cause : find_cause(survey, id, WF_SURVEY_KNOWN);
  cause = cause ? cause : find_cause(survey, id, WF_SURVEY_GONE);
  if (!cause) {
    cause = WF_PUSH(arena, &survey->causes);
    *cause = (wf_survey_cause){.id = id,
                               .cause = record->cause ? record->cause
                                                      : record->signature,
                               .found_after = record->found_after};
  }
  attach_record(survey, cause, record, name);
}

static void read_subfolders(wf_survey *survey, const char *folder) {
  wf_arena *arena = survey->arena;
  wf_strings ids =
      wf_list_folder(arena, wf_format(arena, "%s/findings", folder));
  for (int i = 0; i < ids.count; i++)
    add_finding(survey, folder, ids.items[i]);
  ids = wf_list_folder(arena, wf_format(arena, "%s/crashes", folder));
  for (int i = 0; i < ids.count; i++) {
    const char *name = wf_format(arena, "crashes/%s", ids.items[i]);
    if (wf_is_folder(wf_format(arena, "%s/%s", folder, name)))
      bring(survey, folder, name);
  }
}

static int compare_causes(const void *left, const void *right) {
  const wf_survey_cause *a = left, *b = right;
  if (a->status != b->status)
    return (int)a->status - (int)b->status;
  int order = strcmp(a->cause, b->cause);
  return order ? order : strcmp(a->id, b->id);
}

// A folder that is named twice counts once.
static wf_strings distinct_folders(wf_arena *arena, const wf_strings *folders) {
  wf_strings distinct = {0}, seen = {0};
  for (int i = 0; i < folders->count; i++) {
    char *real = realpath(folders->items[i], NULL);
    include(arena, &seen,
            wf_format(arena, "%s", real ? real : folders->items[i]));
    free(real);
    if (seen.count > distinct.count)
      *WF_PUSH(arena, &distinct) = folders->items[i];
  }
  return distinct;
}

wf_survey wf_merge_folders(wf_arena *arena, const wf_strings *folders) {
  wf_survey survey = {.arena = arena, .folder = folders->items[0]};
  wf_strings distinct = distinct_folders(arena, folders);
  for (int i = 0; i < distinct.count; i++)
    read_campaign(&survey, distinct.items[i]);
  for (int i = 0; i < survey.targets.count; i++)
    widen_coverage(&survey, &survey.targets.items[i]);
  for (int i = 0; i < distinct.count; i++)
    read_subfolders(&survey, distinct.items[i]);
  if (survey.causes.count)
    qsort(survey.causes.items, (size_t)survey.causes.count,
          sizeof *survey.causes.items, compare_causes);
  return survey;
}

// The one reader and the one writer of campaign.json.
#include "reports/campaign_record.h"

#include "reports/blame_json.h"

#include <assert.h>
#include <string.h>

static const struct {
  const char *name, *title;
} statuses[] = {[WF_STATUS_NEW] = {"new", "New"},
                [WF_STATUS_KNOWN] = {"known", "Known"},
                [WF_STATUS_GONE] = {"gone", "No longer reproducing"}};
static_assert(WF_COUNT(statuses) == WF_STATUS_COUNT, "a row for each status");

const char *wf_status_name(wf_status status) {
  assert(status < WF_STATUS_COUNT);
  return statuses[status].name;
}

const char *wf_status_title(wf_status status) {
  assert(status < WF_STATUS_COUNT);
  return statuses[status].title;
}

// The count of the coverage, if it lacks the feature.
static int feature_index(const wf_recorded_target *target,
                         const char *feature) {
  int i = 0;
  while (i < target->coverage.count &&
         strcmp(target->coverage.items[i].feature, feature) != 0)
    i++;
  return i;
}

const wf_feature_count *wf_find_coverage(const wf_recorded_target *target,
                                         const char *feature) {
  int i = feature_index(target, feature);
  return i < target->coverage.count ? &target->coverage.items[i] : NULL;
}

void wf_add_recorded_target(wf_arena *arena, wf_recorded_targets *targets,
                            const wf_recorded_target *more) {
  int t = 0;
  while (t < targets->count && strcmp(targets->items[t].name, more->name) != 0)
    t++;
  if (t == targets->count)
    *WF_PUSH(arena, targets) = (wf_recorded_target){.name = more->name};
  wf_recorded_target *sum = &targets->items[t];
  assert(sum != more);
  wf_add_tally(&sum->tally, &more->tally);
  for (int i = 0; i < more->coverage.count; i++) {
    wf_feature_count count = more->coverage.items[i];
    int f = feature_index(sum, count.feature);
    if (f == sum->coverage.count)
      *WF_PUSH(arena, &sum->coverage) = count;
    else
      sum->coverage.items[f].programs += count.programs;
  }
}

// ---- Reading

static wf_recorded_target read_target(wf_arena *arena, const json_t *json) {
  wf_recorded_target target = {.name = wf_text_member(arena, json, "mcpu", ""),
                               .tally = wf_read_tally(json)};
  json_t *coverage = json_object_get(json, "coverage");
  for (void *at = json_object_iter(coverage); at;
       at = json_object_iter_next(coverage, at)) {
    const char *feature = json_object_iter_key(at);
    *WF_PUSH(arena, &target.coverage) = (wf_feature_count){
        wf_format(arena, "%s", feature), wf_count_member(coverage, feature)};
  }
  return target;
}

static wf_recorded_cause read_cause(wf_arena *arena, const json_t *json) {
  wf_recorded_cause cause = {
      .id = wf_text_member(arena, json, "id", ""),
      .cause = wf_text_member(arena, json, "cause", ""),
      .signature = wf_text_member(arena, json, "signature", ""),
      .features = wf_strings_member(arena, json, "features"),
      .blame = wf_read_blame(arena, json),
      .targets = wf_strings_member(arena, json, "targets"),
      .siblings = wf_strings_member(arena, json, "siblings"),
      .hits = wf_count_member(json, "hits"),
      .found_after = wf_number_member(json, "found_after"),
      .statements = wf_int_member(json, "statements"),
      .folder = wf_text_member(arena, json, "folder", NULL),
      .test = wf_text_member(arena, json, "test", NULL),
      .note = wf_text_member(arena, json, "note", NULL)};
  const char *name = wf_text_member(arena, json, "status", "");
  for (wf_status status = 0; status < WF_STATUS_COUNT; status++)
    if (strcmp(name, statuses[status].name) == 0)
      cause.status = status;
  return cause;
}

static void read_lists(wf_arena *arena, const json_t *json,
                       wf_campaign_record *record) {
  const json_t *targets = json_object_get(json, "targets"),
               *causes = json_object_get(json, "findings"),
               *progress = json_object_get(json, "progress");
  for (size_t i = 0; i < json_array_size(targets); i++)
    *WF_PUSH(arena, &record->targets) =
        read_target(arena, json_array_get(targets, i));
  for (size_t i = 0; i < json_array_size(causes); i++)
    *WF_PUSH(arena, &record->causes) =
        read_cause(arena, json_array_get(causes, i));
  for (size_t i = 0; i < json_array_size(progress); i++) {
    const json_t *moment = json_array_get(progress, i);
    *WF_PUSH(arena, &record->progress) = (wf_moment){
        wf_number_member(moment, "seconds"),
        wf_count_member(moment, "programs"), wf_int_member(moment, "causes"),
        wf_int_member(moment, "corpus")};
  }
}

bool wf_read_campaign_record(wf_arena *arena, const char *path,
                             wf_campaign_record *record, wf_error *error) {
  json_t *json = wf_read_json(path, WF_CAMPAIGN_FORMAT, error);
  if (!json)
    return false;
  const json_t *origin = json_object_get(json, "origin");
  bool llc = strcmp(wf_text_member(arena, origin, "kind", ""), "llc") == 0;
  *record = (wf_campaign_record){
      .origin = {.kind = llc ? WF_ORIGIN_LLC : WF_ORIGIN_ENGINE,
                 .name = wf_text_member(arena, origin, "name", ""),
                 .version = wf_text_member(arena, origin, "version", NULL),
                 .llc_args = wf_text_member(arena, origin, "llc_args", NULL)},
      .baseline = wf_text_member(arena, json, "baseline", NULL),
      .assume = wf_text_member(arena, origin, "assume", ""),
      .driver = wf_text_member(arena, json, "driver", ""),
      .seed = wf_text_member(arena, json, "seed", ""),
      .shard = wf_text_member(arena, json, "shard", NULL),
      .next_batch = wf_count_member(json, "next_batch"),
      .seconds = wf_number_member(json, "seconds"),
      .tally = wf_read_tally(json),
      .features = wf_strings_member(arena, json, "features")};
  read_lists(arena, json, record);
  json_decref(json);
  return true;
}

// ---- Writing

json_t *wf_recorded_cause_json(const wf_recorded_cause *cause) {
  json_t *json = json_pack(
      "{so so so so so ss so sI si so so so}", "id", wf_json_text(cause->id),
      "cause", wf_json_text(cause->cause), "signature",
      wf_json_text(cause->signature), "features",
      wf_json_strings(&cause->features), "siblings",
      wf_json_strings(&cause->siblings), "status",
      wf_status_name(cause->status), "targets",
      wf_json_strings(&cause->targets), "hits", (json_int_t)cause->hits,
      "statements", cause->statements, "folder", wf_json_text(cause->folder),
      "test", wf_json_text(cause->test), "note", wf_json_text(cause->note));
  wf_name_blame_in_json(json, &cause->blame);
  return json;
}

static json_t *target_json(const wf_recorded_target *target) {
  json_t *json = json_pack("{so}", "mcpu", wf_json_text(target->name));
  json_t *coverage = json_object();
  for (int i = 0; i < target->coverage.count; i++) {
    const wf_feature_count *count = &target->coverage.items[i];
    json_object_set_new(coverage, count->feature,
                        json_integer((json_int_t)count->programs));
  }
  json_object_update_new(json, wf_tally_json(&target->tally));
  json_object_set_new(json, "coverage", coverage);
  return json;
}

static json_t *lists_json(const wf_campaign_record *record) {
  json_t *targets = json_array(), *causes = json_array(),
         *progress = json_array();
  for (int i = 0; i < record->targets.count; i++)
    json_array_append_new(targets, target_json(&record->targets.items[i]));
  for (int i = 0; i < record->causes.count; i++) {
    const wf_recorded_cause *cause = &record->causes.items[i];
    json_t *json = wf_recorded_cause_json(cause);
    json_object_set_new(json, "found_after", json_real(cause->found_after));
    json_array_append_new(causes, json);
  }
  for (int i = 0; i < record->progress.count; i++) {
    const wf_moment *moment = &record->progress.items[i];
    json_array_append_new(
        progress, json_pack("{sf sI si si}", "seconds", moment->seconds,
                            "programs", (json_int_t)moment->programs, "causes",
                            moment->causes, "corpus", moment->corpus));
  }
  return json_pack("{so so so so}", "features",
                   wf_json_strings(&record->features), "targets", targets,
                   "findings", causes, "progress", progress);
}

bool wf_write_campaign_record(const char *path,
                              const wf_campaign_record *record,
                              wf_error *error) {
  const wf_origin *origin = &record->origin;
  assert(origin->kind != WF_ORIGIN_ASSEMBLY);
  json_t *json = json_pack(
      "{si s{ss so so so ss} ss ss so sI sf}", "format", WF_CAMPAIGN_FORMAT,
      "origin", "kind", origin->kind == WF_ORIGIN_LLC ? "llc" : "engine",
      "name", wf_json_text(origin->name), "version",
      wf_json_text(origin->version), "llc_args", wf_json_text(origin->llc_args),
      "assume", record->assume, "driver", record->driver, "seed", record->seed,
      "shard", wf_json_text(record->shard), "next_batch",
      (json_int_t)record->next_batch, "seconds", record->seconds);
  assert(json);
  json_object_set_new(json, "baseline", wf_json_text(record->baseline));
  json_object_update_new(json, wf_tally_json(&record->tally));
  json_object_update_new(json, lists_json(record));
  return wf_write_json(path, json, error);
}

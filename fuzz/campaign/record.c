// Saving a campaign: campaign.json, whose counts include the runs before, and
// found.yaml, which lists its findings for a later --known.
#include "campaign/state.h"

#include "base/clock.h"
#include "campaign/output.h"
#include "generate/generate.h"

#include <inttypes.h>
#include <string.h>

enum { MOMENT_LIMIT = 512, SWARM_SAMPLES = 200 };

const char *wf_shard_name(const wf_campaign *campaign, wf_arena *arena) {
  int shard = campaign->options.shard, shards = campaign->options.shards;
  return shards > 1 ? wf_format(arena, "%d/%d", shard ? shard : shards, shards)
                    : NULL;
}

json_t *wf_origin_json(const wf_campaign *campaign, wf_arena *arena) {
  const wf_origin *origin = &campaign->origin;
  return json_pack(
      "{ss so so so ss}", "kind",
      origin->kind == WF_ORIGIN_LLC ? "llc" : "engine", "name",
      wf_json_text(origin->name), "version", wf_json_text(origin->version),
      "llc_args", wf_json_text(campaign->options.backend.llc_args), "assume",
      wf_spell_assumptions(arena, campaign->options.judge.assumptions));
}

// Moments thin out as the campaign grows, so that there are never many.
static void note_moment(wf_campaign *campaign, const wf_summary *summary) {
  wf_moment *moments = campaign->progress.items;
  int *count = &campaign->progress.count;
  if (*count >= 2 && moments[*count - 1].seconds - moments[*count - 2].seconds <
                         4 * summary->total_seconds / (double)MOMENT_LIMIT)
    --*count;
  if (*count >= MOMENT_LIMIT) {
    for (int i = 0; i < *count / 2; i++)
      moments[i] = moments[2 * i];
    *count /= 2;
  }
  int causes = 0;
  for (int i = 0; i < summary->causes.count; i++)
    causes += summary->causes.items[i].hits > 0;
  *WF_PUSH(campaign->arena, &campaign->progress) = (wf_moment){
      summary->total_seconds, summary->total_programs, causes, summary->corpus};
}

static json_t *progress_json(const wf_campaign *campaign) {
  json_t *list = json_array();
  for (int i = 0; i < campaign->progress.count; i++) {
    const wf_moment *moment = &campaign->progress.items[i];
    json_array_append_new(
        list, json_pack("{sf sI si si}", "seconds", moment->seconds, "programs",
                        (json_int_t)moment->programs, "causes", moment->causes,
                        "corpus", moment->corpus));
  }
  return list;
}

// The member, which is made an empty `fallback` unless it has that type.
static json_t *member(json_t *object, const char *key, json_t *fallback) {
  json_t *value = json_object_get(object, key);
  if (value && json_typeof(value) == json_typeof(fallback)) {
    json_decref(fallback);
    return value;
  }
  json_object_set_new(object, key, fallback);
  return fallback;
}

// Those that some swarm turns on.
static uint64_t possible_features(const wf_target *target, bool for_llc) {
  wf_random random = {0};
  uint64_t features = for_llc ? ~(WF_FEATURE_BIT(WF_FEATURE_O0) - 1) : 0;
  for (int i = 0; i < SWARM_SAMPLES; i++)
    features |= wf_pick_swarm(&random, target, for_llc).features;
  return features;
}

static void add_target(const wf_campaign *campaign, wf_arena *arena,
                       json_t *targets, const wf_target_state *state) {
  json_t *row = NULL;
  for (size_t i = 0; i < json_array_size(targets); i++)
    if (strcmp(wf_text_member(arena, json_array_get(targets, i), "mcpu", ""),
               state->target.name) == 0)
      row = json_array_get(targets, i);
  if (!row) {
    row = json_pack("{ss}", "mcpu", state->target.name);
    json_array_append_new(targets, row);
  }
  wf_add_tally_json(row, &state->tally);
  json_t *coverage = member(row, "coverage", json_object());
  uint64_t possible =
      possible_features(&state->target, campaign->origin.kind == WF_ORIGIN_LLC);
  for (int feature = 0; feature < WF_FEATURE_COUNT; feature++)
    if (possible >> feature & 1 || state->tally.coverage[feature])
      wf_add_count_json(coverage, wf_feature_name((wf_feature)feature),
                        state->tally.coverage[feature]);
}

static json_t *record_json(const wf_campaign *campaign, wf_arena *arena,
                           const wf_summary *summary) {
  json_t *record =
      campaign->earlier ? json_deep_copy(campaign->earlier) : json_object();
  const char *driver = campaign->options.driver;
  json_object_update_new(
      record,
      json_pack("{si so ss ss so sI sf s[] s[] so}", "format",
                WF_CAMPAIGN_FORMAT, "origin", wf_origin_json(campaign, arena),
                "driver", driver ? driver : "builtin", "seed",
                wf_format(arena, "%" PRIu64, summary->seed), "shard",
                wf_json_text(wf_shard_name(campaign, arena)), "next_batch",
                (json_int_t)campaign->next_committed, "seconds",
                summary->total_seconds, "features", "findings", "progress",
                progress_json(campaign)));
  wf_add_tally_json(record, &summary->tally);
  for (int feature = 0; feature < WF_FEATURE_COUNT; feature++)
    json_array_append_new(json_object_get(record, "features"),
                          json_string(wf_feature_name((wf_feature)feature)));
  for (int i = 0; i < summary->targets.count; i++)
    add_target(campaign, arena, member(record, "targets", json_array()),
               &campaign->targets[i]);
  for (int i = 0; i < summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    json_t *json = wf_cause_row_json(arena, row);
    json_object_set_new(json, "found_after", json_real(row->found_after));
    json_array_append_new(json_object_get(record, "findings"), json);
  }
  return record;
}

static const char *findings_as_known(const wf_campaign *campaign,
                                     wf_arena *arena) {
  wf_known known = {0};
  for (int i = 0; i < campaign->exhibits.count; i++) {
    const wf_exhibit *exhibit = &campaign->exhibits.items[i];
    wf_known_entry entry = {
        .cause = exhibit->cause,
        .test =
            wf_format(arena, "%s/%s/min.litmus",
                      exhibit->shelved ? "merged" : "findings", exhibit->id)};
    wf_error ignored;
    for (int s = 0; s < campaign->sightings.count; s++) {
      const wf_sighting *sighting = &campaign->sightings.items[s];
      if (sighting->status == WF_STATUS_NEW && !sighting->merged &&
          strcmp(sighting->id, exhibit->id) == 0)
        wf_parse_target(sighting->target, WF_PUSH(arena, &entry.targets),
                        &ignored);
    }
    if (exhibit->saved && entry.targets.count)
      *WF_PUSH(arena, &known) = entry;
  }
  wf_text text = {.arena = arena};
  wf_print_known(&text, &known);
  return text.data;
}

void wf_save_record(wf_campaign *campaign) {
  wf_arena *arena = wf_arena_new();
  wf_summary summary = wf_summarize_locked(campaign, arena);
  note_moment(campaign, &summary);
  const char *known = wf_campaign_path(campaign, arena, "found.yaml");
  wf_error error;
  if (!wf_write_json(wf_campaign_path(campaign, arena, "campaign.json"),
                     record_json(campaign, arena, &summary), &error) ||
      !wf_save_steering(campaign, arena, &error) ||
      !wf_write_text(known, findings_as_known(campaign, arena), &error))
    wf_abort_campaign(campaign, error.message, false);
  campaign->saved_at = wf_wall_seconds();
  wf_arena_free(arena);
}

// Adding a run to the record of those before it.
#include "campaign/record.h"

#include "campaign/known.h"
#include "generate/generate.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOMENT_LIMIT = 512, SWARM_SAMPLES = 200 };

// NULL is as good as "".
static bool same_text(const char *a, const char *b) {
  return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool same_origin(const wf_origin *a, const wf_origin *b) {
  return a->kind == b->kind && same_text(a->name, b->name) &&
         same_text(a->version, b->version) &&
         same_text(a->llc_args, b->llc_args);
}

bool wf_start_record(wf_arena *arena, wf_campaign_options *options,
                     const wf_origin *origin, const wf_campaign_record *earlier,
                     wf_campaign_record *record) {
  int shard = options->shard, shards = options->shards;
  const char *assume = wf_spell_assumptions(arena, options->judge.assumptions);
  bool goes_on = earlier && same_origin(origin, &earlier->origin) &&
                 same_text(assume, earlier->assume);
  *record = goes_on ? *earlier : (wf_campaign_record){0};
  uint64_t seed = goes_on ? strtoull(earlier->seed, NULL, 10) : options->seed;
  if (!options->seed_given)
    options->seed = seed;
  const char *part =
      shards > 1 ? wf_format(arena, "%d/%d", shard ? shard : shards, shards)
                 : NULL;
  if (seed != options->seed || !same_text(part, record->shard))
    record->next_batch = 0;
  record->origin = *origin;
  record->assume = assume;
  record->driver = options->driver ? options->driver : "builtin";
  record->seed = wf_format(arena, "%" PRIu64, options->seed);
  record->shard = part;
  return goes_on;
}

// Moments thin out as the campaign grows, so that there are never many.
static void note_moment(wf_arena *arena, wf_moments *progress,
                        const wf_summary *summary) {
  wf_moment *moments = progress->items;
  int *count = &progress->count;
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
  *WF_PUSH(arena, progress) = (wf_moment){
      summary->total_seconds, summary->total_programs, causes, summary->corpus};
}

// Those that some swarm turns on.
static uint64_t possible_features(const wf_target *target, bool for_llc) {
  wf_random random = {0};
  uint64_t features = for_llc ? ~(WF_FEATURE_BIT(WF_FEATURE_O0) - 1) : 0;
  for (int i = 0; i < SWARM_SAMPLES; i++)
    features |= wf_pick_swarm(&random, target, for_llc).features;
  return features;
}

static void add_target(wf_arena *arena, wf_campaign_record *record,
                       const wf_target_results *results) {
  wf_recorded_target target = {.name = results->target.name,
                               .tally = results->tally};
  uint64_t possible =
      possible_features(&results->target, record->origin.kind == WF_ORIGIN_LLC);
  for (wf_feature feature = 0; feature < WF_FEATURE_COUNT; feature++)
    if (possible >> feature & 1 || results->coverage[feature])
      *WF_PUSH(arena, &target.coverage) = (wf_feature_count){
          wf_feature_name(feature), results->coverage[feature]};
  wf_add_recorded_target(arena, &record->targets, &target);
}

static wf_campaign_record whole_record(wf_arena *arena,
                                       const wf_campaign_record *before,
                                       const wf_summary *summary) {
  const wf_results *results = &summary->results;
  wf_campaign_record record = *before;
  record.features = (wf_strings){0};
  record.targets = (wf_recorded_targets){0};
  record.causes = (wf_recorded_causes){0};
  if (results->next_batch > record.next_batch) // it is 0 before the start
    record.next_batch = results->next_batch;
  record.seconds = summary->total_seconds;
  wf_add_tally(&record.tally, &results->tally);
  assert(record.tally.programs == summary->total_programs);
  for (wf_feature feature = 0; feature < WF_FEATURE_COUNT; feature++)
    *WF_PUSH(arena, &record.features) = wf_feature_name(feature);
  for (int i = 0; i < before->targets.count; i++)
    wf_add_recorded_target(arena, &record.targets, &before->targets.items[i]);
  for (int i = 0; i < results->targets.count; i++)
    add_target(arena, &record, &results->targets.items[i]);
  for (int i = 0; i < summary->causes.count; i++)
    *WF_PUSH(arena, &record.causes) =
        wf_record_cause(arena, summary, &summary->causes.items[i]);
  return record;
}

static wf_targets targets_with(wf_arena *arena, const wf_cause_table *table,
                               const char *id) {
  wf_targets targets = {0};
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *cause = &table->causes.items[i];
    wf_error ignored; // the name is a target's own
    if (cause->status == WF_STATUS_NEW && !cause->merged &&
        strcmp(cause->id, id) == 0)
      wf_parse_target(cause->target, WF_PUSH(arena, &targets), &ignored);
  }
  return targets;
}

static const char *findings_as_known(wf_arena *arena,
                                     const wf_summary *summary) {
  const wf_cause_table *table = &summary->results.causes;
  wf_known known = {0};
  for (int i = 0; i < table->findings.count; i++) {
    const wf_saved_finding *saved = &table->findings.items[i];
    const char *folder =
        wf_stored_finding(summary->store, arena, "findings", saved->id);
    folder =
        folder ? folder
               : wf_stored_finding(summary->store, arena, "merged", saved->id);
    wf_targets targets = targets_with(arena, table, saved->id);
    if (folder && targets.count)
      *WF_PUSH(arena, &known) =
          (wf_known_entry){.cause = saved->cause,
                           .targets = targets,
                           .test = wf_format(arena, "%s/min.litmus", folder)};
  }
  wf_text text = {.arena = arena};
  wf_print_known(&text, &known);
  return text.data;
}

bool wf_save_record(wf_arena *arena, wf_campaign_record *before,
                    const wf_summary *summary, wf_error *error) {
  note_moment(arena, &before->progress, summary);
  wf_arena *scratch = wf_arena_new();
  wf_campaign_record record = whole_record(scratch, before, summary);
  bool saved =
      wf_write_campaign_record(
          wf_store_path(summary->store, scratch, WF_CAMPAIGN_FILE), &record,
          error) &&
      wf_write_text(wf_store_path(summary->store, scratch, "found.yaml"),
                    findings_as_known(scratch, summary), error);
  wf_arena_free(scratch);
  return saved;
}

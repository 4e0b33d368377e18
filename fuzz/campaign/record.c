// Adding a run to the record of those before it.
#include "campaign/record.h"

#include "generate/generate.h"
#include "reports/folder.h"
#include "reports/record_json.h"
#include "reports/wording.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { MOMENT_LIMIT = 512 };

// NULL is as good as "".
static bool same_text(const char *a, const char *b) {
  return strcmp(a ? a : "", b ? b : "") == 0;
}

// All that decides what the counts mean.
static const char *parked_path(wf_arena *arena, const wf_store *store,
                               const wf_campaign_record *record) {
  const wf_origin *origin = &record->origin;
  const char *parts[] = {origin->name, origin->version, origin->llc_args,
                         record->assume, record->baseline};
  wf_text key = {.arena = arena};
  wf_appendf(&key, "%d", origin->kind);
  for (int i = 0; i < WF_COUNT(parts); i++)
    wf_appendf(&key, "\n%s", parts[i] ? parts[i] : "");
  return wf_store_path(store, arena,
                       wf_format(arena, "parked/%016" PRIx64 ".json",
                                 (uint64_t)XXH3_64bits(key.data, key.length)));
}

static bool read_past(wf_arena *arena, const wf_store *store,
                      const wf_campaign_record *ours, wf_past *past,
                      wf_error *error) {
  const char *path = wf_store_path(store, arena, WF_CAMPAIGN_FILE);
  *past = (wf_past){.exists = wf_path_exists(path)};
  if (!past->exists)
    return true;
  if (!wf_read_campaign_record(arena, path, &past->last, error))
    return false;
  const char *theirs = parked_path(arena, store, &past->last),
             *own = parked_path(arena, store, ours);
  past->goes_on = strcmp(theirs, own) == 0;
  if (past->goes_on)
    return true;
  if (!wf_make_folders(wf_store_path(store, arena, "parked"), error) ||
      !wf_write_campaign_record(theirs, &past->last, error))
    return false;
  past->goes_on = past->unparked = wf_path_exists(own);
  return !past->unparked ||
         wf_read_campaign_record(arena, own, &past->last, error);
}

static const char *baseline_words(wf_arena *arena, const wf_origin *origin) {
  if (!origin->name)
    return NULL;
  return wf_format(arena, "%s%s%s", wf_origin_words(arena, origin),
                   origin->llc_args ? " with " : "",
                   origin->llc_args ? origin->llc_args : "");
}

bool wf_start_record(wf_arena *arena, const wf_store *store,
                     wf_campaign_options *options, const wf_results *results,
                     wf_past *past, wf_campaign_record *record,
                     wf_error *error) {
  int shard = options->shard, shards = options->shards;
  wf_campaign_record ours = {
      .origin = results->origins[WF_SUBJECT],
      .baseline = baseline_words(arena, &results->origins[WF_BASELINE]),
      .assume = wf_spell_assumptions(arena, options->judge.assumptions)};
  if (!read_past(arena, store, &ours, past, error))
    return false;
  *record = past->goes_on ? past->last : ours;
  uint64_t seed =
      past->goes_on ? strtoull(record->seed, NULL, 10) : options->seed;
  if (!options->seed_given)
    options->seed = seed;
  const char *part =
      shards > 1 ? wf_format(arena, "%d/%d", shard ? shard : shards, shards)
                 : NULL;
  if (seed != options->seed || !same_text(part, record->shard))
    record->next_batch = 0;
  record->origin = ours.origin;
  record->driver = options->driver ? options->driver : "builtin";
  record->seed = wf_format(arena, "%" PRIu64, options->seed);
  record->shard = part;
  return true;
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

static uint64_t possible_features(const wf_target *target, int llvm_major) {
  uint64_t spellings = ~(WF_FEATURE_BIT(WF_FEATURE_O0) - 1);
  return wf_offered_features(target, llvm_major) | (llvm_major ? spellings : 0);
}

static void add_target(wf_arena *arena, wf_campaign_record *record,
                       const wf_target_results *results, int llvm_major) {
  wf_recorded_target target = {.name = results->target.name,
                               .tally = results->tally};
  uint64_t possible = possible_features(&results->target, llvm_major);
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
    add_target(arena, &record, &results->targets.items[i],
               results->origins[WF_SUBJECT].llvm_major);
  for (int i = 0; i < summary->causes.count; i++)
    *WF_PUSH(arena, &record.causes) =
        wf_record_cause(arena, summary, &summary->causes.items[i]);
  return record;
}

bool wf_save_record(wf_arena *arena, wf_campaign_record *before,
                    const wf_summary *summary, wf_error *error) {
  note_moment(arena, &before->progress, summary);
  wf_arena *scratch = wf_arena_new();
  wf_campaign_record record = whole_record(scratch, before, summary);
  bool saved = wf_write_campaign_record(
      wf_store_path(summary->store, scratch, WF_CAMPAIGN_FILE), &record, error);
  wf_arena_free(scratch);
  return saved;
}

// ---- found.yaml

static void add_named_target(wf_arena *arena, wf_known_entry *entry,
                             const char *name) {
  wf_target target;
  wf_error ignored; // the name is a target's own
  if (wf_parse_target(name, &target, &ignored))
    wf_add_known_target(arena, entry, &target);
}

// The first of its targets is the one that its test was found on.
static void list_finding(wf_arena *arena, const wf_summary *summary,
                         const char *id, const wf_cause *cause,
                         const wf_targets *targets, wf_known *known) {
  const wf_cause_table *table = &summary->results.causes;
  const char *folder =
      wf_stored_finding(summary->store, arena, WF_SHELF_MERGED, id);
  if (!folder)
    return;
  wf_known_entry entry = {
      .cause = *cause,
      .test =
          wf_format(arena, "%s/%s", folder,
                    wf_test_in_folder(
                        arena, wf_store_path(summary->store, arena, folder)))};
  for (int i = 0; i < targets->count; i++)
    wf_add_known_target(arena, &entry, &targets->items[i]);
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *each = &table->causes.items[i];
    if (each->status == WF_STATUS_NEW && strcmp(each->id, id) == 0)
      add_named_target(arena, &entry, each->target);
  }
  *WF_PUSH(arena, known) = entry;
}

bool wf_save_found(const wf_known *stored, const wf_summary *summary,
                   wf_error *error) {
  const wf_cause_table *table = &summary->results.causes;
  wf_arena *arena = wf_arena_new();
  wf_known known = {0};
  wf_strings ids = {0};
  for (int i = 0; i < stored->count; i++) {
    const wf_known_entry *entry = &stored->items[i];
    const wf_saved_finding *saved =
        wf_find_saved_finding(table, WF_LIST_UNSOUND, entry->cause.id);
    if (saved && saved->finding) // it has been found anew
      continue;
    *WF_PUSH(arena, &ids) = entry->cause.id;
    list_finding(arena, summary, entry->cause.id,
                 saved ? &saved->cause : &entry->cause, &entry->targets,
                 &known);
  }
  for (int i = 0; i < table->findings.count; i++) {
    const wf_saved_finding *saved = &table->findings.items[i];
    wf_known_entry own = {0};
    add_named_target(arena, &own, saved->target);
    if (!wf_has_word(&ids, saved->id))
      list_finding(arena, summary, saved->id, &saved->cause, &own.targets,
                   &known);
  }
  wf_text text = {.arena = arena};
  wf_print_known(&text, &known);
  bool saved = wf_write_text(
      wf_store_path(summary->store, arena, WF_FOUND_FILE), text.data, error);
  wf_arena_free(arena);
  return saved;
}

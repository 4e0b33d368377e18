// The corpus: programs whose assembly had a feature that no earlier one had.
// A file named TARGET_HASH.litmus serves that target; any other, such as a
// user's seed or a driver's input, serves all.
#include "campaign/state.h"

#include "program/litmus.h"
#include "program/support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STORED_LIMIT = 1 << 17, STORED_SIZE_LIMIT = 64 << 10 };

// Its number is the format's version, which any change of features raises.
static const char *map_path(const wf_campaign *campaign, wf_arena *arena,
                            const wf_target_state *target) {
  return wf_campaign_path(
      campaign, arena, wf_format(arena, "steering/%s.1", target->target.name));
}

bool wf_feature_is_new(const wf_steering_map *map, uint16_t feature) {
  return !(atomic_load_explicit(&map->bits[feature / 8], memory_order_relaxed) &
           1U << feature % 8);
}

bool wf_save_steering(const wf_campaign *campaign, wf_arena *arena,
                      wf_error *error) {
  if (campaign->options.driver)
    return true;
  bool saved =
      wf_make_folders(wf_campaign_path(campaign, arena, "steering"), error);
  for (int i = 0; i < campaign->options.targets.count && saved; i++) {
    const wf_target_state *target = &campaign->targets[i];
    // Until the replay is through, the map does not speak for the corpus.
    if (target->replayed == target->replays.count)
      saved = wf_write_file(map_path(campaign, arena, target), target->map,
                            sizeof *target->map, error);
  }
  return saved;
}

// False if the corpus must be replayed to learn its features.
static bool load_map(const wf_campaign *campaign, wf_arena *arena,
                     wf_target_state *target) {
  const char *path = map_path(campaign, arena, target);
  size_t length = 0;
  wf_error ignored;
  const char *bytes =
      campaign->earlier && !campaign->options.minimize_corpus
          ? wf_read_bytes(arena, path, sizeof *target->map, &length, &ignored)
          : NULL;
  if (!bytes || length != sizeof *target->map) {
    unlink(path);
    return false;
  }
  for (size_t i = 0; i < length; i++)
    target->map->bits[i] = (uint8_t)bytes[i];
  return true;
}

static bool serves(const char *path, const wf_target *target) {
  const char *name = strrchr(path, '/') + 1;
  size_t length = strcspn(name, "_");
  return !wf_starts_with(name, "gfx") || !name[length] ||
         (strlen(target->name) == length &&
          !strncmp(name, target->name, length));
}

// Like flags together, for llc's sake; then the smallest first.
static int compare_stored(const void *first, const void *second) {
  const wf_stored *a = *(wf_stored *const *)first;
  const wf_stored *b = *(wf_stored *const *)second;
  int order = strcmp(a->program->llc_args ? a->program->llc_args : "",
                     b->program->llc_args ? b->program->llc_args : "");
  if (!order)
    order = wf_count_statements(a->program) - wf_count_statements(b->program);
  return order ? order : strcmp(a->path, b->path);
}

static void read_stored(wf_campaign *campaign, wf_arena *arena,
                        const char *path) {
  bool wanted = false;
  for (int i = 0; i < campaign->options.targets.count; i++)
    wanted |= serves(path, &campaign->targets[i].target);
  if (!wanted)
    return;
  wf_error error;
  const char *text = wf_read_text(arena, path, STORED_SIZE_LIMIT, &error);
  const wf_program *program =
      text ? wf_read_litmus(arena, path, text, &error) : NULL;
  if (!program) {
    if (wf_ends_with(path, ".litmus"))
      *WF_PUSH(campaign->arena, &campaign->warnings) = wf_format(
          campaign->arena, "left out of the corpus: %s", error.message);
    return;
  }
  wf_stored *stored = WF_NEW(campaign->arena, wf_stored, 1);
  stored->path = wf_format(campaign->arena, "%s", path);
  stored->program = wf_copy_program(campaign->arena, program);
  *WF_PUSH(campaign->arena, &campaign->stored) = stored;
}

static void deal_out(wf_campaign *campaign, wf_target_state *target,
                     bool replay) {
  const wf_campaign_options *options = &campaign->options;
  wf_error ignored;
  for (int i = 0; i < campaign->stored.count; i++) {
    wf_stored *stored = campaign->stored.items[i];
    if (!serves(stored->path, &target->target) ||
        !wf_target_runs(&target->target, stored->program, &ignored))
      continue;
    if (replay && wf_in_shard(wf_hash_program(stored->program), options->shard,
                              options->shards)) {
      *WF_PUSH(campaign->arena, &target->replays) = stored;
      stored->replays_left++;
      stored->dealt = true;
    } else if (target->corpus_count < WF_CORPUS_LIMIT) {
      target->corpus[target->corpus_count++] = stored->program;
    }
  }
}

void wf_load_corpus(wf_campaign *campaign) {
  if (campaign->options.driver)
    return;
  wf_arena *arena = wf_arena_new(), *scratch = wf_arena_new();
  const char *folder = wf_campaign_path(campaign, arena, "corpus");
  wf_strings names = wf_list_folder(arena, folder);
  for (int i = 0; i < names.count && i < STORED_LIMIT; i++) {
    read_stored(campaign, scratch,
                wf_format(scratch, "%s/%s", folder, names.items[i]));
    wf_arena_reset(scratch);
  }
  if (campaign->stored.count)
    qsort(campaign->stored.items, (size_t)campaign->stored.count,
          sizeof *campaign->stored.items, compare_stored);
  for (int i = 0; i < campaign->options.targets.count; i++)
    deal_out(campaign, &campaign->targets[i],
             !load_map(campaign, arena, &campaign->targets[i]));
  wf_arena_free(scratch);
  wf_arena_free(arena);
}

static void save_program(wf_campaign *campaign, const wf_batch *batch,
                         const wf_item *item) {
  wf_text text = {.arena = batch->arena};
  wf_print_litmus(&text, item->program);
  const char *name =
      wf_format(batch->arena, "corpus/%s_%016" PRIx64 ".litmus",
                campaign->targets[batch->target].target.name, item->hash);
  wf_error error;
  if (!wf_write_text(wf_campaign_path(campaign, batch->arena, name), text.data,
                     &error))
    wf_abort_campaign(campaign, error.message, false);
}

void wf_offer_to_corpus(wf_campaign *campaign, const wf_batch *batch,
                        const wf_item *item) {
  wf_target_state *target = &campaign->targets[batch->target];
  if (item->stored && item->outcome.programs > item->outcome.inconclusive)
    item->stored->replays_left--;
  // The mutants of such a program would mostly be like it.
  if (item->outcome.vacuous || item->outcome.inconclusive)
    return;
  bool useful = false;
  for (int i = 0; i < item->features.count; i++) {
    uint16_t feature = item->features.items[i];
    useful |= wf_feature_is_new(target->map, feature);
    target->map->bits[feature / 8] |= (uint8_t)(1U << feature % 8);
  }
  if (item->stored)
    item->stored->useful |= useful;
  if (!useful || target->corpus_count == WF_CORPUS_LIMIT)
    return;
  target->corpus[target->corpus_count++] =
      item->stored ? item->program
                   : wf_copy_program(campaign->arena, item->program);
  if (!item->stored)
    save_program(campaign, batch, item);
}

void wf_prune_corpus(wf_campaign *campaign) {
  for (int i = 0; i < campaign->stored.count; i++) {
    const wf_stored *stored = campaign->stored.items[i];
    if (stored->dealt && !stored->replays_left && !stored->useful)
      unlink(stored->path);
  }
}

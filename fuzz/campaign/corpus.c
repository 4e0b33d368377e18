// Reading the corpus and its steering maps, adding to them, and saving them.
#include "campaign/corpus.h"

#include "program/litmus.h"
#include "program/support.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  PROGRAM_LIMIT = 4096, // in memory, for each target
  FILE_LIMIT = 1 << 17,
  FILE_SIZE_LIMIT = 64 << 10,
  MAP_BYTES = WF_STEERING_FEATURES / 8,
};

// ---- Steering maps

// Its number is the format's version, which any change of features raises.
static const char *map_path(const wf_corpus *corpus, wf_arena *arena,
                            const wf_target_corpus *target) {
  return wf_store_path(corpus->store, arena,
                       wf_format(arena, "steering/%s.1", target->target.name));
}

bool wf_feature_is_new(const wf_target_corpus *target, uint16_t feature) {
  static_assert(WF_STEERING_FEATURES == UINT16_MAX + 1, "a bit for each");
  return !(
      atomic_load_explicit(&target->map[feature / 8], memory_order_relaxed) &
      1U << feature % 8);
}

bool wf_save_steering(const wf_corpus *corpus, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  bool saved =
      wf_make_folders(wf_store_path(corpus->store, arena, "steering"), error);
  for (int i = 0; i < corpus->target_count && saved; i++) {
    const wf_target_corpus *target = &corpus->targets[i];
    // Until the replay is through, the map does not speak for the corpus.
    if (target->replayed < target->replays.count)
      continue;
    uint8_t bytes[MAP_BYTES];
    for (int at = 0; at < MAP_BYTES; at++)
      bytes[at] = target->map[at];
    saved = wf_write_file(map_path(corpus, arena, target), bytes, sizeof bytes,
                          error);
  }
  wf_arena_free(arena);
  return saved;
}

// False if the corpus must be replayed to learn its features.
static bool load_map(const wf_corpus *corpus, wf_arena *arena,
                     wf_target_corpus *target, bool holds) {
  const char *path = map_path(corpus, arena, target);
  size_t length = 0;
  wf_error ignored;
  const char *bytes =
      holds ? wf_read_bytes(arena, path, MAP_BYTES, &length, &ignored) : NULL;
  if (!bytes || length != MAP_BYTES) {
    unlink(path);
    return false;
  }
  for (size_t i = 0; i < length; i++)
    target->map[i] = (uint8_t)bytes[i];
  return true;
}

// ---- Files

static bool is_named_for_a_target(const char *path) {
  const char *name = strrchr(path, '/') + 1;
  return wf_starts_with(name, "gfx") && strchr(name, '_');
}

static bool serves(const char *path, const wf_target *target) {
  const char *name = strrchr(path, '/') + 1;
  return !is_named_for_a_target(path) || (wf_starts_with(name, target->name) &&
                                          name[strlen(target->name)] == '_');
}

// Like flags together, for llc's sake; then the smallest first.
static int compare_files(const void *first, const void *second) {
  const wf_corpus_file *a = *(wf_corpus_file *const *)first;
  const wf_corpus_file *b = *(wf_corpus_file *const *)second;
  int order = strcmp(a->program->llc_args ? a->program->llc_args : "",
                     b->program->llc_args ? b->program->llc_args : "");
  if (!order)
    order = wf_count_statements(a->program) - wf_count_statements(b->program);
  return order ? order : strcmp(a->path, b->path);
}

static void read_file(wf_corpus *corpus, wf_arena *scratch, const char *path) {
  bool wanted = false;
  for (int i = 0; i < corpus->target_count; i++)
    wanted |= serves(path, &corpus->targets[i].target);
  if (!wanted)
    return;
  wf_arena *arena = corpus->arena;
  wf_error error;
  const char *text = wf_read_text(scratch, path, FILE_SIZE_LIMIT, &error);
  const wf_program *program =
      text ? wf_read_litmus(scratch, path, text, &error) : NULL;
  if (!program) {
    if (wf_ends_with(path, ".litmus"))
      *WF_PUSH(arena, &corpus->warnings) =
          wf_format(arena, "left out of the corpus: %s", error.message);
    return;
  }
  wf_corpus_file *file = WF_NEW(arena, wf_corpus_file, 1);
  file->path = wf_format(arena, "%s", path);
  file->program = wf_copy_program(arena, program);
  *WF_PUSH(arena, &corpus->files) = file;
}

static void add_program(wf_target_corpus *target, const wf_program *program) {
  assert(target->count < PROGRAM_LIMIT);
  target->programs[target->count] = program;
  target->count++;
}

static void deal_out(wf_corpus *corpus, const wf_campaign_options *options,
                     wf_target_corpus *target, bool replay) {
  wf_error ignored;
  for (int i = 0; i < corpus->files.count; i++) {
    wf_corpus_file *file = corpus->files.items[i];
    if (!serves(file->path, &target->target) ||
        !wf_target_runs(&target->target, file->program, &ignored))
      continue;
    target->files += is_named_for_a_target(file->path);
    if (replay && wf_in_shard(wf_hash_program(file->program), options->shard,
                              options->shards)) {
      *WF_PUSH(corpus->arena, &target->replays) = file;
      file->replays_left++;
      file->dealt = true;
    } else if (target->count < PROGRAM_LIMIT) {
      add_program(target, file->program);
    }
  }
}

wf_corpus *wf_load_corpus(const wf_store *store,
                          const wf_campaign_options *options, bool maps_hold) {
  wf_arena *arena = wf_arena_new(), *listing = wf_arena_new(),
           *scratch = wf_arena_new();
  int count = options->targets.count;
  wf_corpus *corpus = WF_NEW(arena, wf_corpus, 1);
  *corpus = (wf_corpus){.arena = arena,
                        .store = store,
                        .targets = WF_NEW(arena, wf_target_corpus, count),
                        .target_count = count};
  for (int i = 0; i < count; i++) {
    corpus->targets[i].target = options->targets.items[i];
    corpus->targets[i].programs =
        WF_NEW(arena, const wf_program *, PROGRAM_LIMIT);
  }
  const char *folder = wf_store_path(store, listing, "corpus");
  wf_strings names = wf_list_folder(listing, folder);
  for (int i = 0; i < names.count && i < FILE_LIMIT; i++) {
    read_file(corpus, scratch,
              wf_format(scratch, "%s/%s", folder, names.items[i]));
    wf_arena_reset(scratch);
  }
  if (corpus->files.count)
    qsort(corpus->files.items, (size_t)corpus->files.count,
          sizeof *corpus->files.items, compare_files);
  for (int i = 0; i < count; i++)
    deal_out(corpus, options, &corpus->targets[i],
             !load_map(corpus, scratch, &corpus->targets[i], maps_hold));
  wf_arena_free(scratch);
  wf_arena_free(listing);
  return corpus;
}

void wf_free_corpus(wf_corpus *corpus) {
  wf_arena_free(corpus->arena);
}

int wf_corpus_size(const wf_corpus *corpus) {
  int size = 0;
  for (int i = 0; i < corpus->target_count; i++)
    size += corpus->targets[i].count;
  return size;
}

static bool save_program(const wf_corpus *corpus, const wf_target *target,
                         const wf_program *program, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_text text = {.arena = arena};
  wf_print_litmus(&text, program);
  const char *name = wf_format(arena, "corpus/%s_%016" PRIx64 ".litmus",
                               target->name, wf_hash_program(program));
  bool saved = wf_write_text(wf_store_path(corpus->store, arena, name),
                             text.data, error);
  wf_arena_free(arena);
  return saved;
}

bool wf_offer_to_corpus(wf_corpus *corpus, int target,
                        const wf_program *program, wf_corpus_file *file,
                        const wf_steering_features *features, wf_error *error) {
  assert(0 <= target && target < corpus->target_count);
  assert(!file || file->program == program);
  wf_target_corpus *own = &corpus->targets[target];
  bool useful = false;
  for (int i = 0; i < features->count; i++) {
    uint16_t feature = features->items[i];
    useful |= wf_feature_is_new(own, feature);
    own->map[feature / 8] |= (uint8_t)(1U << feature % 8);
  }
  if (file && useful)
    file->useful |= !is_named_for_a_target(file->path) ||
                    own->useful_files++ < WF_CORPUS_FILE_LIMIT;
  if (!useful || own->count == PROGRAM_LIMIT)
    return true;
  add_program(own, file ? program : wf_copy_program(corpus->arena, program));
  if (file || own->files >= WF_CORPUS_FILE_LIMIT)
    return true;
  own->files++;
  return save_program(corpus, &own->target, program, error);
}

void wf_prune_corpus(const wf_corpus *corpus) {
  for (int i = 0; i < corpus->files.count; i++) {
    const wf_corpus_file *file = corpus->files.items[i];
    assert(file->replays_left >= 0);
    if (file->dealt && !file->replays_left && !file->useful)
      unlink(file->path);
  }
}

// A fuzzer hands over one input at a time, and llc is too slow to start for
// each. So an input is screened together with those that are likely to follow:
// the mutator's batch, or files of the corpus. Their results wait here.
#include "drivers/harness.h"

#include "base/map.h"
#include "base/text.h"
#include "drivers/kernel_screen.h"
#include "drivers/upcoming.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <xxhash.h>

enum { RESULT_BYTES = 8 << 20, FILES_A_BATCH = 160 };

typedef struct generation {
  wf_arena *arena;
  wf_map results; // by the hash of the input
} generation;

typedef struct corpus_file {
  int target; // -1 once it needs no screening
  uint64_t key;
  const char *path;
} corpus_file;

typedef WF_LIST(wf_bytes) input_list;

struct wf_harness {
  wf_arena *arena, *scratch;
  wf_screen *screen;
  wf_kernel_screen *kernels; // or NULL
  int channel;
  generation young, old;
  wf_map files; // by name
};

wf_harness *wf_new_harness(wf_error *error) {
  wf_screen *screen = wf_new_screen(error);
  if (!screen)
    return NULL;
  wf_kernel_screen *kernels =
      wf_wants_kernels() ? wf_new_kernel_screen(screen, error) : NULL;
  if (wf_wants_kernels() && !kernels) {
    wf_free_screen(screen);
    return NULL;
  }
  wf_arena *arena = wf_arena_new();
  wf_harness *harness = WF_NEW(arena, wf_harness, 1);
  *harness = (wf_harness){.arena = arena,
                          .scratch = wf_arena_new(),
                          .screen = screen,
                          .kernels = kernels,
                          .channel = wf_number_setting(WF_SETTING_CHANNEL, -1),
                          .young.arena = wf_arena_new()};
  return harness;
}

void wf_free_harness(wf_harness *harness) {
  wf_free_kernel_screen(harness->kernels);
  wf_free_screen(harness->screen);
  wf_arena_free(harness->young.arena);
  wf_arena_free(harness->old.arena);
  wf_arena_free(harness->scratch);
  wf_arena_free(harness->arena);
}

// ---- Looking ahead

static uint64_t key_of(wf_bytes input) {
  return XXH3_64bits(input.data, input.size);
}

static const wf_screening *recall(const wf_harness *harness, uint64_t key) {
  const wf_screening *result =
      wf_map_find(&harness->young.results, &key, sizeof key);
  return result ? result : wf_map_find(&harness->old.results, &key, sizeof key);
}

// None, unless `input` is among them.
static input_list upcoming_with(const wf_harness *harness, wf_bytes input) {
  wf_strings texts = wf_read_upcoming(harness->scratch);
  input_list all = {0};
  bool among = false;
  for (int i = 0; i < texts.count; i++) {
    wf_bytes each = {(const uint8_t *)texts.items[i], strlen(texts.items[i])};
    among |= key_of(each) == key_of(input);
    *WF_PUSH(harness->scratch, &all) = each;
  }
  return among ? all : (input_list){0};
}

static wf_bytes read_file(wf_arena *arena, const char *path) {
  wf_error ignored;
  size_t size = 0;
  const char *bytes =
      wf_read_bytes(arena, path, WF_INPUT_LIMIT, &size, &ignored);
  return (wf_bytes){(const uint8_t *)(bytes ? bytes : ""), bytes ? size : 0};
}

// Other jobs add files as the search goes on.
static void list_corpus(wf_harness *harness) {
  const char *folder = wf_setting(WF_SETTING_CORPUS);
  wf_strings names =
      folder ? wf_list_folder(harness->scratch, folder) : (wf_strings){0};
  wf_arena *reading = wf_arena_new();
  for (int i = 0; i < names.count; i++) {
    corpus_file *file =
        WF_MAP_GET(harness->arena, &harness->files, names.items[i],
                   strlen(names.items[i]), corpus_file);
    if (file->path)
      continue;
    wf_arena_reset(reading);
    file->path = wf_format(harness->arena, "%s/%s", folder, names.items[i]);
    wf_bytes input = read_file(reading, file->path);
    file->key = key_of(input);
    file->target = wf_target_of_input(harness->screen, reading, input);
  }
  wf_arena_free(reading);
}

static input_list files_like(wf_harness *harness, wf_bytes input) {
  wf_arena *scratch = harness->scratch;
  int target = wf_target_of_input(harness->screen, scratch, input);
  input_list all = {0};
  *WF_PUSH(scratch, &all) = input;
  if (target < 0)
    return all;
  list_corpus(harness);
  for (corpus_file *file = NULL; all.count < FILES_A_BATCH;) {
    file = wf_map_next(&harness->files, file);
    if (!file)
      break;
    if (file->target == target && !recall(harness, file->key))
      *WF_PUSH(scratch, &all) = read_file(scratch, file->path);
    file->target = file->target == target ? -1 : file->target;
  }
  return all;
}

static generation *room_for_results(wf_harness *harness) {
  if (wf_arena_size(harness->young.arena) > RESULT_BYTES) {
    wf_arena_free(harness->old.arena);
    harness->old = harness->young;
    harness->young = (generation){.arena = wf_arena_new()};
  }
  return &harness->young;
}

static const wf_screening *screen_ahead(wf_harness *harness, wf_bytes input) {
  const wf_screening *known = recall(harness, key_of(input));
  if (known)
    return known;
  input_list all = upcoming_with(harness, input);
  if (!all.count)
    all = files_like(harness, input);
  generation *young = room_for_results(harness);
  wf_screening *results = WF_NEW(harness->scratch, wf_screening, all.count);
  wf_screen_inputs(harness->screen, young->arena, all.items, all.count,
                   results);
  for (int i = 0; i < all.count; i++) {
    uint64_t key = key_of(all.items[i]);
    *WF_MAP_GET(young->arena, &young->results, &key, sizeof key, wf_screening) =
        results[i];
  }
  return recall(harness, key_of(input));
}

// ---- One input

static bool send_notice(const wf_harness *harness, const wf_notice *notice,
                        wf_bytes text, wf_error *error) {
  struct iovec parts[] = {{(void *)notice, sizeof *notice},
                          {(void *)text.data, text.size}};
  struct msghdr message = {.msg_iov = parts, .msg_iovlen = WF_COUNT(parts)};
  while (sendmsg(harness->channel, &message, MSG_NOSIGNAL) < 0)
    if (errno != EINTR)
      return wf_fail(error, "the campaign has gone: %s", strerror(errno));
  return true;
}

static bool report(const wf_harness *harness, const wf_screening *result,
                   wf_bytes text, wf_error *error) {
  if (result->complaint && (result->own_bug || harness->channel < 0))
    return wf_fail(error, "%s", result->complaint);
  return harness->channel < 0 || result->notice.target < 0 ||
         send_notice(harness, &result->notice,
                     result->settled ? (wf_bytes){0} : text, error);
}

// A fuzzer runs an input again to see that it is stable, so its features are
// kept.
static bool run_recipe(wf_harness *harness, uint64_t key, wf_recipe recipe,
                       wf_steering_features *features, wf_error *error) {
  const wf_screening *known = recall(harness, key);
  if (known) {
    *features = known->features;
    return true;
  }
  wf_screened_kernels all =
      wf_screen_recipe(harness->kernels, harness->scratch, recipe);
  generation *young = room_for_results(harness);
  bool *seen = WF_NEW(harness->scratch, bool, WF_STEERING_FEATURES);
  *features = (wf_steering_features){0};
  for (wf_screened_kernel *each = all.items; each < all.items + all.count;
       each++) {
    const wf_steering_features *own = &each->result.features;
    for (int i = 0; i < own->count; seen[own->items[i++]] = true)
      if (!seen[own->items[i]])
        *WF_PUSH(young->arena, features) = own->items[i];
    // One that no packet holds is left out, and is not counted.
    if ((each->result.settled || each->text.size <= WF_NOTICE_TEXT_LIMIT) &&
        !report(harness, &each->result, each->text, error))
      return false;
  }
  WF_MAP_GET(young->arena, &young->results, &key, sizeof key, wf_screening)
      ->features = *features;
  return true;
}

bool wf_run_input(wf_harness *harness, wf_bytes input,
                  wf_steering_features *features, wf_error *error) {
  wf_arena_reset(harness->scratch);
  wf_recipe recipe;
  if (harness->kernels && wf_read_recipe(input, &recipe))
    return run_recipe(harness, key_of(input), recipe, features, error);
  wf_screening result;
  if (wf_screen_runs_llc(harness->screen))
    result = *screen_ahead(harness, input);
  else
    wf_screen_inputs(harness->screen, harness->scratch, &input, 1, &result);
  *features = result.features;
  return report(harness, &result, input, error);
}

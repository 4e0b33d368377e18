// How libFuzzer and AFL++ are run.
#include "drivers/fuzzers.h"

#include "base/text.h"
#include "drivers/recipe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define LIBFUZZER_FILE "wavefence-libfuzzer"
#define AFL_FILE "wavefence-afl"

// The judge and llc have limits of their own, which are shorter.
enum { INPUT_SECONDS = 600 };
enum { RECIPE_LIMIT = 64 }; // bytes

static void add_all(wf_arena *arena, wf_strings *list,
                    const char *const *words) {
  for (; *words; words++)
    *WF_PUSH(arena, list) = *words;
}

// Neither takes 0, or more than 31 bits.
static unsigned job_seed(const wf_fuzzer_run *run, int job) {
  return (unsigned)((run->seed + (uint64_t)job * 7919) % INT32_MAX) + 1;
}

// The jobs share what they find by reloading the corpus.
static void libfuzzer_command(const wf_fuzzer_run *run, int job,
                              wf_strings *words, wf_strings *environment) {
  wf_arena *arena = run->arena;
  add_all(arena, words,
          (const char *[]){wf_format(arena, "%s/" LIBFUZZER_FILE, run->home),
                           wf_format(arena, "-seed=%u", job_seed(run, job)),
                           wf_format(arena, "-max_len=%d", WF_INPUT_LIMIT),
                           wf_format(arena, "-timeout=%d", INPUT_SECONDS),
                           wf_format(arena, "-artifact_prefix=%s/", run->work),
                           "-len_control=0", "-verbosity=0", "-print_funcs=0",
                           "-detect_leaks=0", // a cache that grows is no leak
                           run->corpus, NULL});
  if (!wf_setting("ASAN_OPTIONS"))
    *WF_PUSH(arena, environment) = "ASAN_OPTIONS=quarantine_size_mb=32";
}

static void afl_command(const wf_fuzzer_run *run, int job, wf_strings *words,
                        wf_strings *environment) {
  wf_arena *arena = run->arena;
  add_all(arena, words,
          (const char *[]){"afl-fuzz", "-i", run->corpus, "-o", run->work,
                           job ? "-S" : "-M", wf_format(arena, "job%d", job),
                           "-s", wf_format(arena, "%u", job_seed(run, job)),
                           "-t", wf_format(arena, "%d", INPUT_SECONDS * 1000),
                           "--", wf_format(arena, "%s/" AFL_FILE, run->home),
                           NULL});
  add_all(arena, environment,
          (const char *[]){
              wf_format(arena,
                        "AFL_CUSTOM_MUTATOR_LIBRARY=%s/" AFL_FILE "-mutator.so",
                        run->home),
              "AFL_CUSTOM_MUTATOR_ONLY=1", "AFL_DISABLE_TRIM=1", "AFL_NO_UI=1",
              "AFL_FAST_CAL=1", "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1",
              "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", NULL});
}

static bool is_recipe(const char *bytes, size_t size) {
  return bytes && wf_read_recipe((wf_bytes){(const uint8_t *)bytes, size},
                                 &(wf_recipe){0});
}

static bool afl_collect(const wf_fuzzer_run *run, int job, wf_error *error) {
  wf_arena *arena = run->arena;
  const char *queue = wf_format(arena, "%s/job%d/queue", run->work, job);
  wf_strings names = wf_list_folder(arena, queue);
  for (int i = 0; i < names.count; i++) {
    if (strstr(names.items[i], "orig:")) // it came from the corpus
      continue;
    size_t size;
    const char *bytes =
        wf_read_bytes(arena, wf_format(arena, "%s/%s", queue, names.items[i]),
                      WF_INPUT_LIMIT, &size, error);
    if (bytes && !is_recipe(bytes, size) &&
        !wf_write_file(wf_format(arena, "%s/%016" PRIx64 ".litmus", run->corpus,
                                 XXH3_64bits(bytes, size)),
                       bytes, size, error))
      return false;
  }
  const char *crashes = wf_format(arena, "%s/job%d/crashes", run->work, job);
  return !wf_list_folder(arena, crashes).count ||
         wf_fail(error, "a bug in wavefence: it crashed on the inputs in %s",
                 crashes);
}

typedef struct input {
  const char *path;
  off_t size;
} input;

static int compare_inputs(const void *first, const void *second) {
  const input *a = first, *b = second;
  return a->size != b->size ? (a->size < b->size ? -1 : 1)
                            : strcmp(a->path, b->path);
}

// libFuzzer names an input by its SHA-1, and afl_collect by its hash.
static bool is_fuzzers_name(const char *name) {
  size_t digits = strspn(name, "0123456789abcdef");
  return (digits == 40 && !name[digits]) ||
         (digits == 16 && strcmp(name + digits, ".litmus") == 0);
}

void wf_trim_fuzzers_inputs(const wf_fuzzer_run *run, int limit) {
  wf_arena *arena = run->arena;
  wf_strings names = wf_list_folder(arena, run->corpus);
  WF_LIST(input) inputs = {0};
  for (int i = 0; i < names.count; i++) {
    const char *path = wf_format(arena, "%s/%s", run->corpus, names.items[i]);
    struct stat status;
    wf_error ignored;
    size_t size = 0;
    const char *bytes =
        wf_read_bytes(arena, path, RECIPE_LIMIT, &size, &ignored);
    if (is_recipe(bytes, size))
      unlink(path);
    else if (is_fuzzers_name(names.items[i]) && stat(path, &status) == 0)
      *WF_PUSH(arena, &inputs) = (input){path, status.st_size};
  }
  if (inputs.count <= limit)
    return;
  qsort(inputs.items, (size_t)inputs.count, sizeof *inputs.items,
        compare_inputs);
  for (int i = limit; i < inputs.count; i++)
    unlink(inputs.items[i].path);
}

static const wf_fuzzer fuzzers[] = {
    {"libfuzzer", LIBFUZZER_FILE, NULL, "clang-14 and libclang-rt-14-dev",
     libfuzzer_command, NULL},
    {"afl", AFL_FILE, "afl-fuzz", "afl++", afl_command, afl_collect},
};

const wf_fuzzer *wf_fuzzer_named(const char *name) {
  for (int i = 0; i < WF_COUNT(fuzzers); i++)
    if (strcmp(fuzzers[i].name, name) == 0)
      return &fuzzers[i];
  return NULL;
}

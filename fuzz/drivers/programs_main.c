// The fuzz target for programs. libFuzzer calls it, and so does AFL++'s own
// driver for such targets, in persistent mode.
#include "drivers/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static wf_harness *harness;
static wf_mutator *mutator;

// Features of the assembly count as coverage, since llc has none to give.
#ifdef __AFL_COMPILER
#define COUNT(feature) wf_count_for_afl(feature)
#else
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t counters[WF_STEERING_FEATURES];
#define COUNT(feature) (counters[feature] = 1)
#endif

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  (void)argc, (void)argv;
  wf_error error;
  harness = wf_new_harness(&error);
  mutator = harness ? wf_new_mutator(&error) : NULL;
  if (!mutator) {
    fprintf(stderr, "%s\n", error.message);
    exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  wf_steering_features features;
  wf_error error;
  if (!wf_run_input(harness, (wf_bytes){data, size}, &features, &error)) {
    fprintf(stderr, "%s\n", error.message);
    abort();
  }
#ifdef __AFL_COMPILER
  if (wf_setting(WF_SETTING_LLC)) // whatever code ran, ran for a whole batch
    wf_clear_for_afl();
#endif
  for (int i = 0; i < features.count; i++)
    COUNT(features.items[i]);
  return 0;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size,
                                 const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t limit, unsigned seed) {
  wf_bytes mutant =
      wf_mutate_input(mutator, seed, (wf_bytes){first, first_size},
                      (wf_bytes){second, second_size}, limit);
  memcpy(out, mutant.data, mutant.size);
  return mutant.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit,
                               unsigned seed) {
  return LLVMFuzzerCustomCrossOver(data, size, NULL, 0, data, limit, seed);
}

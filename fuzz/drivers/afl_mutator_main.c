// The mutator as the library that afl-fuzz loads.
#include "drivers/mutator.h"

#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct afl_mutator {
  wf_arena *arena; // holds this
  wf_mutator *mutator;
  wf_random random;
} afl_mutator;

void *afl_custom_init(void *afl, unsigned seed) {
  (void)afl;
  wf_error error;
  wf_mutator *mutator = wf_new_mutator(&error);
  if (!mutator) {
    fprintf(stderr, "%s\n", error.message);
    exit(2);
  }
  wf_arena *arena = wf_arena_new();
  afl_mutator *state = WF_NEW(arena, afl_mutator, 1);
  *state = (afl_mutator){arena, mutator, {seed}};
  return state;
}

size_t afl_custom_fuzz(afl_mutator *state, const uint8_t *first,
                       size_t first_size, const uint8_t **out,
                       const uint8_t *second, size_t second_size,
                       size_t limit) {
  wf_bytes mutant = wf_mutate_input(
      state->mutator, wf_random_next(&state->random),
      (wf_bytes){first, first_size}, (wf_bytes){second, second_size},
      limit < WF_INPUT_LIMIT ? limit : WF_INPUT_LIMIT);
  *out = mutant.data;
  return mutant.size;
}

void afl_custom_deinit(afl_mutator *state) {
  wf_free_mutator(state->mutator);
  wf_arena_free(state->arena);
}

// Mutating litmus text, by way of the generator's mutations of programs.
#include "drivers/mutator.h"

#include "generate/generate.h"
#include "program/litmus.h"

enum { FRESH_PERCENT = 50, CROSSED_PERCENT = 30, ATTEMPTS = 8 };

const wf_program *wf_read_input(wf_arena *arena, wf_bytes input) {
  wf_error ignored;
  const char *text = input.size ? wf_clean_text(arena, "input", input.data,
                                                input.size, &ignored)
                                : NULL;
  return text ? wf_read_litmus(arena, "input", text, &ignored) : NULL;
}

wf_mutator *wf_new_mutator(wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_mutator *mutator = WF_NEW(arena, wf_mutator, 1);
  *mutator = (wf_mutator){.arena = arena,
                          .scratch = wf_arena_new(),
                          .for_llc = wf_setting(WF_SETTING_LLC) != NULL};
  if (wf_targets_setting(arena, &mutator->targets, error))
    return mutator;
  wf_free_mutator(mutator);
  return NULL;
}

void wf_free_mutator(wf_mutator *mutator) {
  wf_arena_free(mutator->scratch);
  wf_arena_free(mutator->arena);
}

static const wf_program *make_program(wf_mutator *mutator, wf_random *random,
                                      wf_bytes first, wf_bytes second) {
  wf_arena *arena = mutator->scratch;
  const wf_target *target =
      &mutator->targets.items[wf_random_below(random, mutator->targets.count)];
  wf_swarm swarm = wf_pick_swarm(random, target, mutator->for_llc);
  const wf_program *parent = wf_random_percent(random, FRESH_PERCENT)
                                 ? NULL
                                 : wf_read_input(arena, first);
  if (!parent)
    return wf_generate(arena, random, &swarm);
  const wf_program *other = wf_random_percent(random, CROSSED_PERCENT)
                                ? wf_read_input(arena, second)
                                : NULL;
  return other ? wf_cross(arena, random, &swarm, parent, other)
               : wf_mutate(arena, random, &swarm, parent);
}

wf_bytes wf_mutate_input(wf_mutator *mutator, uint64_t seed, wf_bytes first,
                         wf_bytes second, size_t limit) {
  wf_random random = {seed};
  for (int i = 0; i < ATTEMPTS; i++) {
    wf_arena_reset(mutator->scratch);
    wf_text text = {.arena = mutator->scratch};
    wf_print_litmus(&text, make_program(mutator, &random, first, second));
    if (text.length <= limit)
      return (wf_bytes){(const uint8_t *)text.data, text.length};
  }
  return (wf_bytes){(const uint8_t *)"", 0};
}

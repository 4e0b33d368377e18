// What holds of the engine on generated programs, in every family and mode.
#include "engine/tests/fixture.h"
#include "generate/generate.h"
#include "lower/engine.h"
#include "rules/mutate.h"

enum { PROGRAMS = 60 };

typedef struct sample {
  wf_target target;
  const wf_program *programs[PROGRAMS];
} sample;

static const sample *samples(wf_arena *arena, int *count) {
  wf_targets targets = {0};
  wf_error error;
  assert_true(wf_parse_targets(arena, "all", &targets, &error));
  sample *all = WF_NEW(arena, sample, targets.count);
  wf_random random = {1};
  for (int t = 0; t < targets.count; t++) {
    all[t].target = targets.items[t];
    for (int i = 0; i < PROGRAMS; i++) {
      wf_swarm swarm = wf_pick_swarm(&random, &all[t].target, false);
      all[t].programs[i] = wf_generate(arena, &random, &swarm);
    }
  }
  *count = targets.count;
  return all;
}

static const wf_design *design_named(wf_arena *arena, const char *name) {
  wf_error error;
  const wf_design *design = wf_load_design(arena, name, &error);
  if (!design)
    fail_msg("%s", error.message);
  return design;
}

// The shipped designs, and one with a pseudo that moves.
static const wf_design *nth_design(wf_arena *arena, int index) {
  return design_named(arena,
                      index < wf_builtin_design_count
                          ? wf_builtin_designs[index].name
                          : "corpus/designs/examples/deferred-invalidate.yaml");
}

static bool same_code(wf_engine *a, wf_engine *b, wf_arena *arena,
                      const wf_program *program, int thread) {
  wf_code codes[2];
  wf_error error;
  assert_true(wf_engine_lower(a, arena, program, thread, &codes[0], &error));
  assert_true(wf_engine_lower(b, arena, program, thread, &codes[1], &error));
  return wf_hash_code(&codes[0]) == wf_hash_code(&codes[1]);
}

static void a_printed_design_lowers_alike(void **state) {
  int count;
  const sample *all = samples(*state, &count);
  wf_arena *arena = wf_arena_new();
  for (int d = 0; d <= wf_builtin_design_count; d++) {
    const wf_design *design = nth_design(*state, d);
    for (const sample *s = all; s < all + count; s++, wf_arena_reset(arena)) {
      wf_error error;
      const char *text = wf_spell_design_on(arena, design, &s->target);
      const wf_design *printed = wf_read_design(arena, "printed", text, &error);
      if (!printed)
        fail_msg("%s\n%s", error.message, text);
      wf_engine *a = wf_new_engine(arena, design, &s->target);
      wf_engine *b = wf_new_engine(arena, printed, &s->target);
      for (int i = 0; i < PROGRAMS; i++)
        assert_true(same_code(a, b, arena, s->programs[i], 0));
    }
  }
  wf_arena_free(arena);
}

// Returns how many of the programs the two lower differently.
static int count_differences(const wf_design *first, const wf_design *second,
                             const sample *s) {
  wf_arena *arena = wf_arena_new();
  wf_engine *a = wf_new_engine(arena, first, &s->target);
  wf_engine *b = wf_new_engine(arena, second, &s->target);
  int differences = 0;
  for (int i = 0; i < PROGRAMS; i++)
    differences += !same_code(a, b, arena, s->programs[i], 0);
  wf_arena_free(arena);
  return differences;
}

static void mutants_change_code(void **state) {
  int count, mutants = 0, changed = 0;
  const sample *all = samples(*state, &count);
  const wf_design *sound = design_named(*state, "sound");
  for (int t = 0; t < count; t += 4) {
    wf_design_mutants list = wf_mutate_design(*state, sound, &all[t].target);
    for (int i = 0; i < list.count; i++, mutants++)
      changed += count_differences(sound, list.items[i].design, &all[t]) > 0;
  }
  assert_true(mutants > 200);
  assert_true(changed > mutants / 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_printed_design_lowers_alike),

      cmocka_unit_test(mutants_change_code),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

// A sample of `wavefence bench mutation`: on three targets, the directed tests
// and the first programs of the systematic space catch every weakening that has
// no explanation, and none that has one.
#include "bench/survivors.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// The entries for the target that name no surviving mutant.
static int count_stale(const wf_survivors *survivors, const wf_target *target,
                       const wf_mutant_fates *fates) {
  int stale = 0;
  for (int i = 0; i < survivors->listed.count; i++) {
    const wf_survivor *listed = &survivors->listed.items[i];
    bool is_stale = wf_survives_on(listed, target);
    for (int k = 0; is_stale && k < fates->count; k++)
      is_stale =
          fates->items[k].killer ||
          strcmp(fates->items[k].mutant.description, listed->mutant) != 0;
    if (is_stale)
      print_message("listed, but no survivor: %s\n", listed->mutant);
    stale += is_stale;
  }
  return stale;
}

static void check_target(void **state) {
  wf_arena *arena = wf_arena_new();
  wf_error error;
  wf_target target;
  assert_true(wf_parse_target(*state, &target, &error));
  const wf_design *design = wf_load_design(arena, "sound", &error);
  assert_non_null(design);
  wf_mutation_plan plan = {.systematic = 5000};
  assert_true(wf_read_directed_tests(arena, &plan.directed, &error));
  wf_mutant_fates fates = wf_run_mutants(arena, design, &target, plan);
  wf_survivors survivors;
  if (!wf_read_survivors(arena, WF_SURVIVORS_FILE, &survivors, &error))
    fail_msg("%s", error.message);
  int caught = 0, stronger = 0, wrong = 0;
  for (int i = 0; i < fates.count; i++) {
    const wf_mutant_fate *fate = &fates.items[i];
    bool strengthens = fate->mutant.mutation == WF_MUTATION_STRENGTHEN;
    stronger += strengthens && fate->changed;
    caught += fate->killer != NULL;
    if (strengthens
            ? fate->killer != NULL
            : !fate->killer && wf_reason_for(&survivors, &target, fate) < 0) {
      print_message("%s: %s\n", strengthens ? "false alarm" : "survivor",
                    fate->mutant.description);
      wrong++;
    }
  }
  assert_int_equal(wrong, 0);
  assert_int_equal(count_stale(&survivors, &target, &fates), 0);
  assert_true(caught >= 30 && stronger >= 5);
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      {.name = "gfx942", .test_func = check_target, .initial_state = "gfx942"},
      {.name = "gfx1030",
       .test_func = check_target,
       .initial_state = "gfx1030"},
      {.name = "gfx1200",
       .test_func = check_target,
       .initial_state = "gfx1200"},
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// A sample of `wavefence bench mutation`.
#include "bench/mutation.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct subject {
  wf_arena *arena;
  wf_target target;
  const wf_design *design;
  wf_mutation_plan plan;
} subject;

static subject open_subject(const char *processor) {
  subject s = {.arena = wf_arena_new(), .plan.systematic = 5000};
  wf_error error;
  assert_true(wf_parse_target(processor, &s.target, &error));
  s.design = wf_load_design(s.arena, "sound", &error);
  assert_non_null(s.design);
  assert_true(wf_read_directed_tests(s.arena, &s.plan.directed, &error));
  return s;
}

static void each_weakening_is_refuted_or_proved(void **state) {
  (void)state;
  subject s = open_subject("gfx942");
  wf_mutation_tally tally =
      wf_tally_mutants(s.design, &s.target, s.plan, 1, stdout);
  assert_int_equal(tally.undecided + tally.contradicted + tally.alarms, 0);
  assert_true(tally.refuted >= 60 && tally.harmless >= 2 &&
              tally.strengthenings >= 5);
  wf_arena_free(s.arena);
}

static void no_strengthening_raises_an_alarm(void **state) {
  subject s = open_subject(*state);
  wf_mutant_fates fates = wf_run_mutants(s.arena, s.design, &s.target, s.plan);
  int caught = 0, stronger = 0;
  for (const wf_mutant_fate *fate = fates.items;
       fate < fates.items + fates.count; fate++) {
    bool strengthens = fate->mutant.mutation == WF_MUTATION_STRENGTHEN;
    stronger += strengthens && fate->changed;
    caught += fate->killer != NULL;
    if (strengthens && fate->killer)
      fail_msg("false alarm: %s", fate->mutant.description);
  }
  assert_true(caught >= 50 && stronger >= 5);
  wf_arena_free(s.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_weakening_is_refuted_or_proved),
      cmocka_unit_test_prestate(no_strengthening_raises_an_alarm, "gfx1030"),
      cmocka_unit_test_prestate(no_strengthening_raises_an_alarm, "gfx1200"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// A sample of `wavefence bench pairs`: `validate`, which sees only a program's
// IR, agrees with `check`.
#include "bench/pair_agreement.h"
#include "engine/tests/fixture.h"

static void weakened_code_is_caught_and_sound_code_passes(void **state) {
  wf_pair_trial trial = {.seed = 1, .programs = 1500};
  wf_pair_agreement result;
  wf_error error;
  if (!wf_parse_targets(*state, "all", &trial.targets, &error) ||
      !wf_measure_pair_agreement(*state, &trial, &result, &error))
    fail_msg("%s", error.message);
  assert_int_equal(result.programs[0][WF_SOUND][WF_SOUND], trial.programs);
  const int *unsound = result.programs[1][WF_UNSOUND];
  assert_true(unsound[WF_UNSOUND] > trial.programs / 2);
  assert_true(unsound[WF_SOUND] + unsound[WF_INCONCLUSIVE] <
              unsound[WF_UNSOUND] / 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(weakened_code_is_caught_and_sound_code_passes)};
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

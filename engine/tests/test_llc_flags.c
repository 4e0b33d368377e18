// The flags that llc is given.
#include "fixture.h"

#include "llc/compiler.h"
#include "reports/prose.h"

// The flags after the triple, or the error.
static const char *flags_for(wf_arena *arena, int major, const char *mcpu,
                             const char *test_args, const char *user_args) {
  const wf_llc llc = {.major = major};
  wf_target target = target_named(mcpu);
  wf_strings flags;
  wf_error error;
  if (!wf_llc_flags(arena, &llc, &target, test_args, user_args, &flags, &error))
    return wf_format(arena, "refused: %s", error.message);
  return strchr(wf_joined(arena, &flags, "|"), '|') + 1;
}

static void each_release_gets_its_own_flags(void **state) {
  assert_string_equal(flags_for(*state, 14, "gfx1030+cumode", NULL, NULL),
                      "-mcpu=gfx1030|-mattr=+cumode|-opaque-pointers");
  assert_string_equal(
      flags_for(*state, 22, "gfx942+tgsplit+precise-memory", NULL, NULL),
      "-mcpu=gfx942|-mattr=+tgsplit,+precise-memory");
}

static void a_later_flag_replaces_an_earlier_one(void **state) {
  assert_string_equal(
      flags_for(*state, 22, "gfx1100+cumode", "-O0 -global-isel",
                " -O3\t--global-isel=0 '-mattr=+wavefrontsize64' "
                "-amdgpu-atomic-optimizer-strategy=DPP -x=\"a $b\""),
      "-mcpu=gfx1100|-mattr=+cumode|-O3|--global-isel=0|-mattr=+"
      "wavefrontsize64|"
      "-amdgpu-atomic-optimizer-strategy=DPP|-x=a $b");
}

static void flags_cannot_change_the_target_or_the_output(void **state) {
  static const char *const refused[] = {"-mcpu=gfx900",
                                        "--mtriple amdgcn",
                                        "-mattr=+cumode",
                                        "-mattr +tgsplit",
                                        "-o out.s",
                                        "-filetype=obj",
                                        "'-O0"};
  for (int i = 0; i < WF_COUNT(refused); i++)
    assert_holds(flags_for(*state, 22, "gfx1030", NULL, refused[i]), "refused");
}

static void only_the_user_may_name_files(void **state) {
  static const char *const flags[] = {
      "-load=plugin.so",       "--load-pass-plugin=p",     "@arguments",
      "-info-output-file=log", "-pass-remarks-output=log", "-x=../y"};
  for (int i = 0; i < WF_COUNT(flags); i++) {
    assert_holds(flags_for(*state, 22, "gfx900", flags[i], NULL), "refused");
    assert_null(
        strstr(flags_for(*state, 22, "gfx900", NULL, flags[i]), "refused"));
  }
  assert_null(strstr(flags_for(*state, 22, "gfx900",
                               "-amdgpu-scalarize-global-loads=false", NULL),
                     "refused"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_release_gets_its_own_flags),
      cmocka_unit_test(a_later_flag_replaces_an_earlier_one),
      cmocka_unit_test(flags_cannot_change_the_target_or_the_output),
      cmocka_unit_test(only_the_user_may_name_files),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

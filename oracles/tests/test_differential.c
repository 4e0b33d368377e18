// Classing the differences between two lowerings.
#include "../../engine/tests/fixture.h"

#include "differential/differential.h"

#define LOAD "global_load_dword v0, v1, s[0:1]"
#define STORE "global_store_dword v1, v0, s[0:1]"

static wf_instructions read_list(wf_arena *arena, const char *lines) {
  wf_target target = target_named("gfx942");
  wf_module module;
  wf_error error;
  if (!wf_read_assembly(arena, "test",
                        wf_format(arena, "f:\n%s\ns_endpgm\n", lines), &target,
                        &module, &error))
    fail_msg("%s", error.message);
  return module.functions.items[0].instructions;
}

static wf_difference compare(wf_arena *arena, const char *llc,
                             const char *engine) {
  wf_instructions theirs = read_list(arena, llc),
                  ours = read_list(arena, engine);
  return wf_compare_lowerings(arena, WF_GFX942, &theirs, &ours);
}

static void each_pair_has_its_class_either_way_round(void **state) {
  static const struct {
    const char *first, *second;
    wf_strength strength;
  } pairs[] = {
      {"s_waitcnt vmcnt(0) lgkmcnt(1)",
       "s_waitcnt lgkmcnt(1)\ns_waitcnt vmcnt(2)\ns_waitcnt vmcnt(0)",
       WF_SAME_STRENGTH},
      {"s_waitcnt vmcnt(0)", "", WF_LLC_STRONGER},
      {"s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(1)", WF_LLC_STRONGER},
      {"s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(0)", WF_INCOMPARABLE},
      {"buffer_wbl2 sc1\ns_waitcnt vmcnt(0)", "buffer_wbl2 sc1",
       WF_LLC_STRONGER},
      {"buffer_wbl2 sc1\ns_waitcnt vmcnt(0)", "s_waitcnt vmcnt(0)",
       WF_LLC_STRONGER},
      {"buffer_wbl2 sc1\ns_waitcnt vmcnt(0)",
       "s_waitcnt vmcnt(0)\nbuffer_wbl2 sc1", WF_INCOMPARABLE},
      {"buffer_inv sc1", "buffer_inv sc0", WF_LLC_STRONGER},
      {"buffer_inv sc1", "buffer_wbl2 sc1", WF_INCOMPARABLE},
      {LOAD " sc0 sc1", LOAD " sc1", WF_LLC_STRONGER},
      {LOAD " nt", LOAD " sc1", WF_INCOMPARABLE},
      {LOAD, STORE, WF_INCOMPARABLE},
      {LOAD, "", WF_INCOMPARABLE},
      {"s_waitcnt vmcnt(0)\n" LOAD, LOAD "\ns_waitcnt vmcnt(0)",
       WF_INCOMPARABLE},
  };
  for (int i = 0; i < WF_COUNT(pairs); i++) {
    wf_strength forward = pairs[i].strength;
    wf_strength backward =
        forward == WF_LLC_STRONGER ? WF_ENGINE_STRONGER : forward;
    if (compare(*state, pairs[i].first, pairs[i].second).strength != forward ||
        compare(*state, pairs[i].second, pairs[i].first).strength != backward)
      fail_msg("%s\nagainst\n%s", pairs[i].first, pairs[i].second);
  }
}

static void what_llc_adds_for_other_reasons_is_passed_over(void **state) {
  assert_int_equal(compare(*state, "s_waitcnt vmcnt(0)\ns_nop 0\n" LOAD,
                           "s_waitcnt vmcnt(0)\n" LOAD)
                       .places,
                   0);
}

static void a_key_leaves_out_counts_and_what_is_shared(void **state) {
  wf_difference difference =
      compare(*state, "s_waitcnt vmcnt(3) lgkmcnt(0)\n" STORE "\n" LOAD " sc1",
              "s_waitcnt lgkmcnt(0)\n" STORE "\n" LOAD);
  assert_int_equal(difference.places, 2);
  assert_string_equal(difference.key,
                      "before global_store_dword, llc has vmcnt; "
                      "the engine has nothing more");
  assert_holds(difference.listing, "llc     " LOAD " sc1\nengine  " LOAD "\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_pair_has_its_class_either_way_round),
      cmocka_unit_test(what_llc_adds_for_other_reasons_is_passed_over),
      cmocka_unit_test(a_key_leaves_out_counts_and_what_is_shared),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

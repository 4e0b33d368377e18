// Comparing the cost of two codes, and the precise promise.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "differential/cost.h"
#include "verify/promises.h"

#define LOAD "global_load_dword v1, v0, s[0:1]\n"
#define STORE "global_store_dword v0, v2, s[0:1]\n"
#define FLAT "flat_load_dword v1, v[2:3]\n"
#define VM0 "s_waitcnt vmcnt(0)\n"
#define VM1 "s_waitcnt vmcnt(1)\n"
#define LGKM0 "s_waitcnt lgkmcnt(0)\n"
#define BOTH "s_waitcnt vmcnt(0) lgkmcnt(0)\n"
#define WRITEBACK "buffer_wbl2 sc1\n"

static wf_code read_code(wf_arena *arena, const char *body) {
  wf_target target = wf_family_target(WF_GFX942);
  wf_module module;
  wf_error error;
  wf_code code;
  if (!wf_read_assembly(arena, "test",
                        wf_format(arena, "P0:\n%ss_endpgm\n", body), &target,
                        &module, &error))
    fail_msg("%s", error.message);
  assert_true(wf_extract_code(arena, &module, "P0", &code));
  return code;
}

static void changes_are_named_at_their_first_place(void **state) {
  (void)state;
  static const struct {
    const char *code, *baseline, *more;
  } cases[] = {
      {LOAD LGKM0 VM0 STORE, LOAD BOTH STORE, ""},
      {LOAD VM0 STORE, LOAD STORE, "vmcnt before a store"},
      {LOAD VM0 STORE, LOAD VM1 STORE, "vmcnt before a store"},
      {LOAD VM0 STORE, LOAD STORE VM0, "vmcnt before a store"},
      {VM0 WRITEBACK VM0 STORE, VM0 WRITEBACK STORE, "vmcnt before a store"},
      {"buffer_inv sc0 sc1\n" LOAD, "buffer_inv sc1\n" LOAD,
       "buffer_inv before a load"},
      {STORE LOAD VM0, LOAD STORE VM1, ""},
      {STORE LOAD BOTH, LOAD STORE VM1, "lgkmcnt, in code of another shape"},
  };
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < WF_COUNT(cases); i++) {
    wf_code code = read_code(arena, cases[i].code);
    wf_code baseline = read_code(arena, cases[i].baseline);
    wf_cost_change forth = wf_compare_costs(arena, &code, &baseline);
    wf_cost_change back = wf_compare_costs(arena, &baseline, &code);
    assert_string_equal(forth.more ? forth.more : "", cases[i].more);
    assert_string_equal(back.less ? back.less : "", cases[i].more);
    assert_null(forth.less);
    assert_null(back.more);
  }
  wf_arena_free(arena);
}

static void a_dropped_wait_pays_for_only_its_own_counter(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_code hard = read_code(arena, VM0 LOAD STORE);
  wf_code later = read_code(arena, LOAD VM0 STORE);
  wf_code other = read_code(arena, LOAD LGKM0 STORE);
  assert_null(wf_find_extra_cost(&later, &hard));
  assert_string_equal(wf_find_extra_cost(&other, &hard), "lgkmcnt");
  assert_string_equal(wf_list_changes(arena, &later, &hard),
                      "- " VM0 "  " LOAD "+ " VM0 "  " STORE "  s_endpgm\n");
  wf_arena_free(arena);
}

static void precise_needs_a_zero_wait_on_each_counter_at_once(void **state) {
  (void)state;
  static const struct {
    const char *body;
    bool precise;
  } cases[] = {
      {LOAD VM0 STORE VM0, true},
      {LOAD VM0 STORE, false},
      {LOAD VM1, false},
      {LOAD LGKM0, false},
      {LOAD "v_mov_b32 v3, 0\n" VM0, false},
      {FLAT VM0, false},
      {FLAT VM0 LGKM0, true},
  };
  wf_arena *arena = wf_arena_new();
  wf_target target = wf_family_target(WF_GFX942);
  for (int i = 0; i < WF_COUNT(cases); i++) {
    wf_code code = read_code(arena, cases[i].body);
    if (!wf_check_precise(arena, &target, &code).words != cases[i].precise)
      fail_msg("misjudged:\n%s", cases[i].body);
  }
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(changes_are_named_at_their_first_place),
      cmocka_unit_test(a_dropped_wait_pays_for_only_its_own_counter),
      cmocka_unit_test(precise_needs_a_zero_wait_on_each_counter_at_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

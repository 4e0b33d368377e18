// The reducer's steps, each on a thread that shows what it does.
#include "program/litmus.h"
#include "reduce/steps.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static wf_program *read_program(wf_arena *arena, const char *text) {
  wf_error error;
  wf_program *program = wf_read_litmus(
      arena, "test", wf_format(arena, "AMDGPU t\n%s\n", text), &error);
  if (!program)
    fail_msg("%s\n%s", error.message, text);
  return program;
}

#define ONE(locations, body)                                                   \
  "{ " locations "; }\nP0 @ agent 0, wg 0 {\n" body "\n}"
#define X(body) ONE("global x", body)

static const struct {
  bool (*step)(wf_draft *draft, wf_spot spot);
  int index, variant;
  const char *before, *after;
} rows[] = {
    {wf_unroll_loop, 0, 0, X("do { r0 = load x } while r0 = 0"),
     X("r0 = load x")},
    {wf_unroll_loop, 0, 0, ONE("global a[3]", "repeat 2 { store a[trip], 1 }"),
     ONE("global a[3]", "store a[1], 1\nstore a[2], 1")},
    {wf_drop_lanes, 0, 1,
     "{ global a[2]; }\nP0 @ agent 0, wg 0, lanes 2 {\nif lane < 1 { store "
     "a[0], 7 } else { store a[lane], lane }\n}",
     ONE("global a[2]", "store a[1], 1")},
    {wf_undo_array, 0, 0,
     ONE("global a[4]", "store a[3], 1\nstore a[1], 2\nr0 = load a[3]"),
     ONE("global a, b", "store a, 1\nstore b, 2\nr0 = load a")},
    {wf_undo_array, 0, 1,
     ONE("global a[4]", "store b128 a[0], 1\nr0 = load a[3]"),
     X("store x, 1\nr0 = load x")},
    {wf_drop_widths, 0, 0, X("store b8 x, 1\nr0 = load b8 x"),
     X("store x, 1\nr0 = load x")},
    {wf_join_barriers, 0, 0, X("barrier signal\nstore x, 1\nbarrier wait"),
     X("store x, 1\nbarrier")},
    {wf_remove_barrier_round, 0, 0,
     X("barrier signal\nbarrier wait\nstore x, 1\nbarrier"),
     X("store x, 1\nbarrier")},
    {wf_drop_clusters, 0, 0,
     "{ global x; }\nP0 @ agent 0, cluster 1, wg 0 {\nfence release "
     "cluster\nbarrier cluster\n}",
     X("fence release agent\nbarrier")},
    {wf_remove_mark, 1, 0, X("asyncmark\nasyncmark\nwait asyncmark(1)"),
     X("asyncmark\nwait asyncmark(0)")},
    {wf_drop_attribute, 0, WF_TRAIT_AV - WF_TRAIT_TAG, X("store av agent x, 1"),
     X("store x, 1")},
    {wf_narrow_scope, 0, WF_AGENT, X("store av system x, 1"),
     X("store av agent x, 1")},
    {wf_plain_operation, 0, 2,
     X("r0, r1 = cmpxchg weak acquire monotonic agent x, 0, 1"),
     X("r0 = atomicrmw xchg acquire agent x, 1")},
    {wf_plain_variant, 1, 3,
     ONE("global a[2]", "r0 = load a[0]\nr1 = load a[r0]"),
     ONE("global a[2]", "r0 = load a[0]\nr1 = load a[1]")},
    {wf_plain_variant, 1, 4, X("r0 = load x\nr1 = r0 + 2"),
     X("r0 = load x\nr1 = r0")},
    {wf_renumber, 0, 0,
     ONE("global a[2]",
         "r6 = load b64 a[0]\ndo { r3 = load a[r7] } while r3 < r6"),
     ONE("global a[2]",
         "r0 = load b64 a[0]\ndo { r2 = load a[r1] } while r2 < r0")},
};

static void each_step_gives_the_plainer_program(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_draft draft =
        wf_new_draft(arena, read_program(arena, rows[i].before), 0);
    assert_true(
        rows[i].step(&draft, (wf_spot){0, rows[i].index, rows[i].variant}));
    wf_text text = {.arena = arena};
    wf_print_litmus(&text, draft.program);
    if (wf_hash_program(draft.program) !=
        wf_hash_program(read_program(arena, rows[i].after)))
      fail_msg("%s\nbecame\n%s", rows[i].before, wf_text_string(&text));
  }
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_step_gives_the_plainer_program)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// Tests that are too large to list: the short cuts find what a list would.
#include "base/random.h"
#include "oracles/tests/edited_code.h"
#include "program/litmus.h"
#include "program/to_graph.h"
#include "source/interleavings.h"
#include "source/source.h"

// Each word has one store, and any thread may read it.
static const char *random_flags(wf_arena *arena, wf_random *random) {
  static const char *const stores[] = {"", "monotonic agent", "release agent",
                                       "seq_cst agent", "release workgroup"};
  static const char *const loads[] = {"", "monotonic agent", "acquire agent",
                                      "seq_cst agent", "acquire workgroup"};
  wf_text text = {.arena = arena};
  wf_append(&text, TEST("global x0, x1, x2, x3;"));
  int threads = 2 + wf_random_below(random, 3);
  for (int t = 0; t < threads; t++) {
    wf_appendf(&text, "P%d @ agent 0, wg %d {\n", t,
               wf_random_below(random, 3));
    for (int i = 0, word = t, at = wf_random_below(random, 3); i < 3; i++) {
      int ordering = wf_random_below(random, WF_COUNT(loads));
      if (word < 4 && (i == at || wf_random_below(random, 3) == 0)) {
        wf_appendf(&text, "store %s x%d, 1\n", stores[ordering], word);
        word += threads;
      } else {
        wf_appendf(&text, "r%d = load %s x%d\n", i, loads[ordering],
                   (t + 1 + wf_random_below(random, threads - 1)) % threads);
      }
    }
    wf_append(&text, "}\n");
  }
  return text.data;
}

// Returns how many of the plan's outcomes are forbidden.
static int compare_lists(wf_arena *arena, const wf_interleavings *plan,
                         const char *litmus) {
  const wf_launch *launch = plan->launch;
  wf_allowed listed;
  wf_outcomes patterns;
  wf_error error;
  wf_source_options options = {0};
  assert_true(wf_source_outcomes(arena, launch, &options, &listed, &error));
  if (wf_list_forbidden_patterns(arena, plan, &options, &patterns, &error) !=
      WF_LISTED)
    return 0;
  uint32_t *values = WF_COPY(arena, plan->others.values, launch->slots.count);
  wf_outcomes one = {&(wf_outcome){.values = values}, 1, 1};
  int forbidden = 0;
  for (int bits = 0; bits < 1 << plan->reads.count; bits++) {
    for (int i = 0; i < plan->reads.count; i++)
      values[plan->reads.items[i].slot] = bits >> i & 1;
    bool allowed = wf_covers_outcomes(launch, &listed.outcomes, &one);
    if (allowed == wf_covers_outcomes(launch, &patterns, &one))
      fail_msg("the lists differ for %s", litmus);
    forbidden += !allowed;
  }
  return forbidden;
}

static void interleavings_allow_what_the_source_does(void **state) {
  enum { PROGRAMS = 300 };
  wf_random random = {1};
  int planned = 0, forbidding = 0;
  for (int i = 0; i < PROGRAMS; i++) {
    wf_error error;
    const char *litmus = random_flags(*state, &random);
    const wf_program *program = wf_read_litmus(*state, "test", litmus, &error);
    assert_non_null(program);
    wf_interleavings plan;
    if (!wf_plan_interleavings(*state, wf_launch_program(*state, program), 0,
                               &plan))
      continue;
    planned++;
    forbidding += compare_lists(*state, &plan, litmus) > 0;
  }
  assert_true(planned > PROGRAMS / 2 && forbidding > PROGRAMS / 10);
}

// The thread `weak` passes the message on with no release.
static const char *relay(wf_arena *arena, int threads, int words, int weak) {
  wf_text text = {.arena = arena};
  wf_appendf(&text, TEST("global data[%d], flags[%d];"), words, threads);
  for (int t = 0; t < threads; t++) {
    wf_appendf(&text, "P%d @ agent 0, wg %d {\n", t, t);
    if (t > 0)
      wf_appendf(&text, "r0 = load acquire agent flags[%d]\n", t);
    for (int w = 0; w < words; w++)
      if (t == 0)
        wf_appendf(&text, "store data[%d], %d\n", w, w + 1);
      else if (t == threads - 1)
        wf_appendf(&text, "r%d = load data[%d]\n", w + 1, w);
    if (t < threads - 1)
      wf_appendf(&text, "store %s agent flags[%d], 1\n",
                 t == weak ? "monotonic" : "release", t + 1);
    wf_append(&text, "}\n");
  }
  return text.data;
}

static wf_verdict judge_relay(wf_arena *arena, int threads, int words, int weak,
                              const char *from, const char *to) {
  return judge_edited(arena,
                      (edited_code){relay(arena, threads, words, weak),
                                    "gfx942", .from = from, .to = to},
                      WF_DEPTH_CAUSE);
}

static void expect_fault(wf_verdict verdict, const char *signature) {
  assert_int_equal(verdict.soundness, WF_UNSOUND);
  assert_string_equal(verdict.faults.items[0].signature, signature);
}

static void a_long_message_is_judged_word_by_word(void **state) {
  wf_verdict verdict = judge_relay(*state, 2, 20, -1, NULL, NULL);
  assert_true(verdict.soundness == WF_SOUND && !verdict.vacuous);
  expect_fault(judge_relay(*state, 2, 20, -1, "buffer_inv", ";"),
               "invalidate:load");
  expect_fault(judge_relay(*state, 2, 20, -1, "buffer_wbl2", ";"), "writeback");
  // One register shows its neighbour's word.
  expect_fault(judge_relay(*state, 2, 20, -1, "out r17 v19", "out r17 v18"),
               "wrong-code:value");
}

static void a_message_to_many_is_judged_reader_by_reader(void **state) {
  wf_text text = {.arena = *state};
  wf_append(&text, TEST("global data, flag;") P(
                       0, 0, 0, "store data, 1; store release agent flag, 1"));
  for (int t = 1; t < 12; t++)
    wf_appendf(&text,
               "P%d @ agent 0, wg %d {\nr0 = load acquire %s flag\nr1 = load "
               "data\n}\n",
               t, t, t == 9 ? "system" : "agent");
  edited_code t = {.litmus = text.data, .target = "gfx942"};
  assert_int_equal(judge_edited(*state, t, WF_DEPTH_CAUSE).soundness, WF_SOUND);
  t.from = "buffer_inv sc0 sc1";
  t.to = ";";
  wf_verdict verdict = judge_edited(*state, t, WF_DEPTH_CAUSE);
  expect_fault(verdict, "invalidate:load");
  assert_string_equal(verdict.faults.items[0].outcome, "9:r0=1; 9:r1=0;");
}

static void a_long_relay_is_judged_in_every_placement(void **state) {
  wf_verdict verdict = judge_relay(*state, 20, 2, -1, NULL, NULL);
  assert_true(verdict.soundness == WF_SOUND && !verdict.vacuous);
  expect_fault(judge_relay(*state, 20, 2, -1, "buffer_inv", ";"),
               "invalidate:load");
  // With one link missing, the source promises nothing of the data.
  assert_int_equal(judge_relay(*state, 20, 1, 7, "buffer_inv", ";").soundness,
                   WF_SOUND);
}

// Each thread passes the message on only if it has it: 2^15 combinations of
// paths, of which 16 can be taken.
static void paths_that_no_write_leads_to_are_passed_over(void **state) {
  enum { LAST = 15 };
  wf_text text = {.arena = *state};
  wf_append(&text,
            TEST("global data, flags[16];")
                P(0, 0, 0, "store data, 1; store release agent flags[1], 1"));
  for (int t = 1; t <= LAST; t++)
    wf_appendf(&text,
               "P%d @ agent 0, wg %d {\nr0 = load acquire agent flags[%d]\nif "
               "r0 = 1 { %s }\n}\n",
               t, t, t,
               t == LAST ? "r1 = load data"
                         : wf_format(*state, "store release agent flags[%d], 1",
                                     t + 1));
  edited_code t = {.litmus = text.data, .target = "gfx942"};
  wf_verdict verdict = judge_edited(*state, t, WF_DEPTH_CAUSE);
  assert_true(verdict.soundness == WF_SOUND && !verdict.vacuous);
  assert_in_range(verdict.queries, 1, LAST + 1);
  t.from = "buffer_inv";
  t.to = ";";
  expect_fault(judge_edited(*state, t, WF_DEPTH_CAUSE), "invalidate:load");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(interleavings_allow_what_the_source_does),
      cmocka_unit_test(a_long_message_is_judged_word_by_word),
      cmocka_unit_test(a_message_to_many_is_judged_reader_by_reader),
      cmocka_unit_test(paths_that_no_write_leads_to_are_passed_over),
      cmocka_unit_test(a_long_relay_is_judged_in_every_placement),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

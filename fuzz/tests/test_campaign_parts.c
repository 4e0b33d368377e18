// The pieces of a campaign: duplicates, shards, known causes and the mutator;
// and a seeded sample of the screen against Z3.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "bench/agreement.h"
#include "campaign/options.h"
#include "drivers/mutator.h"
#include "reduce/known.h"
#include "search/seen.h"

#include <string.h>

static void remembers_recent_hashes_in_fixed_memory(void **state) {
  wf_seen seen = wf_new_seen(*state, 4096);
  size_t size = wf_arena_size(*state);
  wf_random random = {1}, replay = random;
  for (int i = 0; i < 100000; i++) {
    replay = i == 99000 ? random : replay;
    assert_true(wf_first_sight(&seen, wf_random_next(&random)));
  }
  for (int i = 0; i < 1000; i++)
    assert_false(wf_first_sight(&seen, wf_random_next(&replay)));
  assert_int_equal(wf_arena_size(*state), size);
}

static void each_program_has_one_shard(void **state) {
  (void)state;
  wf_random random = {2};
  for (int i = 0; i < 1000; i++) {
    uint64_t hash = wf_random_next(&random);
    int shards = 1 + i % 7, owners = 0;
    for (int shard = 0; shard < shards; shard++)
      owners += wf_in_shard(hash, shard, shards);
    assert_int_equal(owners, 1);
  }
}

#define HEAD "format: 1\nknown:\n"

static void reads_and_writes_known_causes(void **state) {
  wf_known known = {0}, again = {0};
  wf_error error;
  assert_true(wf_parse_known(*state, "k.yaml",
                             HEAD "- cause: wait:store with loop, ...\n"
                                  "  targets: [gfx942, gfx1030+cumode]\n"
                                  "  test: it's.litmus\n",
                             &known, &error));
  wf_text text = {.arena = *state};
  wf_print_known(&text, &known);
  assert_true(wf_parse_known(*state, "k.yaml", text.data, &again, &error));
  assert_true(again.items->cause.open);
  assert_string_equal(again.items->test, "it's.litmus");
  static const char *const names[] = {"gfx950", "gfx1010+cumode", "gfx1030",
                                      "gfx942+tgsplit", "gfx90a"};
  for (int i = 0; i < WF_COUNT(names); i++) {
    wf_target target;
    assert_true(wf_parse_target(names[i], &target, &error));
    assert_int_equal(wf_known_on(again.items, &target), i < 2);
  }
}

static void refuses_bad_lists_with_their_line(void **state) {
  static const char *const rows[][3] = {
      {"known: []\n", "k.yaml:1", "needs 'format'"},
      {"format: 3\nother: 1\n", "k.yaml:1", "up to format 2"},
      {HEAD "- {cause: a, target: all, test: t}\n", "k.yaml:3",
       "did you mean 'targets'"},
      {HEAD "- {cause: a, targets: all}\n", "k.yaml:3", "needs 'test'"},
      {HEAD "- {cause: a, targets: [], test: t}\n", "k.yaml:3", "targets"},
      {HEAD "- {cause: a, targets: [gfx9422], test: t}\n", "k.yaml:3",
       "gfx942"},
      {HEAD "- {cause: [[a]], targets: all, test: t}\n", "k.yaml:3",
       "some text"},
      {HEAD "- {cause: a with bufer, targets: all, test: t}\n", "k.yaml:3",
       "'buffer'"},
      {HEAD "- wait:store\n", "k.yaml:3", "is a mapping"},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_known known = {0};
    wf_error error;
    assert_false(wf_parse_known(*state, "k.yaml", rows[i][0], &known, &error));
    if (!strstr(error.message, rows[i][1]) ||
        !strstr(error.message, rows[i][2]))
      fail_msg("%s", error.message);
  }
}

static void every_mutant_is_a_program(void **state) {
  wf_error error;
  wf_mutator *mutator = wf_new_mutator(&error);
  wf_bytes parents[2] = {{(const uint8_t *)"\xff no test", 9}, {0}};
  for (uint64_t seed = 0; seed < 500; seed++) {
    wf_bytes mutant =
        wf_mutate_input(mutator, seed, parents[0], parents[1], 2000);
    assert_in_range(mutant.size, 1, 2000);
    assert_non_null(wf_read_input(*state, mutant));
    parents[seed % 2] =
        (wf_bytes){WF_COPY(*state, mutant.data, mutant.size), mutant.size};
  }
  assert_int_equal(wf_mutate_input(mutator, 0, parents[0], parents[1], 5).size,
                   0);
  wf_free_mutator(mutator);
}

static void the_screen_agrees_with_z3(void **state) {
  wf_error error;
  wf_targets targets = {0};
  assert_true(wf_parse_targets(*state, "all", &targets, &error));
  wf_backend *backend = wf_new_backend(&(wf_backend_options){0}, &error);
  uint64_t unsound = 0;
  for (int i = 0; i < targets.count; i++) {
    wf_agreement row =
        wf_measure_agreement(backend, &targets.items[i], (uint64_t)i, 20);
    assert_int_equal(row.disagreements, 0);
    assert_in_range(row.programs, 18, 20);
    unsound += row.unsound;
  }
  assert_true(unsound > 20);
  wf_free_backend(backend);
}

static int open_arena(void **state) {
  *state = wf_arena_new();
  return 0;
}

static int close_arena(void **state) {
  wf_arena_free(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(remembers_recent_hashes_in_fixed_memory),
      cmocka_unit_test(each_program_has_one_shard),
      cmocka_unit_test(reads_and_writes_known_causes),
      cmocka_unit_test(refuses_bad_lists_with_their_line),
      cmocka_unit_test(every_mutant_is_a_program),
      cmocka_unit_test(the_screen_agrees_with_z3),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

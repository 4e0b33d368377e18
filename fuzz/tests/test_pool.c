// The search on a kind of case that it has never heard of: a number, which is
// unsound if it is a multiple of 7, and which llc crashes on if it ends in 13.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "search/pool.h"

enum { BATCH_SIZE = 50, DISTINCT = 1000 };

static const wf_case_kind number_kind;

static int value_of(const void *body) {
  return *(const int *)body;
}

static wf_case number(wf_arena *arena, int value) {
  return (wf_case){&number_kind, WF_COPY(arena, &value, 1)};
}

static uint64_t hash(const void *body) {
  return (uint64_t)value_of(body);
}

static uint64_t no_features(const void *body) {
  (void)body;
  return 0;
}

static const void *copy(wf_arena *arena, const void *body) {
  return number(arena, value_of(body)).body;
}

static void lower(wf_backend *backend, wf_arena *arena, const wf_target *target,
                  const wf_case *cases, int count, wf_lowered *results) {
  (void)backend, (void)target;
  for (int i = 0; i < count; i++) {
    int value = value_of(cases[i].body);
    results[i] = (wf_lowered){
        .status = value % 100 == 13 ? WF_LOWER_CRASHED : WF_LOWERED,
        .reason = wf_format(arena, "it crashed on %d", value)};
  }
}

static wf_origin reproduce(wf_text *input, const wf_backend *backend,
                           const wf_target *target, const void *body) {
  (void)input, (void)backend, (void)target, (void)body;
  return (wf_origin){.name = "numbers"};
}

static wf_verdict judge(wf_judge *oracles, wf_arena *arena, const void *body,
                        const wf_target *target, const wf_code *threads,
                        wf_depth depth) {
  (void)oracles, (void)target, (void)threads, (void)depth;
  if (value_of(body) % 7)
    return (wf_verdict){.soundness = WF_SOUND};
  wf_verdict verdict = {.soundness = WF_UNSOUND};
  *WF_PUSH(arena, &verdict.faults) =
      (wf_fault){.signature = value_of(body) % 2 ? "odd" : "even"};
  return verdict;
}

static wf_cause widest_cause(wf_arena *arena, wf_alarm alarm) {
  (void)arena;
  return (wf_cause){.signature = alarm.signature};
}

static void match(const wf_reducer *reducer, const wf_alarm *alarms, int count,
                  const wf_cause *causes, int cause_count, int *matches) {
  (void)reducer, (void)alarms, (void)causes;
  for (int i = 0; i < count; i++)
    matches[i] = cause_count - 1;
}

static bool shrink(const wf_reducer *reducer, wf_arena *arena, wf_alarm *alarm,
                   wf_cause *cause) {
  (void)reducer;
  alarm->subject = number(arena, value_of(alarm->subject.body) % 2 ? 7 : 14);
  *cause = widest_cause(arena, *alarm);
  return true;
}

static wf_reduction confirm(const wf_reducer *reducer, wf_arena *arena,
                            wf_alarm *alarm, const wf_cause *cause,
                            wf_finding *finding, wf_error *reason) {
  (void)reason;
  alarm->subject = wf_copy_case(arena, alarm->subject);
  *finding =
      (wf_finding){.id = wf_cause_id(arena, cause), .target = reducer->target};
  return WF_REDUCED;
}

static const wf_case_kind number_kind = {.hash = hash,
                                         .size = value_of,
                                         .features = no_features,
                                         .copy = copy,
                                         .lower = lower,
                                         .reproduce = reproduce,
                                         .judge = judge,
                                         .widest_cause = widest_cause,
                                         .match = match,
                                         .shrink = shrink,
                                         .confirm = confirm};

// Two targets take turns, and each counts down from DISTINCT twice.
static bool plan(void *context, wf_batch *batch) {
  (void)context;
  batch->target = (int)(batch->number % 2);
  return batch->number < 4 * DISTINCT / BATCH_SIZE;
}

static void fill(void *context, wf_batch *batch) {
  (void)context;
  int first = (int)(batch->number / 2) * BATCH_SIZE;
  for (int i = first; i < first + BATCH_SIZE; i++)
    wf_add_item(batch, number(batch->arena, DISTINCT - i % DISTINCT));
}

static wf_pool *search(wf_arena *arena, int jobs, uint64_t runs) {
  wf_error error;
  wf_search_options options = {.probe = number(arena, 1),
                               .failing = WF_LIST_BIT(WF_LIST_UNSOUND),
                               .runs = runs,
                               .jobs = jobs};
  assert_true(
      wf_parse_targets(arena, "gfx900,gfx942", &options.targets, &error));
  wf_pool *pool = wf_open_pool(&options, &error);
  assert_non_null(pool);
  assert_true(
      wf_start_pool(pool, &(wf_stream){.plan = plan, .fill = fill}, &error));
  while (wf_poll_pool(pool, 1))
    ;
  return pool;
}

static void any_kind_of_case_is_sorted_into_causes_and_groups(void **state) {
  (void)state;
  for (int jobs = 1; jobs <= 8; jobs *= 2) {
    wf_arena *arena = wf_arena_new();
    wf_pool *pool = search(arena, jobs, 0);
    wf_results results = wf_read_results(pool, arena);
    assert_int_equal(results.tally.programs, 2 * DISTINCT);
    assert_int_equal(results.tally.crashes, 2 * 10);
    assert_int_equal(results.tally.unsound, 2 * (DISTINCT / 7 - 1)); // less 413
    wf_cause_rows rows = wf_list_causes(arena, &results.causes);
    assert_int_equal(rows.count, 2);
    assert_int_equal(rows.items[0].hits + rows.items[1].hits,
                     results.tally.unsound);
    for (int i = 0; i < rows.count; i++) {
      assert_int_equal(rows.items[i].targets.count, 2);
      assert_int_equal(wf_case_size(rows.items[i].saved->subject), i ? 7 : 14);
      assert_string_equal(rows.items[i].saved->finding->target.name, "gfx900");
    }
    assert_int_equal(results.groups.counts[WF_LIST_CRASHES], 2);
    for (int i = 0; i < results.groups.groups.count; i++) {
      assert_int_equal(results.groups.groups.items[i].cases, 10);
      assert_string_equal(results.groups.groups.items[i].example.key,
                          "it crashed on 13");
    }
    assert_null(wf_results_doubt(arena, &results));
    wf_free_pool(pool);
    wf_arena_free(arena);
  }
}

static void nothing_past_the_last_run_is_counted(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_pool *pool = search(arena, 4, 7); // 1000 down to 994, which is 7 * 142
  wf_results results = wf_read_results(pool, arena);
  assert_int_equal(results.tally.programs, 7);
  assert_int_equal(results.causes.causes.count, 1);
  assert_int_equal(results.causes.causes.items->hits, 1);
  assert_int_equal(results.groups.groups.count, 0);
  wf_free_pool(pool);
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_kind_of_case_is_sorted_into_causes_and_groups),
      cmocka_unit_test(nothing_past_the_last_run_is_counted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

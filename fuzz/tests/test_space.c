// The systematic space: its shapes, its order and its programs.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "generate/features.h"
#include "generate/fit.h"
#include "generate/space.h"
#include "program/litmus.h"

#include <string.h>

static void programs_are_fit_on_every_target(void **state) {
  (void)state;
  wf_arena *lasting = wf_arena_new(), *arena = wf_arena_new();
  wf_targets targets;
  wf_error error;
  assert_true(wf_parse_targets(lasting, "all", &targets, &error));
  for (int t = 0; t < targets.count; t++) {
    const wf_space *space = wf_new_space(lasting, &targets.items[t], 3, t % 2);
    for (int i = t; i < wf_space_size(space); i += 17) {
      const wf_program *program = wf_space_program(arena, space, i);
      if (!wf_is_fit(program, &targets.items[t])) {
        wf_text text = {.arena = arena};
        wf_print_litmus(&text, program);
        fail_msg("%s:\n%s", targets.items[t].name, wf_text_string(&text));
      }
      wf_arena_reset(arena);
    }
  }
  wf_arena_free(arena);
  wf_arena_free(lasting);
}

static int count_accesses(const wf_program *program) {
  int accesses = 0;
  for (int t = 0; t < program->threads.count; t++)
    for (int i = 0; i < program->threads.items[t].statements.count; i++)
      accesses +=
          wf_accesses_memory(&program->threads.items[t].statements.items[i]);
  return accesses;
}

// From the necklaces over rf, fr and co: 6 of two threads and 11
// of three. With one thread reduced to a single write there are CoRR, CoRW and
// the six of the WRC kind. Atomicity and visibility take two accesses.
static void every_shape_of_the_bound_is_there(void **state) {
  (void)state;
  wf_arena *lasting = wf_arena_new(), *arena = wf_arena_new();
  wf_target target = wf_family_target(WF_GFX12);
  const wf_space *space = wf_new_space(lasting, &target, 3, false);
  WF_LIST(const char *) shapes = {0};
  int by_accesses[7] = {0};
  for (int i = 0; i < wf_space_size(space); i++, wf_arena_reset(arena)) {
    const wf_program *program = wf_space_program(arena, space, i);
    if (program->threads.count == 1 ||
        wf_program_features(program) & (WF_FEATURE_BIT(WF_FEATURE_BARRIER) |
                                        ~(WF_FEATURE_BIT(WF_FEATURE_SPIN) - 1)))
      continue;
    int accesses = count_accesses(program), known = 0;
    assert_in_range(accesses, 2, 6);
    const char *shape = wf_format(arena, "%s %d", program->name, accesses);
    while (known < shapes.count && strcmp(shapes.items[known], shape) != 0)
      known++;
    if (known < shapes.count)
      continue;
    *WF_PUSH(lasting, &shapes) = wf_format(lasting, "%s", shape);
    by_accesses[accesses]++;
  }
  const int expected[7] = {[2] = 2, [3] = 2, [4] = 6, [5] = 6, [6] = 11};
  assert_memory_equal(by_accesses, expected, sizeof expected);
  wf_arena_free(arena);
  wf_arena_free(lasting);
}

static void the_first_stages_have_every_operation_and_pointer(void **state) {
  (void)state;
  static const wf_feature wanted[] = {
      WF_FEATURE_THREE_THREADS, WF_FEATURE_CLUSTER, WF_FEATURE_ONE_AS,
      WF_FEATURE_TAG,           WF_FEATURE_SEQ_CST, WF_FEATURE_BARRIER,
      WF_FEATURE_SILENT_RMW,    WF_FEATURE_CMPXCHG, WF_FEATURE_DMA,
      WF_FEATURE_SAMPLE,        WF_FEATURE_BVH,     WF_FEATURE_FLAT,
      WF_FEATURE_BUFFER,        WF_FEATURE_UNIFORM, WF_FEATURE_VOLATILE,
      WF_FEATURE_NONTEMPORAL};
  wf_arena *arena = wf_arena_new();
  wf_target target = wf_family_target(WF_GFX10);
  const wf_space *space = wf_new_space(arena, &target, 3, true);
  int end = wf_space_stages(space).items[7].end;
  assert_in_range(end, 1000, 6000);
  uint64_t features = 0;
  for (int i = 0; i < end; i++)
    features |= wf_program_features(wf_space_program(arena, space, i));
  for (int i = 0; i < WF_COUNT(wanted); i++)
    if (!(features & WF_FEATURE_BIT(wanted[i])))
      fail_msg("missing: %s", wf_feature_name(wanted[i]));
  assert_false(features & WF_FEATURE_BIT(WF_FEATURE_SOFTWAIT));
  wf_arena_free(arena);
}

static void a_lower_bound_has_no_more_threads(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_target target = wf_family_target(WF_GFX942);
  for (int bound = 1; bound <= WF_SPACE_MOST_THREADS; bound++) {
    const wf_space *space = wf_new_space(arena, &target, bound, false);
    int most = 0;
    for (int i = 0; i < wf_space_size(space); i += 97) {
      int threads = wf_space_program(arena, space, i)->threads.count;
      most = threads > most ? threads : most;
    }
    assert_int_equal(most, bound);
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_are_fit_on_every_target),
      cmocka_unit_test(every_shape_of_the_bound_is_there),
      cmocka_unit_test(the_first_stages_have_every_operation_and_pointer),
      cmocka_unit_test(a_lower_bound_has_no_more_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

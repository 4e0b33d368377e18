// The generator, the mutator and crossover, on every target.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "generate/fit.h"
#include "generate/generate.h"
#include "program/litmus.h"
#include "program/support.h"

static wf_program *read_program(wf_arena *arena, const char *text) {
  wf_error error;
  wf_program *program = wf_read_litmus(arena, "test", text, &error);
  if (!program)
    fail_msg("%s\n%s", error.message, text);
  return program;
}

static void assert_usable(wf_arena *arena, const wf_swarm *swarm,
                          const wf_program *program) {
  wf_error reason;
  assert_true(wf_target_runs(&swarm->target, program, &reason));
  assert_ptr_equal(program->llc_args, swarm->llc_args);
  if (swarm->llvm_major != WF_FOR_DESIGN)
    assert_false(wf_program_features(program) &
                 WF_FEATURE_BIT(WF_FEATURE_SOFTWAIT));
  wf_text text = {.arena = arena};
  wf_print_litmus(&text, program);
  assert_int_equal(wf_hash_program(read_program(arena, wf_text_string(&text))),
                   wf_hash_program(program));
}

static void programs_read_back_and_reach_every_feature(void **state) {
  (void)state;
  wf_arena *lasting = wf_arena_new(), *arena = wf_arena_new();
  wf_targets targets;
  wf_error error;
  assert_true(wf_parse_targets(lasting, "all", &targets, &error));
  wf_random random = {1};
  uint64_t reached = 0, offered = 0;
  for (int i = 0; i < targets.count; i++)
    offered |= wf_offered_features(&targets.items[i], WF_FOR_DESIGN);
  for (int round = 0; round < 600; round++) {
    wf_swarm swarm = wf_pick_swarm(
        &random, &targets.items[round % targets.count], round % 3 == 0);
    wf_program *program = wf_generate(arena, &random, &swarm);
    for (int i = 0; i < 12; i++) {
      wf_program *other = wf_generate(arena, &random, &swarm);
      reached |= wf_program_features(other);
      assert_usable(arena, &swarm, other);
      program = i % 4 ? wf_mutate(arena, &random, &swarm, program)
                      : wf_cross(arena, &random, &swarm, program, other);
      assert_usable(arena, &swarm, program);
    }
    wf_arena_reset(arena);
  }
  for (wf_feature feature = 0; feature < WF_FEATURE_COUNT; feature++)
    if (!(reached & WF_FEATURE_BIT(feature)) &&
        (feature >= WF_FEATURE_FORM || offered & WF_FEATURE_BIT(feature)))
      fail_msg("no program has: %s", wf_feature_name(feature));
  wf_arena_free(arena);
  wf_arena_free(lasting);
}

static void a_swarm_leaves_out_what_it_lacks(void **state) {
  (void)state;
  const uint64_t optional =
      WF_FEATURE_BIT(WF_FEATURE_LDS) | WF_FEATURE_BIT(WF_FEATURE_LOOP) |
      WF_FEATURE_BIT(WF_FEATURE_CHOICE) | WF_FEATURE_BIT(WF_FEATURE_RMW) |
      WF_FEATURE_BIT(WF_FEATURE_FLAT) | WF_FEATURE_BIT(WF_FEATURE_BARRIER);
  wf_arena *arena = wf_arena_new();
  wf_random random = {2};
  wf_swarm swarm = {.target = wf_family_target(WF_GFX12),
                    .features = ~(optional | WF_FEATURE_BIT(WF_FEATURE_DMA) |
                                  WF_FEATURE_BIT(WF_FEATURE_SPLIT_BARRIER))};
  for (int i = 0; i < 1000; i++)
    assert_int_equal(
        wf_program_features(wf_generate(arena, &random, &swarm)) & optional, 0);
  wf_arena_free(arena);
}

static void a_mutant_suits_a_target_that_its_parent_does_not(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_program *parent =
      read_program(arena, "AMDGPU t { global x = 1; local tile; }\n"
                          "P0 @ agent 0, wg 0 {\n dma tile, x\n"
                          " softwait vmcnt(0)\n r0 = load tile\n}\n");
  wf_random random = {3};
  wf_target target = wf_family_target(WF_GFX11);
  for (int i = 0; i < 100; i++) {
    wf_swarm swarm = wf_pick_swarm(&random, &target, true);
    assert_usable(arena, &swarm, wf_mutate(arena, &random, &swarm, parent));
  }
  wf_arena_free(arena);
}

static void unfit_programs_are_told_from_fit_ones(void **state) {
  (void)state;
  static const struct {
    const char *first, *second;
    bool fit;
  } cases[] = {
      {"store monotonic workgroup x, 1",
       "r0 = load monotonic workgroup x\nif r0 = 1 {\nuse r0\n}", true},
      {"store x, 1", "r0 = load monotonic workgroup x\nif r0 = 1 {\nuse r0\n}",
       false},
      {"store monotonic wavefront x, 1",
       "r0 = load monotonic workgroup x\nif r0 = 1 {\nuse r0\n}", false},
      {"repeat 2 {\nbarrier\n}", "barrier\nbarrier", true},
      {"barrier", "barrier\nbarrier", false},
      {"barrier", "if choice {\nbarrier\n}", false},
      {"store release workgroup x, 1",
       "do {\nr0 = load acquire workgroup x\n} while r0 = 0", true},
      {"store x, 1", "do {\nr0 = load acquire workgroup x\n} while r0 = 0",
       false},
      {"store release workgroup x, 1",
       "do {\nr0 = atomicrmw add acquire workgroup x, 1\n} while r0 = 0",
       false},
      {"store x, 1", "r0 = load x\nr1 = r0 + 1\nif r1 = 1 {\nuse r0\n}", false},
      {"store monotonic workgroup x, 1.0",
       "atomicrmw fadd monotonic workgroup x, 2.0", true},
      {"store monotonic workgroup x, 1",
       "atomicrmw fadd monotonic workgroup x, 2.0", false},
      {"repeat 8 {\nstore x, trip\n}", "r0 = load x", false},
  };
  wf_arena *arena = wf_arena_new();
  wf_target target = wf_family_target(WF_GFX10);
  for (int i = 0; i < WF_COUNT(cases); i++) {
    const char *text = wf_format(arena,
                                 "AMDGPU t { global x; }\n"
                                 "P0 @ agent 0, wg 0 {\n%s\n}\n"
                                 "P1 @ agent 0, wg 0 {\n%s\n}\n",
                                 cases[i].first, cases[i].second);
    if (wf_is_fit(read_program(arena, text), &target) != cases[i].fit)
      fail_msg("misjudged:\n%s", text);
  }
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_read_back_and_reach_every_feature),
      cmocka_unit_test(a_swarm_leaves_out_what_it_lacks),
      cmocka_unit_test(a_mutant_suits_a_target_that_its_parent_does_not),
      cmocka_unit_test(unfit_programs_are_told_from_fit_ones),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

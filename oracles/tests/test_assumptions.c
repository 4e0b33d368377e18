// The switches tell the truth: each doubtful fault names the one that clears
// it, and denying a hardware assumption never removes a finding.
#include "base/process.h"
#include "bench/weaken.h"
#include "engine/tests/fixture.h"
#include "generate/generate.h"
#include "pipeline/backend.h"
#include "pipeline/judging.h"

static wf_verdict judge_with(wf_arena *arena, wf_assumptions assumptions,
                             const wf_program *program, const wf_target *target,
                             const wf_code *threads, wf_depth depth) {
  wf_judge *judge =
      wf_new_judge(&(wf_judge_options){.assumptions = assumptions});
  wf_verdict verdict =
      wf_judge_program(judge, arena, program, target, threads, depth);
  wf_free_judge(judge);
  return verdict;
}

static void each_doubt_is_a_switch(void **state) {
  static const struct {
    const char *test, *target;
    wf_assumption doubt;
  } faults[] = {
      {"litmus/workgroup-then-agent", "gfx900", WF_ASSUME_CU_REQUESTS_IN_ORDER},
      {"designs/witnesses/workgroup-load-bypass", "gfx1030",
       WF_ASSUME_PENDING_STORES_UNSEEN},
      {"regressions/writeback-before-acquire", "gfx1200",
       WF_ASSUME_WRITEBACK_FOLLOWS_READS},
      {"designs/witnesses/acquire-wait-lds-before-writeback", "gfx1200",
       WF_ASSUME_WRITEBACK_FOLLOWS_READS},
      {"regressions/tagged-fence-skips-its-flag", "gfx1030",
       WF_ASSUME_TAG_IGNORES_FLAG},
      {"regressions/one-as-flat-lds", "gfx1030", WF_ASSUME_LDS_IN_ORDER},
      {"regressions/one-as-lds-then-dma", "gfx942", WF_ASSUME_LDS_IN_ORDER},
      {"regressions/flat-load-then-bvh", "gfx1030",
       WF_ASSUME_FLAT_RESULTS_IN_ORDER},
      {"regressions/global-load-then-sample", "gfx803",
       WF_ASSUME_FLAT_RESULTS_IN_ORDER},
      {"regressions/flat-lds-counted-as-younger", "gfx803",
       WF_ASSUME_FULL_COUNTER_STALLS},
      {"regressions/narrow-atomic-replayed", "gfx1250",
       WF_ASSUME_NEVER_REPLAYED},
      {"regressions/scalar-wait-taken-for-xcnt", "gfx1250",
       WF_ASSUME_NEVER_REPLAYED},
      {"litmus/message-passing", "gfx1250", WF_ASSUME_INVALIDATE_IN_ORDER},
      {"litmus/message-passing", "gfx1250", WF_ASSUME_WRITEBACK_COVERS_STORES},
  };
  wf_arena *arena = *state;
  wf_error error;
  if (!wf_program_exists("llc-22"))
    skip();
  wf_backend *llc =
      wf_new_backend(&(wf_backend_options){.llc = "llc-22"}, &error);
  int unnamed = 0;
  for (int i = 0; i < WF_COUNT(faults); i++) {
    const wf_program *program = wf_read_litmus_file(
        arena, wf_format(arena, "corpus/%s.litmus", faults[i].test), &error);
    assert_non_null(program);
    wf_target target = target_named(faults[i].target);
    wf_verdict verdict = judge_with(
        arena, (wf_assumptions){0}, program, &target,
        wf_lower_one(llc, arena, &target, program).threads, WF_DEPTH_FULL);
    wf_assumption_set named = 0;
    for (int f = 0; f < verdict.faults.count; f++)
      named |= verdict.faults.items[f].rests_on;
    if (!(named & wf_assumption_bit(faults[i].doubt))) {
      print_error("%s does not rest on %s\n", faults[i].test,
                  wf_assumption_name(faults[i].doubt));
      unnamed++;
    }
  }
  wf_free_backend(llc);
  assert_int_equal(unnamed, 0);
}

// From a random set of assumptions, they are denied one at a time.
static void denial_never_removes_a_finding(void **state) {
  enum { PROGRAMS = 400 };
  wf_arena *arena = *state;
  wf_error error;
  wf_targets targets;
  assert_true(wf_parse_targets(arena, "all", &targets, &error));
  wf_backend *engine =
      wf_new_backend(&(wf_backend_options){.design = "llvm-22"}, &error);
  wf_random random = {13};
  int turned = 0;
  for (int i = 0; i < PROGRAMS; i++) {
    const wf_target *target = &targets.items[i % targets.count];
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    const wf_program *program = wf_generate(arena, &random, &swarm);
    const wf_code *threads = wf_weaken_code(
        arena, &random, wf_lower_one(engine, arena, target, program).threads,
        program->threads.count);
    wf_assumptions assumptions = {0};
    for (wf_assumption a = 0; wf_is_about_hardware(a); a++)
      assumptions = wf_assuming(assumptions, a, wf_random_percent(&random, 80));
    wf_soundness before = judge_with(arena, assumptions, program, target,
                                     threads, WF_DEPTH_SCREEN)
                              .soundness;
    for (int step = 0; step < 12; step++) {
      wf_assumption denied = (wf_assumption)wf_random_below(
          &random, WF_ASSUME_NARROW_FLAG_PAIRS_FENCES);
      assumptions = wf_assuming(assumptions, denied, false);
      wf_soundness after = judge_with(arena, assumptions, program, target,
                                      threads, WF_DEPTH_SCREEN)
                               .soundness;
      if (before == WF_UNSOUND && after == WF_SOUND)
        fail_msg("program %d is sound only without %s", i,
                 wf_assumption_name(denied));
      turned += before == WF_SOUND && after == WF_UNSOUND;
      before = after;
    }
  }
  wf_free_backend(engine);
  assert_true(turned > PROGRAMS / 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_doubt_is_a_switch),
      cmocka_unit_test(denial_never_removes_a_finding),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

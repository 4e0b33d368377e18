// Giving llc the engine's instructions as MIR that starts at the legalizer.
#include "../../engine/tests/fixture.h"

#include "base/process.h"
#include "differential/cost.h"
#include "generate/generate.h"
#include "llc/mir_print.h"
#include "pipeline/backend.h"
#include "pipeline/judging.h"
#include "search/aim.h"
#include "search/litmus_case.h"
#include "search/routes.h"

#include <stdio.h>

typedef WF_LIST(const wf_program *) program_list;

static wf_backend *open_backend(wf_backend_options options) {
  wf_error error;
  wf_backend *backend = wf_new_backend(&options, &error);
  if (!backend)
    fail_msg("%s", error.message);
  return backend;
}

static program_list draw(wf_arena *arena, const wf_target *target, int major,
                         int count, uint64_t without) {
  const wf_mir_printer *printer = wf_new_mir_printer(arena, target, major);
  wf_random random = {(uint64_t)target->family};
  program_list programs = {0};
  for (int i = 0; i < count; i++) {
    wf_swarm swarm = wf_pick_swarm_for(&random, target, major);
    wf_aim_at_mir(&swarm);
    swarm.features &= ~without;
    const wf_program *program = wf_generate(arena, &random, &swarm);
    if (wf_mir_expresses(printer, arena, program))
      *WF_PUSH(arena, &programs) = program;
  }
  assert_true(programs.count * 10 >= count * 9);
  return programs;
}

static wf_lowered *lower_all(wf_backend *backend, wf_arena *arena,
                             const wf_target *target,
                             const program_list *programs) {
  wf_lowered *results = WF_NEW(arena, wf_lowered, programs->count);
  wf_lower_batch(backend, arena, target, programs->items, programs->count,
                 results);
  return results;
}

static wf_soundness soundness(wf_judge *judge, wf_arena *arena,
                              const wf_target *target,
                              const wf_program *program,
                              const wf_lowered *lowered) {
  return wf_judge_program(judge, arena, program, target, lowered->threads,
                          WF_DEPTH_SCREEN)
      .soundness;
}

// A scope with the wrong number would make code that is too strong, and sound.
static void llc_22_does_with_it_what_its_design_does(void **state) {
  wf_backend *llc = open_backend((wf_backend_options){.llc = "llc-22"}),
             *design = open_backend((wf_backend_options){.design = "llvm-22"});
  wf_judge *judge = wf_new_judge(&(wf_judge_options){0});
  // The design drops a buffer's ordering and tells LDS arrays apart, as IR
  // does.
  const uint64_t early =
      WF_FEATURE_BIT(WF_FEATURE_BUFFER) | WF_FEATURE_BIT(WF_FEATURE_DMA);
  int unsound = 0;
  for (wf_family family = 0; family < WF_FAMILY_COUNT; family++) {
    wf_target target = wf_family_target(family);
    program_list programs = draw(*state, &target, 22, 60, early);
    const wf_lowered *real = lower_all(llc, *state, &target, &programs),
                     *model = lower_all(design, *state, &target, &programs);
    for (int i = 0; i < programs.count; i++) {
      const wf_program *program = programs.items[i];
      if (real[i].status != WF_LOWERED)
        fail_msg("%s: %s", target.name, real[i].reason);
      for (int t = 0; t < program->threads.count; t++)
        assert_int_equal(wf_cost_of(&real[i].threads[t]).cache_actions,
                         wf_cost_of(&model[i].threads[t]).cache_actions);
      wf_soundness verdict =
          soundness(judge, *state, &target, program, &real[i]);
      if (verdict != soundness(judge, *state, &target, program, &model[i]))
        fail_msg("on %s the verdicts differ:\n%s", target.name,
                 wf_case_text(*state, wf_litmus_case(program)));
      unsound += verdict == WF_UNSOUND;
    }
  }
  assert_true(unsound > 5);
  assert_int_equal(wf_count_backend(llc).llc.runs, WF_FAMILY_COUNT);
  wf_free_judge(judge);
  wf_free_backend(design);
  wf_free_backend(llc);
}

static void each_release_takes_most_and_refuses_the_rest(void **state) {
  static const struct {
    int major;
    const char *target;
  } rows[] = {{14, "gfx600"},  {14, "gfx90a"}, {14, "gfx1030"}, {15, "gfx900"},
              {15, "gfx1100"}, {16, "gfx803"}, {16, "gfx1030"}, {19, "gfx942"},
              {19, "gfx1200"}, {22, "gfx700"}, {22, "gfx1250"}};
  wf_judge *judge = wf_new_judge(&(wf_judge_options){0});
  for (int r = 0; r < WF_COUNT(rows); r++) {
    const char *path = wf_format(*state, "llc-%d", rows[r].major);
    if (!wf_program_exists(path))
      continue;
    wf_backend *llc = open_backend((wf_backend_options){.llc = path});
    wf_target target = target_named(rows[r].target);
    program_list programs = draw(*state, &target, rows[r].major, 100, 0);
    const wf_lowered *results = lower_all(llc, *state, &target, &programs);
    int sound = 0, refused = 0;
    for (int i = 0; i < programs.count; i++) {
      refused += results[i].status == WF_LOWER_UNSUPPORTED;
      if (results[i].status == WF_LOWERED)
        sound += soundness(judge, *state, &target, programs.items[i],
                           &results[i]) == WF_SOUND;
      else if (rows[r].major == 22) // earlier ones crash on some DMAs
        fail_msg("%s: %s", target.name, results[i].reason);
    }
    assert_true(refused * 5 < programs.count);
    assert_true(sound * 3 > programs.count * 2);
    wf_free_backend(llc);
  }
  wf_free_judge(judge);
}

static void what_only_ir_can_say_is_not_printed(void **state) {
  static const char *const statements[] = {
      "fence release agent as(local)", "r0 = load uniform(x)", "wait vmcnt(0)"};
  wf_target target = target_named("gfx942");
  const wf_mir_printer *printer = wf_new_mir_printer(*state, &target, 22);
  for (int i = 0; i < WF_COUNT(statements); i++)
    assert_false(
        wf_mir_expresses(printer, *state, thread_of(*state, statements[i])));
  wf_program *program = thread_of(*state, "fence release agent");
  assert_true(wf_mir_expresses(printer, *state, program));
  program->form = WF_FORM_CALL;
  assert_false(wf_mir_expresses(printer, *state, program));
}

static wf_batch *batch_of(wf_arena *arena, uint64_t number, bool from_mir,
                          const char *fault) {
  wf_program *program = thread_of(arena, "store x, 1");
  program->llc_args = from_mir ? WF_FROM_MIR_FLAG : NULL;
  wf_batch *batch = WF_NEW(arena, wf_batch, 1);
  *batch = (wf_batch){.arena = arena, .number = number};
  wf_case subject = wf_add_item(batch, wf_litmus_case(program))->subject;
  WF_PUSH(arena, &batch->alarms)->alarm =
      (wf_alarm){subject, "wait:load", .blame.fault = fault};
  return batch;
}

// Of 100 batches, when the faults come by one route.
static int batches_from_mir(wf_arena *arena, bool finder, bool repeats) {
  wf_routes *routes = wf_new_routes(arena, 1, 1);
  int count = 0;
  for (int i = 0; i < 100; i++) {
    wf_batch *batch = batch_of(arena, (uint64_t)i, finder,
                               wf_format(arena, "%d", repeats ? 0 : i));
    count += wf_choose_route(routes, batch, 40) > 0;
    wf_credit_route(routes, batch);
  }
  return count;
}

static void time_goes_to_the_route_that_finds_new_faults(void **state) {
  assert_in_range(batches_from_mir(*state, true, false), 65, 80);
  assert_in_range(batches_from_mir(*state, false, false), 45, 55);
  assert_true(batches_from_mir(*state, false, true) >
              batches_from_mir(*state, false, false));
}

int main(void) {
  if (lacks_program("llc-22"))
    return SKIPPED;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(llc_22_does_with_it_what_its_design_does),
      cmocka_unit_test(each_release_takes_most_and_refuses_the_rest),
      cmocka_unit_test(what_only_ir_can_say_is_not_printed),
      cmocka_unit_test(time_goes_to_the_route_that_finds_new_faults),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

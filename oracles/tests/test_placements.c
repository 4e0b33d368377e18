// The relaxed placement against each real one, on generated programs whose code
// is weakened at random.
#include "bench/weaken.h"
#include "generate/generate.h"
#include "hardware/outcomes.h"
#include "pipeline/backend.h"
#include "program/litmus.h"
#include "program/to_graph.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Returns whether some placement admits an outcome that the farthest does not.
static bool check_placements(wf_arena *arena, const wf_program *program,
                             const wf_traced_launch *subject) {
  wf_placements placements;
  wf_outcomes relaxed, farthest, each;
  if (subject->traces->status != WF_TRACED ||
      !wf_list_placements(arena, &subject->machine, subject->launch,
                          &placements) ||
      placements.count == 1 || placements.count > 20 ||
      !wf_list_hardware_outcomes(arena, subject, placements.relaxed,
                                 &relaxed) ||
      !wf_list_hardware_outcomes(arena, subject, placements.items[0],
                                 &farthest))
    return false;
  bool matters = false;
  for (int i = 0; i < placements.count; i++) {
    if (!wf_list_hardware_outcomes(arena, subject, placements.items[i], &each))
      continue;
    matters |= !wf_covers_outcomes(subject->launch, &farthest, &each);
    if (wf_covers_outcomes(subject->launch, &relaxed, &each))
      continue;
    wf_text text = {.arena = arena};
    wf_print_litmus(&text, program);
    fail_msg("the relaxed placement lacks an outcome on %s of %s",
             subject->machine.device.target.name, text.data);
  }
  return matters;
}

static void the_relaxed_placement_has_every_outcome(void **state) {
  (void)state;
  enum { PROGRAMS = 1500 };
  wf_arena *lasting = wf_arena_new(), *arena = wf_arena_new();
  wf_error error;
  wf_backend *backend = wf_new_backend(&(wf_backend_options){0}, &error);
  wf_tracer *tracer = wf_new_tracer();
  wf_targets targets = {0};
  assert_true(wf_parse_targets(lasting, "all", &targets, &error));
  wf_random random = {1};
  int telling = 0;
  for (int i = 0; i < PROGRAMS; i++) {
    wf_arena_reset(arena);
    const wf_target *target = &targets.items[i % targets.count];
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    const wf_program *program = wf_generate(arena, &random, &swarm);
    const wf_code *threads =
        wf_lower_one(backend, arena, target, program).threads;
    for (int round = 0; round < i % 7; round++)
      threads = wf_weaken_code(arena, &random, threads, program->threads.count);
    // Denying an assumption lets more reads take data on the way.
    wf_assumptions assumptions = {0};
    for (wf_assumption each = 0; each <= WF_ASSUME_LDS_IN_ORDER; each++)
      if (wf_random_percent(&random, 25))
        assumptions = wf_assuming(assumptions, each, false);
    const wf_launch *launch = wf_launch_program(arena, program);
    wf_traces traces;
    wf_trace_launch(tracer, arena, launch, target, threads, &traces);
    telling += check_placements(
        arena, program,
        &(wf_traced_launch){launch, threads, &traces,
                            wf_describe_machine(target, assumptions)});
  }
  print_message("a nearer placement adds outcomes to %d programs\n", telling);
  assert_true(telling > 0);
  wf_free_tracer(tracer);
  wf_free_backend(backend);
  wf_arena_free(arena);
  wf_arena_free(lasting);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_relaxed_placement_has_every_outcome),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

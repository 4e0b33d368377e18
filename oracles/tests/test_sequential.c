// Generated programs against sequential runs of their source: traced code
// computes what the source does, and the hardware model admits every outcome
// that an interleaving gives, so that it is not vacuous.
#include "bench/fidelity.h"
#include "bench/sequential.h"
#include "generate/generate.h"
#include "hardware/outcomes.h"
#include "program/litmus.h"
#include "program/to_graph.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static wf_targets all_targets(wf_arena *arena) {
  wf_targets targets = {0};
  wf_error error;
  assert_true(wf_parse_targets(arena, "all", &targets, &error));
  return targets;
}

static void check_fidelity(wf_backend_options options, int stride, int count) {
  wf_error error;
  wf_backend *backend = wf_new_backend(&options, &error);
  if (!backend && options.llc)
    skip();
  assert_non_null(backend);
  wf_arena *arena = wf_arena_new();
  wf_targets targets = all_targets(arena);
  wf_text log = {.arena = arena};
  wf_fidelity totals = {0};
  for (int t = 0; t < targets.count; t += stride)
    wf_measure_fidelity(backend, &targets.items[t], (uint64_t)t, count, &totals,
                        &log);
  assert_true(totals.programs > count);
  if (totals.unfaithful || totals.wrong_code ||
      totals.inconclusive > totals.programs / 100)
    fail_msg("%s", wf_text_string(&log));
  wf_free_backend(backend);
  wf_arena_free(arena);
}

static void the_engines_code_is_followed(void **state) {
  (void)state;
  check_fidelity((wf_backend_options){0}, 1, 300);
}

static void llcs_code_is_followed(void **state) {
  (void)state;
  check_fidelity((wf_backend_options){.llc = "llc-22"}, 1, 12);
  check_fidelity((wf_backend_options){.llc = "llc-22", .llc_args = "-O0"}, 2,
                 8);
  check_fidelity(
      (wf_backend_options){.llc = "llc-22", .llc_args = "-global-isel"}, 3, 8);
}

static bool contains(const wf_outcomes *outcomes, const uint32_t *values,
                     int count) {
  for (int i = 0; i < outcomes->count; i++)
    if (!memcmp(outcomes->items[i].values, values,
                (size_t)count * sizeof *values))
      return true;
  return false;
}

// Returns how many interleavings it checked.
static int check_interleavings(wf_arena *arena, wf_random *random,
                               const wf_program *program,
                               const wf_traced_launch *subject) {
  const wf_launch *launch = subject->launch;
  wf_placements placements = {0};
  wf_outcomes admitted = {0};
  if (subject->traces->status != WF_TRACED ||
      !wf_list_placements(arena, &subject->machine, launch, &placements) ||
      !wf_list_hardware_outcomes(
          arena, subject,
          placements.items[wf_random_below(random, placements.count)],
          &admitted))
    return 0;
  int checked = 0, slots = subject->launch->slots.count;
  uint32_t *values = WF_NEW(arena, uint32_t, slots);
  for (; checked < 40 &&
         wf_run_interleaved(arena, random, program, subject->launch, values);
       checked++)
    if (!contains(&admitted, values, slots)) {
      wf_text text = {.arena = arena};
      wf_print_outcome(&text, subject->launch, (wf_outcome){.values = values});
      wf_append(&text, "\n");
      wf_print_litmus(&text, program);
      fail_msg("%s does not admit %s", subject->machine.device.target.name,
               wf_text_string(&text));
    }
  return checked;
}

static void every_interleaving_is_admitted(void **state) {
  (void)state;
  enum { PROGRAMS = 3000 };
  wf_arena *lasting = wf_arena_new(), *arena = wf_arena_new();
  wf_error error;
  wf_backend *backend = wf_new_backend(&(wf_backend_options){0}, &error);
  assert_non_null(backend);
  wf_tracer *tracer = wf_new_tracer();
  wf_targets targets = all_targets(lasting);
  wf_random random = {1};
  int covered = 0, interleavings = 0;
  for (int i = 0; i < PROGRAMS; i++) {
    wf_arena_reset(arena);
    const wf_target *target = &targets.items[i % targets.count];
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    const wf_program *program = wf_generate(arena, &random, &swarm);
    wf_lowered lowered = wf_lower_one(backend, arena, target, program);
    assert_int_equal(lowered.status, WF_LOWERED);
    const wf_launch *launch = wf_launch_program(arena, program);
    wf_traces traces;
    wf_trace_launch(tracer, arena, launch, target, lowered.threads, &traces);
    int checked = check_interleavings(
        arena, &random, program,
        &(wf_traced_launch){launch, lowered.threads, &traces,
                            wf_describe_machine(target, (wf_assumptions){0})});
    covered += checked > 0;
    interleavings += checked;
  }
  print_message("%d interleavings of %d programs\n", interleavings, covered);
  assert_true(covered > PROGRAMS * 9 / 10);
  wf_free_tracer(tracer);
  wf_free_backend(backend);
  wf_arena_free(arena);
  wf_arena_free(lasting);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_engines_code_is_followed),
      cmocka_unit_test(llcs_code_is_followed),
      cmocka_unit_test(every_interleaving_is_admitted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

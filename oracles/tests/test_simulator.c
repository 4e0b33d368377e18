// The hardware model's axioms against an operational machine: on random
// programs they must give the same sets of outcomes. The environment variable
// WAVEFENCE_SIMULATED_PROGRAMS asks for more programs.
#include "hardware/outcomes.h"
#include "oracles/tests/simulated_case.h"
#include "program/litmus.h"
#include "program/to_graph.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { PROGRAMS = 1000, STATE_LIMIT = 50000 };

typedef struct comparison {
  wf_arena *arena;
  wf_assumptions assumptions;
  bool quiet;
  sim_case made;
  const wf_program *program;
  const wf_launch *launch;
  wf_outcomes axiomatic, operational;
} comparison;

static void ask_axioms(comparison *c, wf_tracer *tracer) {
  wf_error error;
  wf_target target;
  wf_module module;
  c->program = wf_read_litmus(c->arena, "litmus", c->made.litmus, &error);
  if (!c->program || !wf_parse_target(c->made.target, &target, &error) ||
      !wf_read_assembly(c->arena, "assembly", c->made.assembly, &target,
                        &module, &error)) {
    fail_msg("%s\n%s%s", error.message, c->made.litmus, c->made.assembly);
    return;
  }
  int count = c->program->threads.count;
  wf_code threads[SIM_WAVES];
  for (int t = 0; t < count; t++)
    assert_true(wf_extract_code(c->arena, &module,
                                wf_format(c->arena, "P%d", t), &threads[t]));
  c->launch = wf_launch_program(c->arena, c->program);
  wf_traces traces;
  wf_trace_launch(tracer, c->arena, c->launch, &target, threads, &traces);
  if (traces.status != WF_TRACED)
    fail_msg("%s\n%s", traces.reason, c->made.assembly);
  wf_traced_launch subject = {c->launch, threads, &traces,
                              wf_describe_machine(&target, c->assumptions)};
  assert_true(wf_list_hardware_outcomes(
      c->arena, &subject,
      (wf_placement){.levels = c->made.placement, .threads = count},
      &c->axiomatic));
}

static wf_outcome in_layout(const comparison *c, const sim_outcome *outcome) {
  uint32_t *values = WF_NEW(c->arena, uint32_t, c->launch->slots.count);
  for (int i = 0; i < c->launch->slots.count; i++) {
    const wf_slot *slot = &c->launch->slots.items[i];
    values[i] = slot->kind == WF_SLOT_REGISTER ? outcome->read[slot->index]
                : slot->index == SIM_LDS_WORD  ? outcome->lds[slot->thread]
                                               : outcome->globals[slot->index];
  }
  return (wf_outcome){.values = values};
}

// Prints those of `some` that are not among `others`.
static int count_extra(const comparison *c, const wf_outcomes *some,
                       const wf_outcomes *others, const char *whose) {
  size_t size = (size_t)c->launch->slots.count * sizeof(uint32_t);
  int extra = 0;
  for (int i = 0; i < some->count; i++) {
    bool found = false;
    for (int j = 0; j < others->count && !found; j++)
      found = !memcmp(some->items[i].values, others->items[j].values, size);
    if (found)
      continue;
    wf_text text = {.arena = c->arena};
    wf_print_outcome(&text, c->launch, some->items[i]);
    if (!c->quiet)
      print_message("only the %s: %s\n", whose, wf_text_string(&text));
    extra++;
  }
  return extra;
}

static void print_case(const sim_case *made) {
  print_message("%s, shared levels", made->target);
  for (int i = 0; i < made->program.wave_count * made->program.wave_count; i++)
    print_message(" %d", made->placement[i]);
  print_message("\n%s", made->litmus);
  for (const char *line = made->assembly; *line; line = strchr(line, '\n') + 1)
    print_message("%.*s\n", (int)strcspn(line, "\n"), line);
}

typedef struct tally {
  int compared, too_large, differing, outcomes;
} tally;

// With other assumptions than the defaults, it stops at the first difference.
static tally compare(long programs, wf_assumptions assumptions) {
  wf_arena *arena = wf_arena_new();
  wf_tracer *tracer = wf_new_tracer();
  wf_random random = {1};
  tally t = {0};
  bool quiet = assumptions.on || assumptions.off;
  while (t.compared < programs && !(quiet && t.differing)) {
    wf_arena_reset(arena);
    comparison c = {.arena = arena, .assumptions = assumptions, .quiet = quiet};
    sim_random_case(arena, &random, &c.made);
    sim_outcomes simulated = {0};
    if (!sim_explore(arena, &c.made.program, STATE_LIMIT, &simulated)) {
      t.too_large++;
      continue;
    }
    ask_axioms(&c, tracer);
    for (int i = 0; i < simulated.count; i++)
      *WF_PUSH(arena, &c.operational) = in_layout(&c, &simulated.items[i]);
    assert_true(c.operational.count > 0);
    if (count_extra(&c, &c.axiomatic, &c.operational, "axioms") +
        count_extra(&c, &c.operational, &c.axiomatic, "simulator")) {
      if (!quiet)
        print_case(&c.made);
      t.differing++;
    }
    t.compared++;
    t.outcomes += c.operational.count;
  }
  wf_free_tracer(tracer);
  wf_arena_free(arena);
  return t;
}

static void outcome_sets_are_equal(void **state) {
  (void)state;
  const char *wanted = getenv("WAVEFENCE_SIMULATED_PROGRAMS");
  tally t = compare(wanted ? strtol(wanted, NULL, 10) : PROGRAMS,
                    (wf_assumptions){0});
  print_message("%d programs with %d outcomes, of which %d programs differ; %d "
                "more had over %d states\n",
                t.compared, t.outcomes, t.differing, t.too_large, STATE_LIMIT);
  assert_int_equal(t.differing, 0);
  assert_true(t.too_large <= t.compared / 10);
}

// The comparison can fail: each of these changes to the axioms shows.
static void other_axioms_differ(void **state) {
  (void)state;
  static const wf_assumption changes[] = {
      WF_ASSUME_ISSUE_ORDER,          WF_ASSUME_WRITEBACK_COVERS_STORES,
      WF_ASSUME_CU_COMPLETION,        WF_ASSUME_STORE_ACK_AT_L2,
      WF_ASSUME_BYPASS_NO_FORWARDING, WF_ASSUME_BYPASS_REFRESHES};
  for (int i = 0; i < WF_COUNT(changes); i++) {
    tally t =
        compare(PROGRAMS, wf_assuming((wf_assumptions){0}, changes[i], false));
    if (!t.differing)
      fail_msg("no program needs %s", wf_assumption_name(changes[i]));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(outcome_sets_are_equal),
                                     cmocka_unit_test(other_axioms_differ)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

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
                : slot->index >= SIM_GLOBALS
                    ? outcome->lds[slot->thread][slot->index - SIM_GLOBALS]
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

// The comparison can fail: each of these changes to the axioms shows in it.
static const struct {
  wf_assumption assumption;
  bool on;
} changes[] = {{WF_ASSUME_ISSUE_ORDER, false},
               {WF_ASSUME_ISSUE_ORDER, true},
               {WF_ASSUME_WRITEBACK_COVERS_STORES, false},
               {WF_ASSUME_WRITEBACK_COVERS_STORES, true},
               {WF_ASSUME_CU_COMPLETION, false},
               {WF_ASSUME_STORE_ACK_AT_L2, false},
               {WF_ASSUME_BYPASS_NO_FORWARDING, false},
               {WF_ASSUME_BYPASS_REFRESHES, false},
               {WF_ASSUME_DMA_IN_ORDER, false},
               {WF_ASSUME_INVALIDATE_IN_ORDER, true},
               {WF_ASSUME_CU_REQUESTS_IN_ORDER, true},
               {WF_ASSUME_PENDING_STORES_UNSEEN, false},
               {WF_ASSUME_WRITEBACK_FOLLOWS_READS, true},
               {WF_ASSUME_LDS_IN_ORDER, true}};

typedef struct tally {
  int compared, too_large, differing, outcomes;
  int loose; // besides those compared
  int with_path[SIM_COPY + 1], on_gfx1250;
  bool shown[WF_COUNT(changes)];
} tally;

static void count_case(tally *t, const comparison *c) {
  if (c->made.is_loose) {
    t->loose++;
    return;
  }
  t->compared++;
  t->outcomes += c->operational.count;
  t->on_gfx1250 += c->made.program.has_wgp_cache;
  for (int path = 0; path < WF_COUNT(t->with_path); path++)
    t->with_path[path] += (int)(c->made.paths >> path & 1);
}

static bool differs(const comparison *c) {
  int extra = count_extra(c, &c->operational, &c->axiomatic, "simulator");
  if (!c->made.is_loose)
    extra += count_extra(c, &c->axiomatic, &c->operational, "axioms");
  return extra > 0;
}

static void compare_one(tally *t, comparison *c, wf_tracer *tracer) {
  sim_outcomes simulated = {0};
  if (!sim_explore(c->arena, &c->made.program, STATE_LIMIT, &simulated)) {
    t->too_large++;
    return;
  }
  assert_true(simulated.count > 0);
  ask_axioms(c, tracer);
  for (int i = 0; i < simulated.count; i++)
    *WF_PUSH(c->arena, &c->operational) = in_layout(c, &simulated.items[i]);
  count_case(t, c);
  if (differs(c)) {
    print_case(&c->made);
    t->differing++;
  }
  c->quiet = true;
  for (int i = 0; i < WF_COUNT(changes); i++) {
    if (t->shown[i])
      continue;
    c->assumptions =
        wf_assuming((wf_assumptions){0}, changes[i].assumption, changes[i].on);
    ask_axioms(c, tracer);
    t->shown[i] = differs(c);
  }
}

static tally compare(long programs) {
  wf_arena *arena = wf_arena_new();
  wf_tracer *tracer = wf_new_tracer();
  wf_random random = {1};
  tally t = {0};
  while (t.compared < programs) {
    wf_arena_reset(arena);
    comparison c = {.arena = arena};
    sim_random_case(arena, &random, &c.made);
    compare_one(&t, &c, tracer);
  }
  wf_free_tracer(tracer);
  wf_arena_free(arena);
  return t;
}

static void outcome_sets_are_equal(void **state) {
  (void)state;
  const char *wanted = getenv("WAVEFENCE_SIMULATED_PROGRAMS");
  tally t = compare(wanted ? strtol(wanted, NULL, 10) : PROGRAMS);
  print_message("%d programs with %d outcomes, of which %d programs differ; %d "
                "more had over %d states\n",
                t.compared, t.outcomes, t.differing, t.too_large, STATE_LIMIT);
  print_message(
      "%d have a flat access, %d a scalar one and %d a copy; %d are for "
      "gfx1250. In %d more the axioms may allow more, but not less\n",
      t.with_path[SIM_FLAT], t.with_path[SIM_SCALAR], t.with_path[SIM_COPY],
      t.on_gfx1250, t.loose);
  assert_int_equal(t.differing, 0);
  assert_true(t.too_large <= t.compared / 10 && t.loose <= t.compared / 10);
  for (int path = 0; path < WF_COUNT(t.with_path); path++)
    assert_true(t.with_path[path] >= t.compared / 20);
  for (int i = 0; i < WF_COUNT(changes); i++)
    if (!t.shown[i])
      fail_msg("no program shows %s%s", changes[i].on ? "" : "no-",
               wf_assumption_name(changes[i].assumption));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(outcome_sets_are_equal)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

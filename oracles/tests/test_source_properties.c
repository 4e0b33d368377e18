// What must hold of the source model on any program. The programs are seeded,
// and dense in races: every statement is drawn over four locations.
#include "base/random.h"
#include "program/litmus.h"
#include "program/to_graph.h"
#include "source/source.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct trial {
  wf_arena *arena;
  wf_solver *solver;
  wf_random random;
  wf_program *program;
  const wf_launch *launch;
  bool kernels; // it draws spin loops, arrays, marks and the like too
} trial;

#define PICK(t, ...)                                                           \
  ((const char *[]){__VA_ARGS__})[wf_random_below(                             \
      &(t)->random, WF_COUNT(((const char *[]){__VA_ARGS__})))]

static void write_scope(trial *t, wf_text *text) {
  wf_append(text, PICK(t, " wavefront", " workgroup", " workgroup", " agent",
                       " agent", " system", " system"));
  wf_append(text, PICK(t, "", "", "", "", "", "-one-as"));
}

static void write_access(trial *t, wf_text *text, const char *ordering,
                         int values) {
  wf_append(text, ordering);
  if (*ordering)
    write_scope(t, text);
  wf_append(text, PICK(t, " x", " x", " y", " y", " l", " m"));
  for (int i = 0; i < values; i++)
    wf_append(text, PICK(t, ", 0", ", 1", ", 1", ", 2", ", -1", ", r0"));
}

static void write_kernel_statement(trial *t, wf_text *text) {
  static const char *const statements[] = {
      "do { r0 = load acquire agent x } while r0 = 0",
      "do { r0 = load monotonic workgroup y } while r0 > 1",
      "do { r0 = atomicrmw xchg acquire agent y, 1 } while r0 != 1",
      "do { r0, r1 = cmpxchg weak acquire acquire x, 0, 1 } while r1 = 0",
      "do { r0, r1 = cmpxchg seq_cst monotonic z, r0, 1 } while r1 = 0",
      "r0 = r0 + 1",
      "r0 = r0 & 1",
      "store monotonic a[r0], 2",
      "store b64 release a[0], 1",
      "r1 = load b64 acquire a[0]",
      "r0 = load b8 x",
      "atomicrmw fadd monotonic x, 1.0",
      "atomicrmw udec_wrap monotonic y, 2",
      "dma async l, y; asyncmark",
      "dma async x, m",
      "asyncmark; wait asyncmark(1)",
      "fence release; barrier signal; r2 = load l; barrier wait; fence acquire",
      "store av agent x, 2",
      "r1 = load av workgroup x",
      "store release av(none) y, 2",
      "r0 = load acquire av(none) y"};
  wf_appendf(text, "%s\n",
             statements[wf_random_below(&t->random, WF_COUNT(statements))]);
}

static void write_statement(trial *t, wf_text *text, bool may_nest) {
  if (t->kernels && !wf_random_below(&t->random, 3)) {
    write_kernel_statement(t, text);
    return;
  }
  int kind = wf_random_below(&t->random, may_nest ? 21 : 18);
  if (kind < 5) {
    wf_append(text, PICK(t, "r0 = load ", "r1 = load ", "r2 = load "));
    write_access(
        t, text,
        PICK(t, "", "unordered", "monotonic", "acquire", "acquire", "seq_cst"),
        0);
  } else if (kind < 10) {
    wf_append(text, "store ");
    write_access(
        t, text,
        PICK(t, "", "unordered", "monotonic", "release", "release", "seq_cst"),
        1);
  } else if (kind < 12) {
    wf_appendf(
        text, "r1 = atomicrmw %s ",
        wf_rmw_name((wf_rmw)wf_random_below(&t->random, WF_BASIC_RMW_COUNT)));
    write_access(t, text, PICK(t, "monotonic", "acq_rel", "seq_cst"), 1);
  } else if (kind < 13) {
    wf_append(text, "r0 = cmpxchg ");
    write_access(t, text, PICK(t, "release monotonic", "seq_cst acquire"), 2);
  } else if (kind < 16) {
    wf_append(text, PICK(t, "fence acquire", "fence release", "fence seq_cst"));
    write_scope(t, text);
    wf_append(text, PICK(t, "", "", "", " as(local)", " as(global)"));
  } else if (kind < 18) {
    wf_append(text, PICK(t, "barrier", "fence release; barrier; fence acquire",
                         "dma l, x", "dma l, y", "r2 = sample y"));
  } else {
    wf_append(text, PICK(t, "if r0 = 1 {", "if r0 != 0 {", "if choice {"));
    write_statement(t, text, false);
    wf_append(text, "}");
  }
  wf_append(text, "\n");
}

static void next_program(trial *t) {
  wf_arena_reset(t->arena);
  wf_text text = {.arena = t->arena};
  wf_append(&text, "AMDGPU random\n{ global x, y = 1, z, a[2]; local l, m }\n");
  int threads = 2 + wf_random_below(&t->random, 2);
  for (int i = 0; i < threads; i++) {
    wf_appendf(&text, "P%d @ agent 0, wg %s { r0 = 0\n", i,
               PICK(t, "0", "0", "1"));
    for (int left = 2 + wf_random_below(&t->random, 3); left > 0; left--)
      write_statement(t, &text, true);
    wf_append(&text, "}\n");
  }
  wf_append(&text, PICK(t, "exists (0:r0=0 /\\ ~1:r1=1)", "forall (x=1)",
                        "exists (1:r0=1 \\/ y=2 /\\ 0:r2=0)"));
  wf_error error;
  t->program = wf_read_litmus(t->arena, "random", text.data, &error);
  if (!t->program)
    fail_msg("%s\n%s", error.message, text.data);
  t->launch = wf_launch_program(t->arena, t->program);
}

static void require(const trial *t, bool holds, const char *property) {
  if (holds)
    return;
  wf_text text = {.arena = t->arena};
  wf_print_litmus(&text, t->program);
  fail_msg("not true that %s:\n%s", property, text.data);
}

static wf_allowed ask(trial *t, wf_solver_kind kind,
                      wf_observation *observation) {
  wf_source_options options = {.solver = t->solver, .kind = kind};
  wf_proposition proposition =
      wf_program_proposition(t->arena, t->program, t->launch);
  wf_allowed allowed;
  wf_error error = {""};
  bool answered =
      observation
          ? wf_source_observe(t->arena, t->launch, &proposition, &options,
                              &allowed, observation, &error)
          : wf_source_outcomes(t->arena, t->launch, &options, &allowed, &error);
  require(t, answered, error.message);
  return allowed;
}

static bool same_races(const wf_allowed *a, const wf_allowed *b) {
  return a->racing_reads.count == b->racing_reads.count &&
         a->undefined_control == b->undefined_control;
}

// WAVEFENCE_TEST_SCALE=100 makes a longer run of it.
static int scaled(int count) {
  const char *scale = getenv("WAVEFENCE_TEST_SCALE");
  return scale ? count * (int)strtol(scale, NULL, 10) : count;
}

static void the_two_solvers_agree(void **state) {
  trial *t = *state;
  for (int i = 0; i < scaled(250); i++) {
    t->kernels = i % 2;
    next_program(t);
    t->kernels = false;
    wf_allowed native = ask(t, WF_SOLVER_NATIVE, NULL);
    wf_allowed z3 = ask(t, WF_SOLVER_Z3, NULL);
    require(t,
            native.outcomes.count == z3.outcomes.count &&
                wf_covers_outcomes(t->launch, &native.outcomes, &z3.outcomes) &&
                wf_covers_outcomes(t->launch, &z3.outcomes, &native.outcomes),
            "the outcomes are the same");
    wf_observation seen[2];
    wf_allowed directed = ask(t, WF_SOLVER_NATIVE, &seen[0]);
    wf_allowed directed_z3 = ask(t, WF_SOLVER_Z3, &seen[1]);
    require(t,
            seen[0] == seen[1] &&
                directed.writes_race == directed_z3.writes_race,
            "the observation is the same");
    require(t,
            same_races(&native, &z3) && same_races(&native, &directed) &&
                same_races(&native, &directed_z3),
            "the races are the same");
  }
}

typedef struct machine {
  uint32_t *slots;
  uint32_t registers[3][WF_MAX_REGISTERS];
  int next[3], choices[3], barriers[3];
} machine;

static uint32_t value_of(const machine *m, int thread, wf_program_value value) {
  return value.kind == WF_VALUE_REGISTER ? m->registers[thread][value.number]
                                         : value.number;
}

static void access_memory(const trial *t, machine *m, int thread,
                          const wf_statement *s) {
  uint32_t *cell = &m->slots[wf_cell_at(t->launch, thread,
                                        (wf_address){.object = s->location})];
  uint32_t old = *cell;
  if (s->operation == WF_DMA)
    m->slots[wf_cell_at(t->launch, thread,
                        (wf_address){.object = s->destination})] = old;
  if (s->operation == WF_STORE || s->operation == WF_ATOMICRMW ||
      (s->operation == WF_CMPXCHG && old == value_of(m, thread, s->expected)))
    *cell = wf_apply_rmw(s->rmw, old, value_of(m, thread, s->value));
  if (s->result != WF_NO_REGISTER)
    m->registers[thread][s->result] = old;
}

static bool has_ended(const trial *t, const machine *m, int thread) {
  return m->next[thread] == t->program->threads.items[thread].statements.count;
}

static void step(trial *t, machine *m, int thread) {
  for (int i = 0; i < t->program->threads.count; i++)
    if (!has_ended(t, m, i) && m->barriers[i] < m->barriers[thread] &&
        wf_scope_holds(t->program, WF_WORKGROUP, thread, i))
      return;
  const wf_thread *code = &t->program->threads.items[thread];
  const wf_statement *s = &code->statements.items[m->next[thread]];
  bool skips = false;
  if (wf_accesses_memory(s))
    access_memory(t, m, thread, s);
  m->barriers[thread] += s->operation == WF_BARRIER;
  if (s->operation == WF_IF)
    skips = (m->registers[thread][s->tested] == s->value.number) == s->negated;
  if (s->operation == WF_IF_CHOICE) {
    skips = wf_random_percent(&t->random, 50);
    m->slots[t->launch->first_slot[thread] + m->choices[thread]++] = !skips;
  }
  m->next[thread] =
      1 + (skips ? wf_matching_end(code, m->next[thread]) : m->next[thread]);
}

// One statement at a time, on one memory, in a random order of threads.
static wf_outcome interleave(trial *t) {
  const wf_slot *slots = t->launch->slots.items;
  machine m = {.slots = WF_NEW(t->arena, uint32_t, t->launch->slots.count)};
  for (int i = 0; i < t->launch->slots.count; i++)
    if (slots[i].kind == WF_SLOT_MEMORY)
      m.slots[i] = t->program->locations.items[slots[i].index].initial;
  for (int running = t->program->threads.count; running > 0;) {
    int thread = wf_random_below(&t->random, t->program->threads.count);
    if (has_ended(t, &m, thread))
      continue;
    step(t, &m, thread);
    running -= has_ended(t, &m, thread);
  }
  for (int i = 0; i < t->launch->slots.count; i++)
    if (slots[i].kind == WF_SLOT_REGISTER)
      m.slots[i] = m.registers[slots[i].thread][slots[i].index];
  return (wf_outcome){m.slots, NULL};
}

static void every_interleaving_is_allowed(void **state) {
  trial *t = *state;
  for (int i = 0; i < scaled(3000); i++) {
    next_program(t);
    wf_allowed allowed = ask(t, WF_SOLVER_NATIVE, NULL);
    wf_outcomes runs = {0};
    for (int j = 0; j < 20; j++)
      *WF_PUSH(t->arena, &runs) = interleave(t);
    require(t, wf_covers_outcomes(t->launch, &allowed.outcomes, &runs),
            "every interleaving is allowed");
  }
}

static void strengthen(trial *t, wf_statement *statement) {
  bool plain_access =
      statement->operation == WF_LOAD || statement->operation == WF_STORE;
  if (statement->ordering == WF_PLAIN && !plain_access)
    return;
  if (wf_random_percent(&t->random, 30) || statement->ordering == WF_PLAIN)
    statement->ordering = WF_SEQ_CST;
  if (wf_random_percent(&t->random, 30))
    statement->scope = WF_SYSTEM;
  if (wf_random_percent(&t->random, 30)) {
    statement->one_as = false;
    statement->tag = 0;
  }
}

static void strengthening_allows_nothing_new(void **state) {
  trial *t = *state;
  for (int i = 0; i < scaled(3000); i++) {
    t->kernels = i % 2;
    next_program(t);
    t->kernels = false;
    wf_program *original = wf_copy_program(t->arena, t->program);
    wf_allowed weak = ask(t, WF_SOLVER_NATIVE, NULL);
    for (int j = 0; j < t->program->threads.count; j++) {
      wf_thread *thread = &t->program->threads.items[j];
      for (int k = 0; k < thread->statements.count; k++)
        strengthen(t, &thread->statements.items[k]);
    }
    wf_allowed strong = ask(t, WF_SOLVER_NATIVE, NULL);
    t->program = original;
    require(t, wf_covers_outcomes(t->launch, &weak.outcomes, &strong.outcomes),
            "a stronger program allows nothing new");
  }
}

// The fence brings in the relations of availability, and orders nothing.
static void untagged_operations_make_all_available(void **state) {
  trial *t = *state;
  wf_statement fence = wf_new_statement(WF_FENCE);
  fence.ordering = WF_ACQUIRE;
  fence.av_none = true;
  for (int i = 0; i < scaled(1000); i++) {
    next_program(t);
    wf_allowed plain = ask(t, WF_SOLVER_NATIVE, NULL);
    *WF_PUSH(t->arena, &t->program->threads.items[0].statements) = fence;
    t->launch = wf_launch_program(t->arena, t->program);
    wf_allowed tagged = ask(t, WF_SOLVER_NATIVE, NULL);
    require(
        t,
        wf_covers_outcomes(t->launch, &plain.outcomes, &tagged.outcomes) &&
            wf_covers_outcomes(t->launch, &tagged.outcomes, &plain.outcomes),
        "location order is happens-before");
  }
}

int main(void) {
  trial t = {.arena = wf_arena_new(), .solver = wf_new_solver()};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(the_two_solvers_agree, &t),
      cmocka_unit_test_prestate(every_interleaving_is_allowed, &t),
      cmocka_unit_test_prestate(untagged_operations_make_all_available, &t),
      cmocka_unit_test_prestate(strengthening_allows_nothing_new, &t),
  };
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  wf_free_solver(t.solver);
  wf_arena_free(t.arena);
  return failures;
}

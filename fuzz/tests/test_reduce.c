// The reducer and causes, on the faults of the design llvm-22.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "generate/generate.h"
#include "program/litmus.h"
#include "program/to_graph.h"
#include "reduce/match.h"
#include "reduce/reduce.h"
#include "source/source.h"

#include <string.h>

#define READER                                                                 \
  "P1 @ agent 0, wg 1 {\n r0 = load acquire agent flag\n"                      \
  " r1 = load monotonic agent data\n}\n"

// The loop's fault in P0, and the buffer's in P2.
static const char two_faults[] =
    "AMDGPU two { global data, flag, other, spare = 7; local tile; }\n"
    "P0 @ agent 0, wg 0 {\n"
    " r5 = load volatile spare\n"
    " repeat 3 {\n"
    "  store release system flat(flag), trip\n"
    "  store monotonic system data, trip\n"
    " }\n"
    " if choice { store tile, r5 }\n"
    " store monotonic agent other, 1\n"
    "}\n" READER "P2 @ agent 0, wg 2 {\n"
    " r0 = load monotonic agent buffer(other)\n fence seq_cst agent "
    "as(global)\n}\n";

typedef struct fixture {
  wf_arena *arena;
  wf_reducer reducer;
} fixture;

static int open_fixture(void **state) {
  wf_arena *arena = wf_arena_new();
  fixture *f = *state = WF_NEW(arena, fixture, 1);
  wf_error error;
  f->arena = arena;
  f->reducer =
      (wf_reducer){.backend = wf_new_backend(
                       &(wf_backend_options){.design = "llvm-22"}, &error),
                   .judge = wf_new_judge(&(wf_judge_options){0}),
                   .target = wf_family_target(WF_GFX10)};
  return !f->reducer.backend;
}

static int close_fixture(void **state) {
  fixture *f = *state;
  wf_free_backend(f->reducer.backend);
  wf_free_judge(f->reducer.judge);
  wf_arena_free(f->arena);
  return 0;
}

static const wf_program *read_test(const fixture *f, const char *text) {
  wf_error error;
  const wf_program *program = wf_read_litmus(f->arena, "test", text, &error);
  if (!program)
    fail_msg("%s", error.message);
  return program;
}

static wf_cause cause(const fixture *f, const char *text) {
  wf_cause parsed;
  wf_error error;
  assert_true(wf_parse_cause(f->arena, text, &parsed, &error));
  return parsed;
}

static wf_finding reduce(const fixture *f, const wf_program *program,
                         const char *signature) {
  wf_finding finding;
  wf_error error;
  if (!wf_reduce(&f->reducer, f->arena, program, signature, &finding, &error))
    fail_msg("%s", error.message);
  return finding;
}

static int races(const fixture *f, const wf_program *program) {
  const wf_launch *launch = wf_launch_program(f->arena, program);
  wf_source_options options = {.solver = wf_new_solver()};
  wf_allowed allowed;
  wf_error error;
  assert_true(wf_source_outcomes(f->arena, launch, &options, &allowed, &error));
  wf_free_solver(options.solver);
  return allowed.racing_reads.count;
}

static void spells_and_names_causes(void **state) {
  const fixture *f = *state;
  wf_cause read =
      cause(f, "wait:store with -O0, form=call, BUFFER, loop, -a=1,2");
  assert_string_equal(wf_spell_cause(f->arena, &read),
                      "wait:store with loop, buffer, form=call, -O0, -a=1,2");
  // Folders and lists of known causes keep these ids.
  read = cause(f, "scope:load with buffer");
  assert_string_equal(wf_cause_id(f->arena, &read), "scope-load-buffer-2e280e");
  read = cause(f, "../x with -y=/");
  assert_null(strpbrk(wf_cause_id(f->arena, &read), "./"));
  wf_error error;
  assert_false(wf_parse_cause(f->arena, "wait:store with lop", &read, &error));
  assert_non_null(strstr(error.message, "did you mean 'loop'"));
}

static void a_cause_does_not_cover_its_neighbours(void **state) {
  static const struct {
    const char *known, *found;
    bool covers;
  } rows[] = {
      {"wait:store", "wait:store with relay", true},
      {"wait:store", "wait:store with loop", false},
      {"wait:store", "wait:store with -O0", false},
      {"wait:store with relay", "wait:store", false},
      {"wait:store with relay", "wait:store with relay, tag", false},
      {"wait:store with loop", "wait:store", false},
      {"wait:store with loop", "wait:store with branch", false},
      {"wait:store with loop", "wait:load with loop", false},
      {"wait:store with loop", "wait:store with loop, flat", true},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_cause known = cause(*state, rows[i].known);
    wf_cause found = cause(*state, rows[i].found);
    if (wf_cause_covers(&known, &found) != rows[i].covers)
      fail_msg("'%s' against '%s'", rows[i].known, rows[i].found);
  }
}

static void tells_siblings_from_strangers(void **state) {
  static const struct {
    const char *first, *second;
    bool siblings;
  } rows[] = {
      {"wait:store with loop", "wait:lds with relay, loop", true},
      {"scope:load with buffer", "writeback with buffer", true},
      {"scope:load with buffer", "invalidate:load with loop, buffer", true},
      {"wait:store with loop", "wait:load with loop, tag", false},
      {"wait:store with loop", "wait:dma with loop", false},
      {"wait:store with loop", "hazard:load with loop", false},
      {"wait:store with loop", "wait:load with tag", false},
      {"wait:store with relay", "wait:load with relay", false},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_cause first = cause(*state, rows[i].first);
    wf_cause second = cause(*state, rows[i].second);
    assert_int_equal(wf_is_sibling_of(&second, &first), rows[i].siblings);
  }
}

static void keeps_each_of_two_faults(void **state) {
  const fixture *f = *state;
  const wf_program *program = read_test(f, two_faults);
  wf_verdict verdict =
      wf_try_program(&f->reducer, f->arena, program, WF_DEPTH_CAUSE, NULL);
  wf_strings causes = {0};
  for (int i = 0; i < verdict.faults.count; i++) {
    wf_finding finding = reduce(f, program, verdict.faults.items[i].signature);
    *WF_PUSH(f->arena, &causes) = finding.cause;
    assert_int_equal(finding.program->threads.count, 2);
    assert_in_range(wf_count_statements(finding.program), 2, 5);
  }
  assert_true(wf_has_word(&causes, "wait:store with loop"));
  assert_true(wf_has_word(&causes, "scope:load with buffer"));
}

static void refuses_a_fault_that_is_not_there(void **state) {
  const fixture *f = *state;
  wf_finding finding;
  wf_error error;
  assert_false(wf_reduce(&f->reducer, f->arena, read_test(f, two_faults),
                         "wait:dma", &finding, &error));
  wf_reducer late = f->reducer;
  late.deadline = 1e-9;
  assert_false(wf_reduce(&late, f->arena, read_test(f, two_faults),
                         "scope:load", &finding, &error));
  assert_non_null(strstr(error.message, "time ran out"));
}

static void matches_an_alarm_only_to_its_own_cause(void **state) {
  const fixture *f = *state;
  wf_litmus_alarm alarm = {read_test(f, two_faults), "scope:load", 2};
  wf_cause causes[] = {cause(f, "scope:load"), cause(f, "scope:load with loop"),
                       cause(f, "scope:load with buffer")};
  int match;
  causes[1].open = causes[2].open = false;
  wf_match_causes(&f->reducer, &alarm, 1, causes, 2, &match);
  assert_int_equal(match, -1);
  wf_match_causes(&f->reducer, &alarm, 1, causes, 3, &match);
  assert_int_equal(match, 2);
}

// Each result keeps its fault, adds no race, and cannot be reduced again.
static void reduces_generated_programs_to_a_fixed_point(void **state) {
  fixture *f = *state;
  wf_random random = {5};
  for (int reduced = 0; reduced < 30;) {
    f->reducer.target = wf_family_target(reduced % 2 ? WF_GFX942 : WF_GFX12);
    wf_swarm swarm = wf_pick_swarm(&random, &f->reducer.target, false);
    const wf_program *program = wf_generate(f->arena, &random, &swarm);
    wf_verdict verdict =
        wf_try_program(&f->reducer, f->arena, program, WF_DEPTH_CAUSE, NULL);
    if (!verdict.faults.count)
      continue;
    const char *signature = verdict.faults.items->signature;
    wf_finding finding = reduce(f, program, signature);
    assert_string_equal(finding.fault->signature, signature);
    assert_true(races(f, finding.program) <= races(f, program));
    wf_finding again = reduce(f, finding.program, signature);
    assert_string_equal(again.id, finding.id);
    assert_true(wf_hash_program(again.program) ==
                wf_hash_program(finding.program));
    reduced++;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(spells_and_names_causes),
      cmocka_unit_test(a_cause_does_not_cover_its_neighbours),
      cmocka_unit_test(tells_siblings_from_strangers),
      cmocka_unit_test(keeps_each_of_two_faults),
      cmocka_unit_test(refuses_a_fault_that_is_not_there),
      cmocka_unit_test(matches_an_alarm_only_to_its_own_cause),
      cmocka_unit_test(reduces_generated_programs_to_a_fixed_point),
  };
  return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}

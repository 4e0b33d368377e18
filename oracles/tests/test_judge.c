// The judge on the engine's code: every axiom and assumption bears on some
// verdict, and damaged code gets the right fault, story and repair.
#include "hardware/axioms.h"
#include "hardware/outcomes.h"
#include "oracles/tests/edited_code.h"
#include "pipeline/backend.h"
#include "program/to_graph.h"

// clang-format off
static const char message_passing[] = TEST("global data, flag;")
    P(0, 0, 0, "store data, 1; store release agent flag, 1")
    P(1, 0, 1, "r0 = load acquire agent flag; r1 = load data");
static const char workgroup_passing[] = TEST("global data; local flag;")
    P(0, 0, 0, "store data, 1; store release workgroup flag, 1")
    P(1, 0, 0, "r0 = load acquire workgroup flag; r1 = load data");
static const char counter[] = TEST("global x;")
    P(0, 0, 0, "r0 = atomicrmw add monotonic agent x, 1")
    P(1, 0, 1, "r0 = atomicrmw add monotonic agent x, 2");
static const char system_counter[] = TEST("global x;")
    P(0, 0, 0, "r0 = atomicrmw add monotonic x, 1")
    P(1, 1, 0, "r0 = atomicrmw add monotonic x, 2");
static const char own_global[] = TEST("global x;")
    P(0, 0, 0, "store x, 1; store x, 2; r0 = load x");
static const char read_read[] = TEST("global x;")
    P(0, 0, 0, "store monotonic agent x, 1")
    P(1, 0, 1, "r0 = load monotonic agent x; r1 = load monotonic agent x");
static const char own_lds[] = TEST("local x;")
    P(0, 0, 0, "store x, 1; r0 = load x");
static const char two_dmas[] = TEST("global a = 1, b = 2; local tile;")
    P(0, 0, 0, "dma tile, a; dma tile, b; r0 = load tile");
static const char dma_after_acquire[] = TEST("global source = 2; local tile, flag;")
    P(0, 0, 0, "store tile, 1; store release workgroup flag, 1")
    P(1, 0, 0, "r0 = load acquire workgroup flag; dma tile, source");
static const char barrier[] = TEST("local x;")
    P(0, 0, 0, "store x, 1; fence release workgroup; barrier")
    P(1, 0, 0, "barrier; fence acquire workgroup; r0 = load x");
static const char relay[] = TEST("global data, ready, flag;")
    P(0, 0, 0, "store data, 1; store release workgroup ready, 1")
    P(1, 0, 0, "r0 = load acquire workgroup ready; store release agent flag, 1")
    P(2, 0, 1, "r0 = load acquire agent flag; r1 = load data");
static const char relay_by_fence[] = TEST("global data, flag; local ready;")
    P(0, 0, 0, "store data, 1; store release workgroup ready, 1")
    P(1, 0, 0, "r0 = load monotonic workgroup ready; fence acq_rel agent; store monotonic agent flag, 1")
    P(2, 0, 1, "r0 = load acquire agent flag; r1 = load data");
static const char flat_then_ds[] = TEST("local data, flag;")
    P(0, 0, 0, "store flat(data), 1; store release workgroup-one-as flag, 1")
    P(1, 0, 0, "r0 = load acquire workgroup-one-as flag; r1 = load data");
static const char independent_reads[] = TEST("global x, y;")
    P(0, 0, 0, "store seq_cst agent x, 1")
    P(1, 0, 1, "store seq_cst agent y, 1")
    P(2, 0, 2, "r0 = load seq_cst agent x; r1 = load seq_cst agent y")
    P(3, 0, 3, "r0 = load seq_cst agent y; r1 = load seq_cst agent x");
static const char volatiles[] = TEST("global x, y;")
    P(0, 0, 0, "store volatile x, 1; store volatile y, 1");
static const char racy[] = TEST("global x;")
    P(0, 0, 0, "store x, 1")
    P(1, 0, 1, "r0 = load x");
// clang-format on

static void every_axiom_is_needed(void **state) {
  static const edited_code needs[WF_AXIOM_COUNT] = {
      [WF_AXIOM_ISSUE] = {.litmus = own_global, .target = "gfx900"},
      [WF_AXIOM_ARRIVAL] = {.litmus = own_global, .target = "gfx1250"},
      [WF_AXIOM_STORE] = {.litmus = message_passing, .target = "gfx900"},
      [WF_AXIOM_LOAD] = {.litmus = independent_reads, .target = "gfx1030"},

      [WF_AXIOM_WRITEBACK] = {.litmus = message_passing, .target = "gfx942"},
      [WF_AXIOM_WRITEBACK_ORDER] = {.litmus = relay_by_fence,
                                    .target = "gfx942",
                                    .design = "llvm-22",
                                    .from = "buffer_wbl2 sc1",
                                    .to = "buffer_wbl2 sc1\ns_waitcnt vmcnt(0)",
                                    .assume = "writeback-follows-reads"},
      [WF_AXIOM_CU_ORDER] = {.litmus = message_passing,
                             .target = "gfx1030",
                             .from = "s_waitcnt_vscnt",
                             .to = ";",
                             .assume = "cu-requests-in-order"},
      [WF_AXIOM_LDS_ORDER] = {.litmus = flat_then_ds,
                              .target = "gfx1030",
                              .design = "llvm-22",
                              .assume = "lds-in-order"},
      [WF_AXIOM_INVALIDATE] = {.litmus = message_passing, .target = "gfx900"},
      [WF_AXIOM_FIFO] = {.litmus = read_read, .target = "gfx900"},
      [WF_AXIOM_LDS] = {.litmus = barrier, .target = "gfx900"},
      [WF_AXIOM_DMA] = {.litmus = dma_after_acquire, .target = "gfx900"},
      [WF_AXIOM_DMA_ORDER] = {.litmus = two_dmas, .target = "gfx900"},
      [WF_AXIOM_WAIT] = {.litmus = message_passing, .target = "gfx900"},
      [WF_AXIOM_BARRIER] = {.litmus = barrier, .target = "gfx1200"},
      [WF_AXIOM_CU_COMPLETION] = {.litmus = relay,
                                  .target = "gfx900",
                                  .design = "llvm-22"},
      [WF_AXIOM_OUTCOME] = {.litmus = counter, .target = "gfx900"},
  };
  for (int axiom = 0; axiom < WF_AXIOM_COUNT; axiom++) {
    edited_code t = needs[axiom];
    if (axiom == WF_AXIOM_ATOMIC) // it bears only on racy atomics: see below
      continue;
    assert_int_equal(judge_edited(*state, t, WF_DEPTH_FULL).soundness,
                     WF_SOUND);
    t.dropped_axioms = 1U << axiom;
    if (judge_edited(*state, t, WF_DEPTH_SCREEN).soundness != WF_UNSOUND)
      fail_msg("nothing needs the axiom %s", wf_axiom_name((wf_axiom)axiom));
  }
}

static int count_outcomes(wf_arena *arena, uint32_t dropped_axioms) {
  static const char litmus[] =
      TEST("global x;") P(0, 0, 0, "r0 = atomicrmw xchg monotonic agent x, 1")
          P(1, 1, 0, "store x, 2");
  wf_error error;
  wf_target target = wf_family_target(WF_GFX12);
  const wf_program *program = wf_read_litmus(arena, "test", litmus, &error);
  wf_backend *backend = wf_new_backend(&(wf_backend_options){0}, &error);
  const wf_code *threads =
      wf_lower_one(backend, arena, &target, program).threads;
  const wf_launch *launch = wf_launch_program(arena, program);
  wf_tracer *tracer = wf_new_tracer();
  wf_traces traces;
  wf_trace_launch(tracer, arena, launch, &target, threads, &traces);
  wf_traced_launch subject = {
      launch, threads, &traces,
      wf_describe_machine(&target, (wf_assumptions){0})};
  subject.machine.dropped_axioms = dropped_axioms;
  wf_placements placements;
  wf_outcomes outcomes;
  assert_true(wf_list_placements(arena, &subject.machine, launch, &placements));
  assert_true(wf_list_hardware_outcomes(arena, &subject, placements.items[0],
                                        &outcomes));
  wf_free_tracer(tracer);
  wf_free_backend(backend);
  return outcomes.count;
}

// An exchange that is too narrow can lose the other agent's store, but cannot
// both read it and be overwritten by it.
static void an_atomic_writes_after_it_reads(void **state) {
  assert_int_equal(count_outcomes(*state, 0), 3);
  assert_int_equal(count_outcomes(*state, 1U << WF_AXIOM_ATOMIC), 4);
}

static void denying_an_assumption_turns_a_pass_into_a_finding(void **state) {
  static const edited_code cases[] = {
      {.litmus = workgroup_passing, .target = "gfx942", .assume = "no-A1"},
      {.litmus = message_passing, .target = "gfx942", .assume = "no-A2"},
      {.litmus = relay,
       .target = "gfx900",
       .design = "llvm-22",
       .assume = "no-A3"},
      {.litmus = message_passing, .target = "gfx1200", .assume = "no-A4"},
      {.litmus = independent_reads, .target = "gfx1030", .assume = "no-A5"},
      {.litmus = system_counter, .target = "gfx90a", .assume = "no-A6"},
      {.litmus = two_dmas, .target = "gfx900", .assume = "no-dma-in-order"},
      {.litmus = message_passing, .target = "gfx942", .assume = "no-A2,no-A4"},
      {.litmus = message_passing,
       .target = "gfx942",
       .assume = "no-invalidate-in-order"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++) {
    edited_code t = cases[i];
    if (judge_edited(*state, t, WF_DEPTH_FULL).soundness != WF_UNSOUND)
      fail_msg("%s changes nothing", t.assume);
    t.assume = NULL;
    assert_int_equal(judge_edited(*state, t, WF_DEPTH_FULL).soundness,
                     WF_SOUND);
  }
}

static bool story_says(const wf_witness *witness, const char *words) {
  for (int i = 0; i < witness->story.count; i++)
    if (strstr(witness->story.items[i], words))
      return true;
  return false;
}

static void damage_is_named_told_and_repaired(void **state) {
  static const struct {
    const char *litmus, *target, *from, *to, *signature, *story;
  } cases[] = {
      {message_passing, "gfx1030", "s_waitcnt_vscnt", ";", "wait:store",
       "still counted in vscnt"},
      {message_passing, "gfx1030", "buffer_gl1_inv", ";", "invalidate:load",
       "stale in GL1"},
      {message_passing, "gfx942", "buffer_wbl2", ";", "writeback",
       "still dirty in L2"},
      {message_passing, "gfx900", " glc", "", "scope:load", "stale in L1"},
      {system_counter, "gfx1200", "SCOPE_SYS", "SCOPE_DEV", "scope:atomic",
       "L2"},
      {two_dmas, "gfx942", "s_waitcnt vmcnt(0)", ";", "wait:dma",
       "still counted in vmcnt"},
      {volatiles, "gfx1200", "s_wait_storecnt", ";", "wait:store",
       "still counted in storecnt"},
      {racy, "gfx1200", "s_wait_loadcnt", ";", "hazard:load", "in flight"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++) {
    wf_verdict verdict = judge_edited(*state,
                                      (edited_code){.litmus = cases[i].litmus,
                                                    .target = cases[i].target,
                                                    .from = cases[i].from,
                                                    .to = cases[i].to},
                                      WF_DEPTH_FULL);
    assert_int_equal(verdict.faults.count, 1);
    assert_string_equal(verdict.faults.items[0].signature, cases[i].signature);
    if (!story_says(&verdict.faults.items[0].witness, cases[i].story))
      fail_msg("case %d: the story lacks '%s'", i, cases[i].story);
    assert_true(verdict.repair_rechecked);
  }
}

// Each of these also has an access that is promised nothing.
static void a_lost_bit_shows_beside_other_accesses(void **state) {
#define PAIR(writer, reader)                                                   \
  TEST("global x;") P(0, 0, 0, writer) P(1, 0, 1, reader)
#define STORE "store monotonic agent x, 1"
#define LOAD "r0 = load monotonic agent x"
  static const char *const programs[] = {
      PAIR(STORE, "repeat 2 {" LOAD "}\n r1 = load x"),
      PAIR(STORE, "repeat 2 {" LOAD "}\n atomicrmw or monotonic agent x, 2"),
      PAIR(STORE, LOAD "; atomicrmw add monotonic workgroup x, 0"),
      PAIR("store x, 2; if choice {" STORE "}", LOAD),
  };
  for (int i = 0; i < WF_COUNT(programs); i++) {
    edited_code t = {.litmus = programs[i], .target = "gfx900"};
    assert_int_equal(judge_edited(*state, t, WF_DEPTH_FULL).soundness,
                     WF_SOUND);
    t.from = " glc";
    t.to = "";
    wf_verdict verdict = judge_edited(*state, t, WF_DEPTH_FULL);
    assert_int_equal(verdict.soundness, WF_UNSOUND);
    assert_string_equal(verdict.faults.items[0].signature, "scope:load");
  }
}

static void a_witness_has_the_forbidden_cycle(void **state) {
  edited_code t = {.litmus = message_passing,
                   .target = "gfx900",
                   .from = "buffer_wbinvl1",
                   .to = ";"};
  const wf_fault *fault = judge_edited(*state, t, WF_DEPTH_FULL).faults.items;
  assert_string_equal(fault->outcome, "1:r0=1; 1:r1=0;");
  int in_cycle[WF_EDGE_BARRIER + 1] = {0};
  for (int i = 0; i < fault->witness.edges.count; i++)
    in_cycle[fault->witness.edges.items[i].kind] +=
        fault->witness.edges.items[i].in_cycle;
  assert_int_equal(in_cycle[WF_EDGE_PROGRAM_ORDER], 2);
  assert_int_equal(in_cycle[WF_EDGE_READS_FROM], 1);
  assert_int_equal(in_cycle[WF_EDGE_FROM_READ], 1);
}

static void a_dropped_store_is_wrong_code(void **state) {
  edited_code t = {
      .litmus = own_lds, .target = "gfx900", .from = "ds_write", .to = ";"};
  wf_verdict verdict = judge_edited(*state, t, WF_DEPTH_FULL);
  assert_int_equal(verdict.faults.items[0].kind, WF_FAULT_WRONG_CODE);
  assert_string_equal(verdict.faults.items[0].signature,
                      "wrong-code:lost-write");
  assert_false(verdict.repair_rechecked);
}

static void an_unknown_instruction_is_inconclusive(void **state) {
  edited_code t = {.litmus = message_passing,
                   .target = "gfx900",
                   .from = "buffer_wbinvl1_vol",
                   .to = "buffer_frobnicate"};
  assert_int_equal(judge_edited(*state, t, WF_DEPTH_FULL).soundness,
                   WF_INCONCLUSIVE);
}

static void a_race_alone_is_vacuous(void **state) {
  edited_code t = {.litmus = racy, .target = "gfx900"};
  assert_true(judge_edited(*state, t, WF_DEPTH_FULL).vacuous);
  t.litmus = message_passing;
  assert_false(judge_edited(*state, t, WF_DEPTH_FULL).vacuous);
  t.litmus = TEST("global x;") P(0, 0, 0, "store volatile x, 1");
  assert_false(judge_edited(*state, t, WF_DEPTH_FULL).vacuous);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_axiom_is_needed),
      cmocka_unit_test(an_atomic_writes_after_it_reads),
      cmocka_unit_test(denying_an_assumption_turns_a_pass_into_a_finding),
      cmocka_unit_test(damage_is_named_told_and_repaired),
      cmocka_unit_test(a_lost_bit_shows_beside_other_accesses),
      cmocka_unit_test(a_witness_has_the_forbidden_cycle),
      cmocka_unit_test(a_dropped_store_is_wrong_code),
      cmocka_unit_test(an_unknown_instruction_is_inconclusive),
      cmocka_unit_test(a_race_alone_is_vacuous),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

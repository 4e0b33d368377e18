// Kernel arguments, thread hashes, what targets run, and the IR's dialects.
#include "fixture.h"

#include "program/abi.h"
#include "program/ir.h"
#include "program/support.h"

static const char *ir_of(wf_arena *arena, const wf_program *program,
                         int major) {
  wf_text text = {.arena = arena};
  wf_target target = target_named("gfx1030");
  wf_print_ir(&text, program, &target, major);
  return wf_text_string(&text);
}

static void arguments_lie_in_order_at_their_alignment(void **state) {
  wf_program *program =
      thread_of(*state, "if choice { store y, 1 }\n"
                        "store y, 2; store uniform(z), 1; store s, 1\n"
                        "r0 = sample x; r1 = sample x; store flat(s), 1");
  static const wf_argument expected[] = {{WF_ARGUMENT_CHOICE, -1, 0, 0, 4},
                                         {WF_ARGUMENT_GLOBAL, 1, -1, 8, 8},
                                         {WF_ARGUMENT_IMAGE, 0, -1, 32, 32},
                                         {WF_ARGUMENT_SAMPLER, -1, -1, 64, 16},
                                         {WF_ARGUMENT_FLAT, 3, -1, 80, 8}};
  for (program->form = 0; program->form < 1 << WF_FORM_COUNT; program->form++) {
    wf_kernel_arguments arguments = wf_thread_arguments(*state, program, 0);
    assert_int_equal(arguments.count, WF_COUNT(expected));
    assert_memory_equal(arguments.items, expected, sizeof expected);
  }
}

static void hashes_are_equal_only_for_one_kernel(void **state) {
  static const struct {
    const char *first, *second;
    unsigned form;
    bool same;
  } pairs[] = {
      {"store x, 1; store y, 2", "store z, 1; store x, 2", 0, true},
      {"store x, 1; store y, 2", "store z, 1; store x, 2", WF_FORM_SYMBOLS,
       false},
      {"store x, 1; store y, 2", "store x, 1; store x, 2", 0, false},
      {"repeat 2 { store x, trip }", "repeat 3 { store x, trip }", 0, true},
      {"store s, 1", "store t, 1", 0, false},
      {"store flat(s), 1", "store flat(t), 1", 0, true},
      {"store flat(s), 1", "store flat(t), 1", WF_FORM_ADDRSPACECAST, false},
      {"store uniform(x), 1", "store uniform(y), 1", 0, false},
      {"dma s, x", "dma t, x", 0, false},
      {"fence release agent", "fence release agent as(local)", 0, false},
      {"r0 = load x", "r1 = load x", 0, false},
  };
  for (int i = 0; i < WF_COUNT(pairs); i++) {
    wf_program *first = thread_of(*state, pairs[i].first);
    wf_program *second = thread_of(*state, pairs[i].second);
    first->form = second->form = pairs[i].form;
    if ((wf_hash_thread(first, 0) == wf_hash_thread(second, 0)) !=
        pairs[i].same)
      fail_msg("%s against %s", pairs[i].first, pairs[i].second);
  }
}

static void a_target_refuses_what_it_lacks(void **state) {
  static const struct {
    const char *statement, *runs, *refuses, *reason;
  } rows[] = {
      {"dma s, x", "gfx1030", "gfx1100", "DMA"},
      {"dma s, buffer(x)", "gfx900", "gfx803", "DMA"},
      {"store s, 1", "gfx942", "gfx942+tgsplit", "LDS"},
      {"store flat(s), 1", "gfx90a", "gfx90a+tgsplit", "LDS"},
      {"barrier", "gfx90a", "gfx90a+tgsplit", "s_barrier"},
      {"store flat(x), 1", "gfx700", "gfx600", "flat"},
      {"r0 = sample x", "gfx1200", "gfx942", "sample"},
      {"r0 = bvh x", "gfx1013", "gfx1010", "BVH"},
      {"softwait dscnt(0)", "gfx1200", "gfx1100", "dscnt"},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    const wf_program *program = thread_of(*state, rows[i].statement);
    wf_target runs = target_named(rows[i].runs),
              refuses = target_named(rows[i].refuses);
    wf_error reason;
    assert_true(wf_target_runs(&runs, program, &reason));
    assert_false(wf_target_runs(&refuses, program, &reason));
    assert_holds(reason.message, rows[i].reason);
  }
}

static void a_release_is_not_given_what_it_cannot_say(void **state) {
  static const struct {
    const char *statement;
    int since;
  } rows[] = {{"dma s, x", 15},
              {"dma s, buffer(x)", 15},
              {"store buffer(x), 1", 19},
              {"fence acquire cluster", 22},
              {"atomicrmw uinc_wrap monotonic x, 1", 16},
              {"atomicrmw usub_sat monotonic x, 1", 20},
              {"dma async s, x", 23},
              {"asyncmark", 23},
              {"store av agent x, 1", 23}};
  wf_target target = target_named("gfx950");
  wf_error reason;
  for (int i = 0; i < WF_COUNT(rows); i++) {
    const wf_program *program = thread_of(*state, rows[i].statement);
    assert_true(wf_ir_expresses(program, &target, rows[i].since, &reason));
    assert_false(wf_ir_expresses(program, &target, rows[i].since - 1, &reason));
  }
  assert_false(wf_ir_expresses(thread_of(*state, "softwait vmcnt(0)"), &target,
                               22, &reason));
}

static void a_tag_has_the_name_that_the_release_reads(void **state) {
  const wf_program *program =
      thread_of(*state, "fence release one-as as(local)");
  assert_holds(ir_of(*state, program, 22),
               "fence syncscope(\"one-as\") release, !mmra");
  assert_holds(ir_of(*state, program, 22),
               "!\"amdgpu-synchronize-as\", !\"local\"");
  assert_holds(ir_of(*state, program, 21), "!\"amdgpu-as\", !\"local\"");
  assert_null(strstr(ir_of(*state, program, 18), "mmra"));
}

static void a_name_or_description_never_reaches_the_ir(void **state) {
  wf_program *program = thread_of(*state, "store x, 1");
  const char *plain = ir_of(*state, program, 22);
  program->name = "RUN:false";
  program->description = "\n@x = global i32 0";
  assert_string_equal(ir_of(*state, program, 22), plain);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_lie_in_order_at_their_alignment),
      cmocka_unit_test(hashes_are_equal_only_for_one_kernel),
      cmocka_unit_test(a_target_refuses_what_it_lacks),
      cmocka_unit_test(a_release_is_not_given_what_it_cannot_say),
      cmocka_unit_test(a_tag_has_the_name_that_the_release_reads),
      cmocka_unit_test(a_name_or_description_never_reaches_the_ir),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

// What the engine makes of small threads: each case gives the waits, the cache
// actions and, as a short word each, the accesses between them.
#include "engine/tests/fixture.h"
#include "lower/engine.h"

typedef struct lowering_case {
  const char *design; // a name, or YAML to add to `sound`
  const char *target, *statements, *expected;
} lowering_case;

static wf_engine *engine_for(wf_arena *arena, const char *design,
                             const char *target_name) {
  wf_error error;
  const wf_design *read =
      strchr(design, ':')
          ? wf_read_design(
                arena, "test.yaml",
                wf_format(arena, "format: 1\nextends: sound\n%s", design),
                &error)
          : wf_load_design(arena, design, &error);
  if (!read)
    fail_msg("%s", error.message);
  wf_target target = target_named(target_name);
  return wf_new_engine(arena, read, &target);
}

static void outline_instruction(wf_text *text, const wf_instruction *code) {
  static const char *const verbs[] = {[WF_VERB_LOAD] = "load",
                                      [WF_VERB_STORE] = "store",
                                      [WF_VERB_ATOMIC] = "rmw",
                                      [WF_VERB_SAMPLE] = "sample",
                                      [WF_VERB_BVH] = "bvh"};
  const wf_opcode *opcode = code->opcode;
  const char *gap = text->length ? " " : "";
  if (opcode->unit == WF_UNIT_WAIT) {
    for (int c = 0; c < WF_COUNTER_COUNT; c++)
      if (code->wait.counters >> c & 1)
        wf_appendf(text, "%s%s(%d)", text->length ? " " : "",
                   wf_counter_name((wf_counter)c), code->wait.count[c]);
  } else if (opcode->verb == WF_VERB_CACHE ||
             wf_starts_with(opcode->name, "s_wait")) {
    wf_append(text, gap);
    wf_print_instruction(text, code);
  } else if (code->bits & WF_BIT_LDS || strstr(opcode->name, "_lds")) {
    wf_appendf(text, "%sdma", gap);
  } else if (opcode->verb >= WF_VERB_LOAD && opcode->verb <= WF_VERB_BVH) {
    wf_appendf(text, "%s%s%s", gap,
               opcode->unit == WF_UNIT_DS     ? "ds-"
               : opcode->unit == WF_UNIT_SMEM ? "s-"
                                              : "",
               verbs[opcode->verb]);
  } else if (opcode->unit == WF_UNIT_LABEL) {
    wf_appendf(text, "%s|", gap);
  } else if (!strcmp(opcode->name, "use") ||
             wf_starts_with(opcode->name, "s_barrier")) {
    wf_appendf(text, "%s%s", gap, opcode->name);
  }
}

// From after the arguments are loaded, to before the registers are given out.
static const char *outline(wf_arena *arena, const wf_code *code) {
  const wf_instructions *body = &code->functions[0].instructions;
  wf_text text = {.arena = arena};
  for (int i = 0; i < body->count; i++) {
    const char *name = body->items[i].opcode->name;
    if (!strcmp(name, "pin"))
      text = (wf_text){.arena = arena};
    int next = i;
    while (body->items[next].opcode->unit == WF_UNIT_WAIT)
      next++;
    if (!strcmp(body->items[next].opcode->name, "out"))
      break;
    outline_instruction(&text, &body->items[i]);
  }
  return wf_text_string(&text);
}

static void check_cases(wf_arena *arena, const lowering_case *cases,
                        int count) {
  int wrong = 0;
  for (const lowering_case *c = cases; c < cases + count; c++) {
    char *lines = wf_format(arena, "%s", c->statements);
    for (char *at = lines; (at = strchr(at, ';'));)
      *at = '\n';
    wf_code code;
    wf_error error;
    assert_true(wf_engine_lower(engine_for(arena, c->design, c->target), arena,
                                thread_of(arena, lines), 0, &code, &error));
    const char *found = outline(arena, &code);
    if (strcmp(found, c->expected) != 0) {
      print_error("%s on %s: %s\n  gives    %s\n  expected %s\n", c->design,
                  c->target, c->statements, found, c->expected);
      wrong++;
    }
  }
  assert_int_equal(wrong, 0);
}

static void counts_are_the_weakest_that_are_safe(void **state) {
  static const lowering_case cases[] = {
      {"sound", "gfx900", "r0 = load x; store y, 1; use r0",
       "load store vmcnt(1) use"},
      {"sound", "gfx1030", "r0 = load x; store y, 1; use r0",
       "load store vmcnt(0) use"},
      {"sound", "gfx900", "r0 = load x; r1 = load flat(y); use r0",
       "load load vmcnt(0) use"},
      {"sound", "gfx1030", "r0 = load flat(x); r1 = load flat(y); use r0",
       "load load vmcnt(1) lgkmcnt(1) use"},
      {"sound", "gfx942",
       "r0 = load flat(x); store flat(s), 1; softwait lgkmcnt(1); use r0",
       "load store vmcnt(0) lgkmcnt(0) use"},
      {"sound", "gfx1200", "r0 = sample x; r1 = bvh y; r2 = load z; use r0",
       "sample bvh load samplecnt(0) use"},
      {"sound", "gfx900", "r0 = load x; if choice {; store y, 1; }; use r0",
       "load store | vmcnt(0) use"},
      {"sound", "gfx900",
       "r0 = load x; if choice {; store y, 1; } else {; store z, 1; }; use r0",
       "load store | store | vmcnt(1) use"},
      {"sound", "gfx900",
       "r0 = load x; r1 = load y; softwait vmcnt(1); store s, 1; "
       "softwait vmcnt(1); use r0",
       "load load vmcnt(1) ds-store use"},
      {"sound", "gfx942", "dma s, x; dma t, y; r0 = load s; r1 = load flat(z)",
       "dma dma vmcnt(1) ds-load vmcnt(0) load"},
      {"sound", "gfx942",
       "dma s, x; r0 = load y; fence release workgroup; barrier",
       "dma load vmcnt(1) s_barrier"},
      {"sound", "gfx1200", "store x, 1; fence release workgroup; barrier",
       "store storecnt(0) s_barrier_signal s_barrier_wait"},
      {"sound", "gfx1100+precise-memory", "store x, 1; store s, 1",
       "store vscnt(0) ds-store lgkmcnt(0)"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

static void counts_saturate(void **state) {
  wf_text statements = {.arena = *state}, expected = {.arena = *state};
  wf_append(&statements, "r0 = load s;");
  wf_append(&expected, "ds-load");
  for (int i = 0; i < 20; i++) {
    wf_append(&statements, "store t, 1;");
    wf_append(&expected, " ds-store");
  }
  wf_append(&statements, "use r0");
  wf_append(&expected, " lgkmcnt(14) use");
  check_cases(
      *state,
      &(lowering_case){"sound", "gfx900", statements.data, expected.data}, 1);
}

static void reused_registers_are_guarded(void **state) {
  static const lowering_case cases[] = {
      {"sound", "gfx1100", "r0 = load x; r0 = load y", "load load"},
      {"sound", "gfx1200", "r0 = load x; r0 = load y", "load loadcnt(0) load"},
      {"sound", "gfx1100", "r0 = sample x; r0 = load y",
       "sample vmcnt(0) load"},
      {"sound", "gfx1100", "r0 = sample x; r0 = sample y", "sample sample"},
      {"sound", "gfx1150", "r0 = sample x; r0 = sample y",
       "sample vmcnt(0) sample"},
      {"sound", "gfx600", "store x, 1; store y, 2; store z, 3",
       "store store expcnt(1) store"},
      {"sound", "gfx900", "store x, 1; store y, 2; store z, 3",
       "store store store"},
      {"sound", "gfx1250", "store x, 1; store y, 2; store z, 3",
       "store store xcnt(1) store"},
      {"sound", "gfx1250",
       "r0 = 1; store x, r0; r0 = atomicrmw add monotonic y, 2",
       "store xcnt(0) rmw"},
      {"llvm-22", "gfx1250",
       "r0 = 1; store x, r0; r0 = atomicrmw add monotonic y, 2", "store rmw"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

static void loops_reach_a_fixed_point(void **state) {
  static const char release[] = "repeat 2 {; store release agent x, trip; }";
  static const char dma[] = "repeat 2 {; fence release workgroup; dma s, x; }";
  static const lowering_case cases[] = {
      {"sound", "gfx900", release, "| vmcnt(0) store"},
      {"llvm-22", "gfx900", release, "| store"},
      {"waitcnt: {soft-waits: {consumed: never}}", "gfx900", release,
       "| vmcnt(0) lgkmcnt(0) store"},
      {"sound", "gfx942", dma, "| vmcnt(0) dma"},
      {"pseudos: {S_WAITCNT_lds_direct: {consumed: first-visit}}", "gfx942",
       dma, "| dma"},
      {"sound", "gfx900", "repeat 9 {; softwait vmcnt(5); store x, 1; }",
       "| vmcnt(5) store"},
      {"sound", "gfx900", "r0 = load x; repeat 2 {; store y, r0; }",
       "load vmcnt(0) | store"},
      {"waitcnt: {flush-before-loops: false}", "gfx900",
       "r0 = load x; repeat 2 {; store y, r0; }", "load | vmcnt(0) store"},
      {"sound", "gfx1200", "r0 = load s; repeat 2 {; store y, r0; }",
       "ds-load dscnt(0) | store"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

static void designs_need_no_code(void **state) {
  static const char deferred[] =
      "corpus/designs/examples/deferred-invalidate.yaml";
  static const char lazy[] = "corpus/designs/examples/skip-idle-writeback.yaml";
  static const lowering_case cases[] = {
      {deferred, "gfx942", "fence acquire agent; store x, 1; r0 = load y",
       "store buffer_inv sc1 load"},
      {deferred, "gfx942", "fence acquire agent; store x, 1", "store"},
      {deferred, "gfx942",
       "fence acquire agent; fence acquire agent; if choice {; r0 = load x; }; "
       "r1 = load y; r2 = load z",
       "buffer_inv sc1 load | buffer_inv sc1 load load"},
      {deferred, "gfx942", "repeat 2 {; r0 = load x; fence acquire agent; }",
       "| buffer_inv sc1 load vmcnt(0)"},
      {lazy, "gfx942", "store release agent x, 1", "store"},
      {lazy, "gfx942", "store y, 1; store release agent x, 1",
       "store buffer_wbl2 sc1 vmcnt(0) store"},
      {"always-soft-wait", "gfx942", "dma s, x; softwait expcnt(0); barrier",
       "dma vmcnt(0) s_barrier"},
      {"llvm-22", "gfx942", "fence acquire agent; r0 = load uniform(x)",
       "buffer_inv sc1 s-load lgkmcnt(0)"},
      {"llvm-22", "gfx942",
       "repeat 2 {; r0 = load uniform(x); store uniform(x), 1; }",
       "| load store"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

static void marks_retire_what_they_cover(void **state) {
  static const char two[] = "dma async s, x; asyncmark; dma async t, y; "
                            "asyncmark; wait asyncmark(1); r0 = load s";
  static const char empty[] =
      "dma async s, x; asyncmark; asyncmark; wait asyncmark(0); r0 = load s";
  static const lowering_case cases[] = {
      {"sound", "gfx950", two, "dma dma vmcnt(1) ds-load"},
      {"sound", "gfx1250", two, "dma dma asynccnt(1) ds-load"},
      {"asyncmark-skips-empty-mark", "gfx950", two, "dma dma vmcnt(1) ds-load"},
      {"sound", "gfx1250", "store z, 1; dma async s, x; store y, 2; store z, 3",
       "store dma store xcnt(1) store"},
      {"asyncmark", "gfx950", empty, "dma vmcnt(0) ds-load"},
      {"asyncmark-skips-empty-mark", "gfx950", empty, "dma ds-load"},
      {"sound", "gfx950",
       "dma async s, x; wait asyncmark(0); fence release workgroup; r0 = load "
       "s",
       "dma ds-load"},
      {"sound", "gfx950",
       "dma async s, x; asyncmark; store flat(y), 1; wait asyncmark(0); "
       "barrier",
       "dma store vmcnt(0) s_barrier"},
      {"sound", "gfx950",
       "dma async s, x; asyncmark; if choice {; dma async t, y; asyncmark; }; "
       "wait asyncmark(1); barrier",
       "dma dma | vmcnt(1) s_barrier"},
      {"sound", "gfx950",
       "repeat 9 {; dma async s, x; asyncmark; wait asyncmark(2); barrier; }",
       "| dma vmcnt(2) s_barrier"},
      {"sound", "gfx950",
       "repeat 9 {; dma async s, x; asyncmark; }; wait asyncmark(200); "
       "barrier",
       "| dma vmcnt(62) s_barrier"},
      {"sound", "gfx1250",
       "dma async s, x; asyncmark; dma async y, t; wait asyncmark(0); barrier",
       "dma dma asynccnt(0) s_barrier_signal s_barrier_wait"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

static void statements_of_real_kernels(void **state) {
  static const lowering_case cases[] = {
      {"sound", "gfx900",
       "do { r0 = load acquire agent x } while r0 != 1; store y, 1",
       "| load vmcnt(0) buffer_wbinvl1_vol store"},
      {"sound", "gfx900", "wait vmcnt(3); store y, 1", "vmcnt(3) store"},
      {"sound", "gfx900", "atomicrmw fadd monotonic x, 1",
       "load | vmcnt(0) rmw vmcnt(0)"},
      {"sound", "gfx942", "atomicrmw fadd monotonic x, 1", "rmw"},
      {"sound", "gfx1200", "barrier signal; store x, 1; barrier wait",
       "s_barrier_signal store s_barrier_wait"},
      {"sound", "gfx942", "store y, 1; fence acq_rel agent av(none)",
       "store buffer_wbl2 sc1 vmcnt(0) buffer_inv sc1"},
      {"av-none", "gfx942", "store y, 1; fence acq_rel agent av(none)",
       "store vmcnt(0)"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

static void rules_see_where_they_are(void **state) {
  static const char run[] =
      "r0 = load z; atomicrmw add monotonic x, 1; atomicrmw add monotonic y, 1";
  static const char reread[] = "r0 = load s; fence release workgroup; dma s, x";
  static const char first[] =
      "legalizer: {r: {when: {operation: store, not: {previous: {operation: "
      "[store, argument]}}}, before: wait vmcnt(9)}}";
  static const char padded[] = "corpus/designs/examples/pad-vmcnt.yaml";
  static const lowering_case cases[] = {
      {"sound", "gfx1250", run, "load xcnt(0) rmw xcnt(0) rmw"},
      {"xcnt-once-per-rmw-run", "gfx1250", run, "load xcnt(0) rmw rmw"},
      {first, "gfx900",
       "store x, 1; store y, 1; r0 = load z; store x, 1; if choice {; store y, "
       "1; }",
       "store store load vmcnt(9) store vmcnt(9) store |"},
      {"single-wave-demotion", "gfx942", reread, "ds-load dma"},
      {"single-wave-demotion-without-dma", "gfx942", reread,
       "ds-load lgkmcnt(0) dma"},
      {"single-wave-demotion-without-dma", "gfx942",
       "store s, 1; fence release workgroup; store x, 1", "ds-store store"},
      {"keep-soft-waits-in-loops", "gfx900",
       "fence release agent; repeat 2 {; store release agent x, 1; }",
       "| vmcnt(0) lgkmcnt(0) store"},
      {padded, "gfx942",
       "r0 = load x; if choice {; store y, 1; store z, 1; }; use r0",
       "load store store | buffer_inv buffer_inv | vmcnt(2) use"},
      {padded, "gfx942",
       "r0 = load x; if choice {; store y, 1; } else {; store s, 1; }; use r0",
       "load store | ds-store buffer_inv | vmcnt(1) use"},
      {"waitcnt: {rules: {r: {at: join, when: {in-loop: false}, after: retire "
       "store}}}",
       "gfx900", "if choice {; store y, 1; }; r0 = load x",
       "store | | vmcnt(0) load"},
      {"legalizer: {r: {when: {operation: barrier}, before: wait-alu "
       "vm_vsrc(0)}}",
       "gfx1030", "barrier", "s_waitcnt_depctr depctr_vm_vsrc(0) s_barrier"},
      {"legalizer: {r: {when: {operation: barrier}, before: wait-alu "
       "vm_vsrc(0)}}",
       "gfx942", "barrier", "s_barrier"},
  };
  check_cases(*state, cases, WF_COUNT(cases));
}

// The callee's instructions.
static const char *outline_callee(wf_arena *arena, const char *design,
                                  const char *statements) {
  wf_program *program = thread_of(arena, statements);
  wf_code code;
  wf_error error;
  program->form = WF_FORM_CALL;
  assert_true(wf_engine_lower(engine_for(arena, design, "gfx1200"), arena,
                              program, 0, &code, &error));
  assert_int_equal(code.count, 2);
  wf_text text = {.arena = arena};
  for (int i = 0; i < code.functions[1].instructions.count; i++)
    outline_instruction(&text, &code.functions[1].instructions.items[i]);
  return wf_text_string(&text);
}

static void the_waits_of_a_call_can_be_weakened(void **state) {
#define ENTRY "loadcnt(0) dscnt(0) expcnt(0) samplecnt(0) bvhcnt(0) kmcnt(0) "
#define STORES_TOO                                                             \
  "loadcnt(0) dscnt(0) expcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0) "
  static const char weaker[] = "no-invalidate-wait-at-return";
  assert_string_equal(outline_callee(*state, "sound", "fence acquire agent"),
                      STORES_TOO "global_inv scope:SCOPE_DEV loadcnt(0)");
  assert_string_equal(outline_callee(*state, weaker, "fence acquire agent"),
                      STORES_TOO "global_inv scope:SCOPE_DEV");
  assert_string_equal(outline_callee(*state, weaker, "r0 = load x"),
                      ENTRY "load loadcnt(0)");
  assert_string_equal(outline_callee(*state,
                                     "waitcnt: {rules: {r: {at: entry, when: "
                                     "{}, leaves: sample bvh load}}}",
                                     "store x, 1"),
                      "loadcnt(0) dscnt(0) expcnt(0) kmcnt(0) store");
}

static void the_pseudo_stage_names_rules_and_operands(void **state) {
  wf_text text = {.arena = *state};
  wf_error error;
  assert_true(wf_engine_print_pseudo(
      engine_for(*state, "fence-soft", "gfx942"), &text,
      thread_of(*state, "fence release workgroup as(local)"), &error));
  assert_holds(text.data, "soft-wait lgkmcnt(0) ; release-wait-lds\n");
  assert_holds(text.data, "S_WAITCNT_FENCE_soft ordering:release "
                          "scope:workgroup orders:only-local ; fence-soft\n");
}

static void a_hardened_softwait_is_kept(void **state) {
  wf_engine *engine = engine_for(*state, "sound", "gfx900");
  const wf_program *program = thread_of(*state, "softwait vmcnt(3)\nbarrier");
  wf_code code;
  wf_error error;
  assert_true(
      wf_engine_lower_hardened(engine, *state, program, 0, &code, &error));
  assert_string_equal(outline(*state, &code), "vmcnt(3) s_barrier");
  assert_true(wf_engine_lower(engine, *state, program, 0, &code, &error));
  assert_string_equal(outline(*state, &code), "s_barrier");
}

static void too_many_registers_are_refused(void **state) {
  wf_text statements = {.arena = *state};
  for (int i = 0; i < 70; i++)
    wf_appendf(&statements, "r%d = bvh x\n", i);
  wf_code code;
  wf_error error;
  assert_false(wf_engine_lower(engine_for(*state, "sound", "gfx1100"), *state,
                               thread_of(*state, statements.data), 0, &code,
                               &error));
  assert_holds(error.message, "limit of 256");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(counts_are_the_weakest_that_are_safe),
      cmocka_unit_test(counts_saturate),
      cmocka_unit_test(reused_registers_are_guarded),
      cmocka_unit_test(loops_reach_a_fixed_point),
      cmocka_unit_test(designs_need_no_code),
      cmocka_unit_test(marks_retire_what_they_cover),
      cmocka_unit_test(statements_of_real_kernels),
      cmocka_unit_test(rules_see_where_they_are),
      cmocka_unit_test(the_waits_of_a_call_can_be_weakened),
      cmocka_unit_test(the_pseudo_stage_names_rules_and_operands),
      cmocka_unit_test(a_hardened_softwait_is_kept),
      cmocka_unit_test(too_many_registers_are_refused),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

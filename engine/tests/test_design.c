// The design language: what it refuses and how, inheritance, and its limits.
#include "base/file.h"
#include "engine/tests/fixture.h"
#include "rules/table.h"

#define EXTENDS "format: 1\nextends: sound\n"
#define RULE EXTENDS "legalizer:\n  mine:\n"

static const char *complaint(wf_arena *arena, const char *text) {
  wf_error error;
  if (wf_read_design(arena, "d.yaml", text, &error))
    fail_msg("accepted: %s", text);
  return wf_format(arena, "%s", error.message);
}

static const wf_design *accepted(wf_arena *arena, const char *text) {
  wf_error error;
  const wf_design *design = wf_read_design(arena, "d.yaml", text, &error);
  if (!design)
    fail_msg("%s", error.message);
  return design;
}

static void errors_give_place_and_cause(void **state) {
  static const char *const cases[][3] = {
      {"", "d.yaml:1", "empty"},
      {"name: x\n", "d.yaml:1:1", "needs the line 'format: 1'"},
      {"format: 2\nfuture: 1\n", "d.yaml:1:9", "in format 2"},
      {"- format\n", "d.yaml:1:1", "must be a mapping"},
      {"format: 1\nlegaliser: {}\n", "d.yaml:2:1", "did you mean 'legalizer'"},
      {"format: 1\nname: a\nNAME: b\n", "d.yaml:3:1", "given twice"},
      {"format: 1\nname: [a\n", "d.yaml:3", "bad YAML"},
      {"format: 1\nname: *a\n", "d.yaml:2:7", "anchor"},
      {"format: 1\nname: &a [*a]\n", "d.yaml:2:11", "anchor"},
      {"format: 1\nname: \"\\0\"\n", "d.yaml:2:7", "NUL"},
      {"format: 1\n---\nformat: 1\n", "d.yaml:2", "second YAML document"},
      {"format: 1\nextends: sond\n", "d.yaml:2:10", "did you mean 'sound'"},
      {"format: 1\nextends: /\n", "d.yaml:2:10", "nor a file"},
      {EXTENDS "promises: [precize]\n", "d.yaml:3:12", "mean 'precise'"},
      {EXTENDS "remove: [own-dam]\n", "d.yaml:3:10", "mean 'own-dma'"},
      {EXTENDS "legalizer:\n  gfx7-invalidat: {after: buffer_wbinvl1}\n",
       "d.yaml:4:3", "did you mean 'gfx7-invalidate'"},
      {EXTENDS "legalizer:\n  gfx7-invalidate:\n", "d.yaml:4:3", "'remove'"},
      {RULE "    when: {scope: agent}\n", "d.yaml:4:3", "does nothing"},
      {RULE "    when:\n", "d.yaml:5:5", "'when' has no value"},
      {EXTENDS "pseudos:\n  P: {becomes: bufer_inv}\n", "d.yaml:4",
       "unknown step 'bufer_inv'; did you mean 'buffer_inv'"},
      {RULE "    wen: {}\n", "d.yaml:5:5", "did you mean 'when'"},
      {RULE "    when: {scop: agent}\n", "d.yaml:5:12", "mean 'scope'"},
      {RULE "    when: {scope: agnet}\n", "d.yaml:5:19", "mean 'agent'"},
      {RULE "    when: {scope: agent..sytem}\n", "d.yaml:5", "mean 'system'"},
      {RULE "    when: {scope: system..agent}\n", "d.yaml:5", "no range"},
      {RULE "    when: {scope: []}\n", "d.yaml:5", "needs a value"},
      {RULE "    when: {pointer: buffer}\n", "d.yaml:5", "does not know"},
      {RULE "    when: {any: {scope: agent}}\n", "d.yaml:5", "takes a list"},
      {RULE "    when: {scope: agent, any: [{scope: system}]}\n", "d.yaml:5",
       "never hold"},
      {RULE "    when: {family: gfx9, mode: wgp}\n    after: soft-wait\n",
       "d.yaml:4", "applies to no target"},
      {RULE "    when: {not: {}}\n", "d.yaml:5", "never hold"},
      {RULE "    when: {scope: agent, not: {scope: agent..system}}\n",
       "d.yaml:5", "never hold"},
      {RULE "    when: {previous: {in-loop: true}}\n", "d.yaml:5",
       "'previous' does not know 'in-loop'"},
      {EXTENDS "select: {r: {when: {previous: {}}}}\n", "d.yaml:3",
       "selection does not know 'previous'"},
      {RULE "    when: {}\n    overrides: gfx7-invalidat\n", "d.yaml:6",
       "mean 'gfx7-invalidate'"},
      {RULE "    when: {}\n    scope: wavefrnt\n", "d.yaml:6",
       "mean 'wavefront'"},
      {RULE "    when: {}\n    scope: agent\n    after: soft-wait\n",
       "d.yaml:4", "can do nothing else"},
      {RULE "    before: pad buffer_inv\n", "d.yaml:5", "'at: join'"},
      {RULE "    before: wait va_vdst(0)\n", "d.yaml:5",
       "'wait-alu va_vdst(0)'"},
      {RULE "    before: wait-alu vm_vsrc(8)\n", "d.yaml:5", "from 0 to 7"},
      {RULE "    before: scheduling-mode 3\n", "d.yaml:5", "takes 0, 1 or 2"},
      {EXTENDS "waitcnt: {rules: {own-dma: {at: join}}}\n", "d.yaml:3",
       "keeps its 'at'"},
      {EXTENDS "waitcnt: {rules: {r: {at: join, when: {scope: agent}}}}\n",
       "d.yaml:3", "at a join does not know 'scope'"},
      {EXTENDS "waitcnt: {rules: {r: {at: join, when: {family: gfx942}, "
               "before: pad buffer_inv}}}\n",
       "d.yaml:3", "does not count"},
      {RULE "    before: wait vmnct(0)\n", "d.yaml:5:13", "mean 'vmcnt'"},
      {RULE "    before: wait vmcnt\n", "d.yaml:5", "such as vmcnt(0)"},
      {RULE "    before: wait vmcnt(64)\n", "d.yaml:5", "from 0 to 63"},
      {RULE "    before: wait\n", "d.yaml:5", "needs a count"},
      {RULE "    before: s_waitcnt vmcnt(0)\n", "d.yaml:5", "'wait vmcnt(0)'"},
      {RULE "    before: retire dma\n", "d.yaml:5", "in a pseudo"},
      {RULE "    before: fence release\n", "d.yaml:5", "cannot emit"},
      {RULE "    before: {in-flight: dma, steps: soft-wait}\n", "d.yaml:5",
       "does not know what is in flight"},
      {RULE "    bits: gcl\n", "d.yaml:5:11", "unknown cache bit"},
      {RULE "    when: {}\n    bits: sc1\n", "d.yaml:6", "gfx6 has no 'sc1'"},
      {RULE "    when: {family: gfx90a}\n    after: buffer_wbl2 glc\n",
       "d.yaml:6", "gfx90a has no 'buffer_wbl2 glc'"},
      {RULE "    when: {}\n    after: S_WAITCNT_lds_dirct\n", "d.yaml:6",
       "did you mean 'S_WAITCNT_lds_direct'"},
      {RULE "    when: {}\n    after: soft-wait\n    follows: nothing\n",
       "d.yaml:7", "no other rule"},
      {EXTENDS "pseudos:\n  P: {consumed: first-visit}\n", "d.yaml:4",
       "needs a 'becomes'"},
      {EXTENDS "pseudos:\n  wait: {becomes: retire dma}\n", "d.yaml:4",
       "already a step"},
      {EXTENDS "pseudos:\n  P: {becomes: retire dam}\n", "d.yaml:4", "'dma'"},
      {EXTENDS "pseudos:\n  P:\n    becomes:\n"
               "      - {when: {scope: agent}, steps: retire dma}\n",
       "d.yaml:6", "not among the operands of 'P'"},
      {EXTENDS "waitcnt: {counters: {global_wb: storcnt}}\n", "d.yaml:3",
       "did you mean 'storecnt'"},
      {EXTENDS "waitcnt: {flush-before-loops: maybe}\n", "d.yaml:3",
       "expected false or true"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++) {
    const char *message = complaint(*state, cases[i][0]);
    assert_holds(message, cases[i][1]);
    assert_holds(message, cases[i][2]);
  }
}

static const char *repeated(wf_arena *arena, const char *text, int count) {
  wf_text all = {.arena = arena};
  while (count--)
    wf_append(&all, text);
  return wf_text_string(&all);
}

static void limits_are_named(void **state) {
  wf_arena *arena = *state;
  assert_holds(complaint(arena, repeated(arena, "[", 100000)), "16 levels");
  assert_holds(complaint(arena, repeated(arena, "# comment\n", 30000)),
               "262144 bytes");
  wf_text laughs = {.arena = arena};
  wf_append(&laughs, "a0: &a0 [x, x]\n");
  for (int i = 1; i < 12; i++)
    wf_appendf(&laughs, "a%d: &a%d [%s]\n", i, i,
               repeated(arena, wf_format(arena, "*a%d, ", i - 1), 9));
  assert_holds(complaint(arena, laughs.data), "20000 values");
  assert_holds(complaint(arena, wf_format(arena, RULE "    before: [%s]\n",
                                          repeated(arena, "soft-wait, ", 33))),
               "32 steps");
  assert_holds(
      complaint(
          arena,
          wf_format(
              arena,
              RULE
              "    when: {}\n    before: [%s]\npseudos: {P: {becomes: [%s]}}\n",
              repeated(arena, "P, ", 32), repeated(arena, "retire dma, ", 32))),
      "1024 steps");
  assert_holds(complaint(arena, wf_format(arena, RULE "    when: {any: [%s]}\n",
                                          repeated(arena, "{}, ", 65))),
               "64 alternatives");
}

static int rule_number(const wf_design *design, const char *name) {
  for (int i = 0; i < wf_design_rule_count(design); i++)
    if (!strcmp(wf_design_rule(design, i).name, name))
      return i;
  return -1;
}

static void a_design_changes_only_what_it_names(void **state) {
  const wf_design *sound = accepted(*state, EXTENDS);
  const wf_design *design =
      accepted(*state, EXTENDS
               "remove: [nontemporal-*]\n"
               "legalizer:\n"
               "\tgfx7-invalidate: {AFTER: Buffer_Wbinvl1}\n"
               "\tfirst: {when: {}, before: soft-wait,\n"
               "\t        precedes: gfx6-load-bypass}\n"
               "\tsecond: {when: {}, after: soft-wait, follows: first}\n");
  assert_string_equal(wf_design_name(design), "d");
  assert_int_equal(wf_design_promises(design), WF_PROMISE_SOFT_WAIT_PURITY);
  assert_int_equal(rule_number(design, "first"), 0);
  assert_int_equal(rule_number(design, "second"), 1);
  assert_int_equal(rule_number(design, "nontemporal-glc"), -1);
  int number = rule_number(design, "gfx7-invalidate");
  assert_int_equal(number, rule_number(sound, "gfx7-invalidate") + 2);
  assert_string_equal(wf_design_rule(design, number).file, "d.yaml");
  assert_int_equal(wf_design_rule(design, number).line, 5);
  wf_target target = target_named("gfx900");
  const char *text = wf_spell_design_on(*state, design, &target);
  assert_holds(text, "- buffer_wbinvl1\n");
  assert_holds(text, "acquires: true, orders: global");
}

static void files_extend_their_neighbours(void **state) {
  wf_arena *arena = *state;
  wf_error error;
  const char *folder = wf_make_temporary_folder(arena, &error);
  const char *a = wf_format(arena, "%s/a.yaml", folder);
  const char *b = wf_format(arena, "%s/b.yaml", folder);
  assert_true(wf_write_text(a, "format: 1\r\nextends: b.yaml\r\n", &error));
  assert_true(wf_write_text(b, EXTENDS "promises: precise\n", &error));
  const wf_design *design = wf_load_design(arena, a, &error);
  assert_non_null(design);
  assert_int_equal(wf_design_promises(design), WF_PROMISE_PRECISE);
  assert_true(wf_write_text(b, "format: 1\nextends: ./a.yaml\n", &error));
  assert_null(wf_load_design(arena, a, &error));
  assert_holds(error.message, "b.yaml:2:10");
  assert_holds(error.message, "extends itself");
  wf_remove_tree(folder);
}

static void counters_go_by_any_name(void **state) {
  (void)state;
  assert_int_equal(wf_native_counters(WF_GFX9, WF_STORECNT), 1 << WF_VMCNT);
  assert_int_equal(wf_native_counters(WF_GFX10, WF_STORECNT), 1 << WF_VSCNT);
  assert_int_equal(wf_native_counters(WF_GFX12, WF_LGKMCNT),
                   1 << WF_DSCNT | 1 << WF_KMCNT);
  assert_int_equal(wf_native_counters(WF_GFX1250, WF_VMCNT), 1 << WF_LOADCNT);
  assert_int_equal(wf_native_counters(WF_GFX11, WF_XCNT), 0);
}

static const wf_when *last_condition(wf_arena *arena, const char *condition) {
  const wf_rules *rules =
      &accepted(arena,
                wf_format(arena, RULE "    when: %s\n    after: soft-wait\n",
                          condition))
           ->rules[WF_TABLE_LEGALIZER];
  return &rules->items[rules->count - 1].when;
}

static void not_holds_exactly_where_its_condition_fails(void **state) {
  static const char condition[] =
      "{volatile: true, any: [{scope: agent..system}, {operation: end, "
      "previous: {not: {operation: load}}}]}";
  const wf_when *plain = last_condition(*state, condition);
  const wf_when *denied =
      last_condition(*state, wf_format(*state, "{not: %s}", condition));
  int held = 0;
  for (unsigned i = 0; i < 2 * 2 * WF_SCOPE_COUNT * WF_SUBJECT_COUNT; i++) {
    wf_facts previous = wf_no_instruction, facts = {.previous = &previous};
    wf_set_fact(&previous, WF_FACT_OPERATION,
                i & 1 ? WF_SUBJECT_LOAD : WF_SUBJECT_NONE);
    wf_set_fact(&facts, WF_FACT_VOLATILE, i >> 1 & 1);
    wf_set_fact(&facts, WF_FACT_SCOPE, i / 4 % WF_SCOPE_COUNT);
    wf_set_fact(&facts, WF_FACT_OPERATION, i / 4 / WF_SCOPE_COUNT);
    assert_int_not_equal(wf_when_holds(plain, &facts),
                         wf_when_holds(denied, &facts));
    held += wf_when_holds(plain, &facts);
  }
  // Two scopes with anything; and four with the three ends after no load.
  assert_int_equal(held, 2 * 2 * WF_SUBJECT_COUNT + 4 * 3);
}

static void the_first_operations_keep_their_ranges(void **state) {
  (void)state;
  assert_int_equal(wf_fact_values(WF_FACT_OPERATION, "sample..argument"),
                   1U << WF_SUBJECT_SAMPLE | 1U << WF_SUBJECT_BVH |
                       1U << WF_SUBJECT_ARGUMENT);
  assert_int_equal(wf_fact_values(WF_FACT_OPERATION, "argument..end"),
                   1U << WF_SUBJECT_ARGUMENT | 1U << WF_SUBJECT_ENDPGM |
                       1U << WF_SUBJECT_CALL | 1U << WF_SUBJECT_RETURN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(not_holds_exactly_where_its_condition_fails),
      cmocka_unit_test(the_first_operations_keep_their_ranges),
      cmocka_unit_test(errors_give_place_and_cause),
      cmocka_unit_test(limits_are_named),
      cmocka_unit_test(a_design_changes_only_what_it_names),
      cmocka_unit_test(files_extend_their_neighbours),
      cmocka_unit_test(counters_go_by_any_name),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

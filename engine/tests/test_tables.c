// Each row of the tables of operations and of families goes the whole way: a
// row that some part does not know fails here.
#include "engine/tests/fixture.h"
#include "lower/engine.h"

#include "program/ir.h"
#include "program/support.h"
#include "rules/step.h"

enum { X = 0, S = 3 }; // the first global and the first local of thread_of

// The operation with its strongest ordering, after a load into r0.
static wf_program *program_with(wf_arena *arena, wf_operation operation) {
  const wf_operation_row *row = wf_row_of(operation);
  wf_statement statement = wf_new_statement(operation);
  if (row->result != WF_RESULT_NEVER)
    statement.result = 1;
  if (row->orderings) {
    statement.ordering = (wf_ordering)(31 - __builtin_clz(row->orderings));
    statement.scope = WF_AGENT;
  }
  if (row->failure_orderings)
    statement.failure_ordering =
        (wf_ordering)__builtin_ctz(row->failure_orderings);
  if (row->operands & WF_TAKES_POINTER)
    statement.location = row->spaces & WF_GLOBAL ? X : S;
  if (row->operands & WF_TAKES_DESTINATION)
    statement.destination = S;
  if (row->operands & WF_TAKES_REGISTER)
    statement.value.kind = WF_VALUE_REGISTER;
  statement.count = wf_takes(operation, WF_TAKES_TRIPS | WF_TAKES_WAIT);
  if (row->operands & WF_TAKES_SUM)
    statement.rmw = WF_RMW_SUB;
  wf_program *program = thread_of(
      arena, operation == WF_BARRIER_WAIT ? "barrier signal" : "r0 = load y");
  *WF_PUSH(arena, &program->threads.items[0].statements) = statement;
  if (wf_opens_block(&statement))
    *WF_PUSH(arena, &program->threads.items[0].statements) =
        wf_new_statement(WF_END);
  return program;
}

// On each family that runs it. Returns how many do.
static int lower_everywhere(wf_arena *arena, const wf_program *program) {
  wf_error error;
  const wf_design *sound = wf_load_design(arena, "sound", &error);
  int count = 0;
  for (wf_family family = 0; family < WF_FAMILY_COUNT; family++) {
    wf_target target = wf_family_target(family);
    if (!wf_target_runs(&target, program, &error))
      continue;
    wf_code code;
    assert_true(wf_engine_lower(wf_new_engine(arena, sound, &target), arena,
                                program, 0, &code, &error));
    const wf_instructions *list = &code.functions[0].instructions;
    for (int i = 0; i < list->count; i++)
      if (!(list->items[i].opcode->families >> family & 1))
        fail_msg("%s has no %s", target.name, list->items[i].opcode->name);
    count++;
  }
  return count;
}

static void each_operation_is_read_printed_and_lowered(void **state) {
  for (wf_operation each = 0; each < WF_OPERATION_COUNT; each++) {
    if (wf_does(each, WF_DOES_CLOSE))
      continue;
    const wf_program *program = program_with(*state, each);
    wf_text text = {.arena = *state};
    wf_error error;
    wf_print_litmus(&text, program);
    const wf_program *again = wf_read_litmus(*state, "row", text.data, &error);
    if (!again)
      fail_msg("%s\n%s", error.message, text.data);
    assert_true(wf_hash_program(again) == wf_hash_program(program));
    assert_true(lower_everywhere(*state, program) > 0);
    wf_target target = target_named("gfx1030");
    bool in_ir = wf_ir_expresses(program, &target, INT32_MAX, &error);
    assert_int_equal(in_ir, wf_row_of(each)->since != WF_NOT_IN_IR);
    if (in_ir)
      wf_print_ir(&text, program, &target, WF_NEWEST_LLVM);
  }
}

static void a_row_agrees_with_itself(void **state) {
  (void)state;
  for (wf_operation each = 0; each < WF_OPERATION_COUNT; each++) {
    const wf_operation_row *row = wf_row_of(each);
    bool accesses = wf_takes(each, WF_TAKES_POINTER);
    assert_int_equal(wf_does(each, WF_DOES_UPDATE), accesses);
    assert_int_equal(row->spaces && row->pointers, accesses);
    assert_int_equal(wf_does(each, WF_DOES_COPY),
                     wf_takes(each, WF_TAKES_DESTINATION));
    assert_int_equal(!row->needs, !row->lacking);
    assert_int_equal(row->since > 0, row->title != NULL);
    assert_true(row->node ||
                !wf_does(each, WF_DOES_UPDATE | WF_DOES_ORDER | WF_DOES_MEET));
  }
}

// Shards and the names of stored programs go by these. The value is that of
// release 0.1.0.
static void a_programs_hash_stays_the_same(void **state) {
  const wf_program *program = thread_of(
      *state,
      "r5 = cmpxchg volatile acq_rel acquire agent-one-as flat(y), 7, 9\n"
      "repeat 3 { atomicrmw umax monotonic workgroup t, trip }\n"
      "if r5 != 2 { dma nontemporal t, buffer(z) } else { use r5 }\n"
      "fence release cluster as(local)\nsoftwait lgkmcnt(1)");
  assert_int_equal(wf_hash_program(program), 0xa95c6a2e1df8930aU);
}

static void the_assembler_has_each_familys_cache_actions(void **state) {
  for (int action = 0; action < WF_CACHE_ACTION_COUNT; action++) {
    unsigned believed = wf_cache_action_families(action);
    const wf_opcode *opcode =
        wf_opcode_named(*state, wf_cache_actions[action].name);
    assert_true(believed);
    assert_int_equal(believed & ~(unsigned)opcode->families, 0);
  }
}

static void capabilities_agree_with_the_mnemonics(void **state) {
  static const struct {
    wf_capability capability;
    const char *mnemonic;
  } signs[] = {{WF_HAS_FLAT, "flat_load_dword"},
               {WF_HAS_GLOBAL, "global_load_dword"},
               {WF_HAS_GFX11_ENCODING, "global_load_b32"},
               {WF_HAS_SPLIT_COUNTERS, "s_wait_loadcnt"},
               {WF_HAS_SPLIT_BARRIER, "s_barrier_signal"},
               {WF_HAS_SC_BITS, "buffer_inv"},
               {WF_HAS_SCOPE, "global_inv"}};
  for (int i = 0; i < WF_COUNT(signs); i++)
    assert_int_equal(wf_families_with(signs[i].capability),
                     wf_opcode_named(*state, signs[i].mnemonic)->families);
  wf_target with = target_named("gfx1013"), without = target_named("gfx1012");
  assert_true(wf_processor_has(&with, WF_HAS_RAY_UNIT | WF_HAS_DLC));
  assert_false(wf_processor_has(&without, WF_HAS_RAY_UNIT | WF_HAS_DLC));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_operation_is_read_printed_and_lowered),
      cmocka_unit_test(a_row_agrees_with_itself),
      cmocka_unit_test(a_programs_hash_stays_the_same),
      cmocka_unit_test(the_assembler_has_each_familys_cache_actions),
      cmocka_unit_test(capabilities_agree_with_the_mnemonics),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

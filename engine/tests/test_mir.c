// Reading MIR.
#include "fixture.h"

#include "llc/mir.h"

static const char module_text[] =
    "--- |\n  !0 = !{!\"amdgpu-synchronize-as\", !\"local\"}\n"
    "  !1 = !{!3}\n  !2 = !{!4}\n  !3 = distinct !{!3, !5}\n"
    "  !4 = distinct !{!4, !5}\n  !5 = distinct !{!5}\n...\n";
static const char ir_text[] =
    "syncscope(\"agent\") syncscope(\"singlethread\") "
    "syncscope(\"workgroup-one-as\")";

static bool read_body(wf_arena *arena, wf_family family, const char *body,
                      wf_machine_function *function) {
  wf_error error;
  return wf_read_mir_function(
      arena, wf_read_mir_module(arena, module_text, ir_text, 22),
      wf_format(arena, "name: k\n  isEntryFunction: true\nbody: |\n%s\n", body),
      family, function, &error);
}

// The instructions after the block's label.
static wf_machine_instruction **read_lines(wf_arena *arena, wf_family family,
                                           const char *lines) {
  wf_machine_function function;
  assert_true(read_body(arena, family, wf_format(arena, "bb.0:\n%s", lines),
                        &function));
  return function.blocks.items[0].instructions.items + 1;
}

static void an_atomic_has_its_registers_ordering_and_bits(void **state) {
  const wf_machine_instruction *atomic = *read_lines(
      *state, WF_GFX942,
      "renamable $vgpr7 = FLAT_ATOMIC_CMPSWAP_RTN killed $vgpr2_vgpr3, "
      "$vgpr4_vgpr5, 8, 17, implicit $exec, implicit-def $vgpr6_vgpr7 :: "
      "(volatile "
      "load store syncscope(\"agent-one-as\") release acquire (s32) on "
      "%ir.seq_cst)");
  assert_int_equal(atomic->access.operation, WF_CMPXCHG);
  assert_int_equal(atomic->access.ordering, WF_RELEASE);
  assert_int_equal(atomic->access.failure_ordering, WF_ACQUIRE);
  assert_int_equal(atomic->access.scope, WF_AGENT);
  assert_true(atomic->access.one_as && atomic->access.is_volatile);
  assert_int_equal(atomic->access.spaces, WF_GLOBAL | WF_LOCAL | WF_PRIVATE);
  assert_int_equal(atomic->code.bits, WF_BIT_SC0 | WF_BIT_SC1);
  assert_int_equal(atomic->write_count, 1);
  assert_int_equal(atomic->read_count, 3);
  assert_int_equal(atomic->data->number, 4);
  assert_int_equal(atomic->data->width, 2);
}

static void a_fence_s_scope_is_numbered_by_the_ir(void **state) {
  wf_machine_instruction **fences = read_lines(
      *state, WF_GFX9, "ATOMIC_FENCE 5, 3, mmra !0\nATOMIC_FENCE 7, 1");
  assert_int_equal(fences[0]->access.ordering, WF_RELEASE);
  assert_int_equal(fences[0]->access.scope, WF_WORKGROUP);
  assert_true(fences[0]->access.one_as);
  assert_int_equal(fences[0]->access.spaces, WF_LOCAL);
  assert_int_equal(fences[1]->access.ordering, WF_SEQ_CST);
  assert_int_equal(fences[1]->access.scope, WF_SYSTEM);
  assert_int_equal(fences[1]->access.spaces, 0);
}

static void waits_are_decoded_by_generation(void **state) {
  static const struct {
    const char *line;
    wf_family family;
    wf_wait wait;
  } rows[] = {
      {"S_WAITCNT 127", WF_GFX8, {1 << WF_LGKMCNT, {0}}},
      {"S_WAITCNT 20337", WF_GFX9, {1 << WF_VMCNT, {[WF_VMCNT] = 17}}},
      {"S_WAITCNT 2039", WF_GFX11, {1 << WF_VMCNT, {[WF_VMCNT] = 1}}},
      {"S_WAITCNT_VSCNT undef $sgpr_null, 2",
       WF_GFX10,
       {1 << WF_VSCNT, {[WF_VSCNT] = 2}}},
      {"S_WAIT_LOADCNT_DSCNT 258",
       WF_GFX12,
       {1 << WF_LOADCNT | 1 << WF_DSCNT, {[WF_LOADCNT] = 1, [WF_DSCNT] = 2}}},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    const wf_wait *wait =
        &(*read_lines(*state, rows[i].family, rows[i].line))->code.wait;
    assert_int_equal(wait->counters, rows[i].wait.counters);
    assert_memory_equal(wait->count, rows[i].wait.count, sizeof wait->count);
  }
}

static void alias_scopes_tell_lds_arrays_apart(void **state) {
  wf_machine_instruction **code = read_lines(
      *state, WF_GFX9,
      "GLOBAL_LOAD_LDS_DWORD $vgpr0_vgpr1, 0, 0 :: (load (s32), addrspace 1), "
      "(store (s32) into @s, !alias.scope !1, !noalias !2, addrspace 3)\n"
      "$vgpr0 = DS_READ_B32 $vgpr2 :: (load (s32), !alias.scope !1, !noalias "
      "!2, addrspace 3)\n"
      "$vgpr0 = DS_READ_B32 $vgpr2 :: (load (s32), !alias.scope !2, !noalias "
      "!1, addrspace 3)\n"
      "$vgpr0 = DS_READ_B32 $vgpr2 :: (load (s32), addrspace 3)");
  assert_int_equal(code[0]->access.operation, WF_DMA);
  assert_int_equal(code[0]->access.spaces, WF_GLOBAL | WF_LOCAL);
  for (int i = 0; i < 4; i++)
    assert_int_equal(code[i]->access.array, ((int[]){1, 1, 2, 0})[i]);
}

static void successors_are_places_in_the_layout(void **state) {
  wf_machine_function function;
  assert_true(read_body(*state, WF_GFX9,
                        "bb.0.entry:\n successors: %bb.1(0x4), %bb.7(0x4)\n"
                        "bb.7 (align 64):\nbb.1:\n S_ENDPGM 0",
                        &function));
  assert_false(function.callable);
  assert_int_equal(function.blocks.items[0].successors.items[0], 2);
  assert_int_equal(function.blocks.items[0].successors.items[1], 1);
}

static void broken_mir_is_refused(void **state) {
  static const char *const bodies[] = {"",
                                       "S_ENDPGM 0",
                                       "bb.0:\nsuccessors: %bb.4",
                                       "bb.0:\nno opcode",
                                       "bb.0:\nATOMIC_FENCE 5, 40",
                                       "bb.0:\nS_WAIT_NEWCNT 0"};
  wf_machine_function function;
  for (int i = 0; i < WF_COUNT(bodies); i++)
    assert_false(read_body(*state, WF_GFX12, bodies[i], &function));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_atomic_has_its_registers_ordering_and_bits),
      cmocka_unit_test(a_fence_s_scope_is_numbered_by_the_ir),
      cmocka_unit_test(waits_are_decoded_by_generation),
      cmocka_unit_test(alias_scopes_tell_lds_arrays_apart),
      cmocka_unit_test(successors_are_places_in_the_layout),
      cmocka_unit_test(broken_mir_is_refused),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

// Targets, opcodes, and the assembly reader and printer.
#include "isa/assembly.h"

#include "base/process.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static int make_arena(void **state) {
  *state = wf_arena_new();
  return 0;
}

static int free_arena(void **state) {
  wf_arena_free(*state);
  return 0;
}

static bool try_reading(wf_arena *arena, const char *processor,
                        const char *text, wf_module *module, wf_error *error) {
  wf_target target;
  assert_true(!processor || wf_parse_target(processor, &target, error));
  return wf_read_assembly(arena, "t.s", text, processor ? &target : NULL,
                          module, error);
}

static wf_module read_text(wf_arena *arena, const char *processor,
                           const char *text) {
  wf_module module;
  wf_error error;
  if (!try_reading(arena, processor, text, &module, &error))
    fail_msg("%s in\n%s", error.message, text);
  return module;
}

// Each function's name and instructions, on one line.
static const char *outline(wf_arena *arena, const wf_module *module) {
  wf_text text = {.arena = arena};
  for (int f = 0; f < module->functions.count; f++) {
    const wf_function *function = &module->functions.items[f];
    wf_appendf(&text, "%s{", function->name);
    for (int i = 0; i < function->instructions.count; i++) {
      wf_append(&text, i ? "|" : "");
      wf_print_instruction(&text, &function->instructions.items[i]);
    }
    wf_append(&text, "}");
  }
  return wf_text_string(&text);
}

static void assert_has(const char *text, const char *part) {
  if (!strstr(text, part))
    fail_msg("'%s' lacks '%s'", text, part);
}

static void test_targets(void **state) {
  static const char *const good[][2] = {
      {"GFX1030+CuMode", "gfx1030+cumode"},
      {"gfx90a:sramecc+:xnack-", "gfx90a"},
      {"fiji", "gfx803"},
      {"gfx950+xnack+tgsplit", "gfx950+tgsplit"},
      {"gfx9-4-generic", "gfx9-4-generic"}};
  static const char *const bad[][2] = {
      {"gfx924", "did you mean"},
      {"gfx11", "did you mean 'gfx1100'"},
      {"gfx1030+cumod", "did you mean 'cumode'"},
      {"gfx900+tgsplit", "has no tgsplit"},
      {"", "expected a processor"}};
  wf_target target;
  wf_error error;
  for (int i = 0; i < WF_COUNT(good); i++) {
    assert_true(wf_parse_target(good[i][0], &target, &error));
    assert_string_equal(target.name, good[i][1]);
  }
  for (int i = 0; i < WF_COUNT(bad); i++) {
    assert_false(wf_parse_target(bad[i][0], &target, &error));
    assert_has(error.message, bad[i][1]);
  }
  wf_targets targets;
  assert_true(wf_parse_targets(*state, "gfx900, all,gfx950", &targets, &error));
  assert_int_equal(targets.count, WF_FAMILY_COUNT + 6 + 1);
}

static void test_opcodes(void **state) {
  static const struct {
    const char *name;
    wf_unit unit;
    wf_verb verb;
    int bytes;
  } rows[] = {
      {"global_load_dwordx2", WF_UNIT_GLOBAL, WF_VERB_LOAD, 8},
      {"flat_atomic_cmpswap_x2", WF_UNIT_FLAT, WF_VERB_ATOMIC, 8},
      {"buffer_store_short", WF_UNIT_BUFFER, WF_VERB_STORE, 2},
      {"ds_storexchg_rtn_b32", WF_UNIT_DS, WF_VERB_ATOMIC, 4},
      {"ds_cmpstore_b64", WF_UNIT_DS, WF_VERB_ATOMIC, 8},
      {"s_load_b256", WF_UNIT_SMEM, WF_VERB_LOAD, 32},
      {"buffer_wbinvl1_vol", WF_UNIT_BUFFER, WF_VERB_CACHE, 0},
      {"image_gather4", WF_UNIT_IMAGE, WF_VERB_SAMPLE, 0},
      {"V_MOV_B32_E64_DPP", WF_UNIT_VALU, WF_VERB_NONE, 0},
      {"v_dual_and_b32", WF_UNIT_VALU, WF_VERB_NONE, 0},
      {"s_wait_alu", WF_UNIT_CONTROL, WF_VERB_NONE, 0},
      {"s_wait_kmcnt", WF_UNIT_WAIT, WF_VERB_NONE, 0},
      {"global_load_magic", WF_UNIT_UNKNOWN, WF_VERB_NONE, 0},
      {"v_mov_b33", WF_UNIT_UNKNOWN, WF_VERB_NONE, 0},
      {"s_wait_everything", WF_UNIT_UNKNOWN, WF_VERB_NONE, 0},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    const wf_opcode *opcode = wf_opcode_named(*state, rows[i].name);
    if (opcode->unit != rows[i].unit || opcode->verb != rows[i].verb ||
        opcode->bytes != rows[i].bytes)
      fail_msg("%s is misread", rows[i].name);
  }
}

// A target, a line, and how it prints if that differs.
static const char *const spellings[][3] = {
    {"gfx600", "buffer_load_dword v1, v[2:3], s[0:3], 0 addr64 offset:4 glc"},
    {"gfx700", "s_waitcnt 0x7f", "s_waitcnt lgkmcnt(0)"},
    {"gfx803", "v_add_u32_e32 v0, vcc, s0, v0"},
    {"gfx900", "s_waitcnt 0xcf71", "s_waitcnt vmcnt(49)"},
    {"gfx900", "S_WAITCNT LGKMCNT(1) & vmcnt_sat(99)", "s_waitcnt lgkmcnt(1)"},
    {"gfx900", "s_waitcnt 0xffff", "s_waitcnt expcnt(7)"},
    {"gfx900", "ds_read2_b32 v[0:1], v2 offset0:1 offset1:2 gds"},
    {"gfx900", "v_fma_f32 v0, -|v1|, 0.5, neg(v2) clamp"},
    {"gfx900", "exp mrt0 v0, off, off, off done vm"},
    {"gfx900", "s_mov_b64 [s0, s1], EXEC", "s_mov_b64 s[0:1], exec"},
    {"gfx900", "v_mov_b32 v[1+2], 4 * 32 /* c */ // d", "v_mov_b32 v3, 0x80"},
    {"gfx90a", "global_load_dword a0, v[0:1], off offset: -8, GLC",
     "global_load_dword a0, v[0:1], off offset:-8 glc"},
    {"gfx942", "buffer_load_dword v0, s[0:3], 0 offen sc0 sc1 lds"},
    {"gfx942", "buffer_wbl2 sc1"},
    {"gfx1030", "s_waitcnt_vscnt null, 0", "s_waitcnt_vscnt null, 0x0"},
    {"gfx1030", "image_sample v0, [v0, v2], s[0:7], s[8:11] dmask:0x1 "
                "dim:SQ_RSRC_IMG_2D glc dlc"},
    {"gfx1100", "s_waitcnt 0x0417", "s_waitcnt vmcnt(1) lgkmcnt(1)"},
    {"gfx1100", "v_dual_mov_b32 v1, 1 :: v_dual_and_b32 v0, 0x3ff, v0"},
    {"gfx1150",
     "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)"},
    {"gfx1200", "s_wait_loadcnt_dscnt 0x102"},
    {"gfx1200",
     "global_atomic_add_u32 v0, v1, v2, s[0:1] th:th_atomic_return "
     "scope:scope_dev",
     "global_atomic_add_u32 v0, v1, v2, s[0:1] th:TH_ATOMIC_RETURN "
     "scope:SCOPE_DEV"},
    {"gfx1250",
     "global_load_b32 v0, v1, s[0:1] offset:8 scale_offset scope:SCOPE_SE nv"},
    {"gfx1250", "s_mov_b32 ttmp7, src_scc"},
    {"gfx1250", "; out r0 v1"},
};

static wf_module read_spelling(wf_arena *arena, const char *const *row) {
  return read_text(arena, row[0], wf_format(arena, "k:\n%s\n", row[1]));
}

static void test_spellings(void **state) {
  for (int i = 0; i < WF_COUNT(spellings); i++) {
    const char *const *row = spellings[i];
    wf_module module = read_spelling(*state, row);
    assert_string_equal(outline(*state, &module),
                        wf_format(*state, "k{%s}", row[2] ? row[2] : row[1]));
  }
}

static void test_printed_files_assemble(void **state) {
  if (!wf_program_exists("llvm-mc-22"))
    skip();
  for (int i = 0; i < WF_COUNT(spellings); i++) {
    wf_module module = read_spelling(*state, spellings[i]);
    module.functions.items->user_sgprs = WF_USER_KERNARG_SEGMENT_PTR;
    wf_text text = {.arena = *state};
    wf_print_assembly(&text, &module.target,
                      &(wf_code){module.functions.items, 1}, 1);
    const char *argv[] = {"llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu",
                          spellings[i][0], NULL};
    wf_process_result result;
    wf_error error;
    assert_true(wf_run_process(*state, argv, text.data, 60, &result, &error));
    assert_string_equal(result.errors, "");
  }
}

static void test_layouts(void **state) {
  static const char *const rows[][2] = {
      {"a:\r\nloop: s_cbranch_scc1 loop\r\ns_endpgm\r\nb:\r\ns_endpgm",
       "a{loop:|s_cbranch_scc1 loop|s_endpgm}b{s_endpgm}"},
      {"a: s_cbranch_scc1 on\ns_endpgm\non: s_endpgm",
       "a{s_cbranch_scc1 on|s_endpgm|on:|s_endpgm}"},
      {".globl a\na: s_endpgm\nb: s_nop 0", "a{s_endpgm}b{s_nop 0}"},
      {"a: s_add_u32 s0, s0, far-a\ns_setpc_b64 s[0:1]\nfar: s_nop 0",
       "a{s_add_u32 s0, s0, far-a|s_setpc_b64 s[0:1]|far:|s_nop 0}"},
      {"k:\n1: s_branch 1f\n1: s_branch 1b",
       "k{.L1.1:|s_branch .L1.2|.L1.2:|s_branch .L1.2}"},
      {".set base, 4\nn = base + 1\nk: v_mov_b32 v[n], n",
       "k{v_mov_b32 v5, 5}"},
      {"k: s_nop 0\n; use the result\n/* a\nb */\n.data\nx: .long 1",
       "k{s_nop 0}"},
      {".amdgpu_metadata\n---\na: b\n.end_amdgpu_metadata\ns_nop 0",
       "<unnamed>{s_nop 0}"},
      {"a.o:\tfile format elf64-amdgpu\n\nDisassembly of section .text:\n\n"
       "0000000000000100 <k>:\n"
       "\ts_nop 0        // 000000000100: BF800000\n"
       "\ts_branch 65534 // 000000000104: BF82FFFE <k>\n"
       "0000000000000108 <f>:\n"
       "\ts_endpgm       // 000000000108: BF810000\n",
       "k{.L100:|s_nop 0|s_branch .L100}f{s_endpgm}"},
      {"0000000000000000 <k>:\n\ts_branch L0 // 000000000000: BF820000\n"
       "0000000000000004 <L0>:\n\ts_endpgm // 000000000004: BF810000\n",
       "k{s_branch L0|L0:|s_endpgm}"},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_module module = read_text(*state, "gfx900", rows[i][0]);
    assert_string_equal(outline(*state, &module), rows[i][1]);
  }
}

static void test_errors(void **state) {
  static const char *const rows[][3] = {
      {NULL, "s_nop 0", "t.s:1:1: error: no .amdgcn_target"},
      {NULL, ".amdgcn_target \"amdgcn-amd-amdhsa--gfx9000\"",
       "t.s:1:17: error: unknown processor"},
      {"gfx900", "\n  s_waitcnt vmct(0)",
       "t.s:2:13: error: s_waitcnt has no counter 'vmct'; did you mean "
       "'vmcnt'?"},
      {"gfx900", "s_waitcnt lgkmcnt(16)", "N is 0 to 15"},
      {"gfx900", "s_waitcnt", "needs a count"},
      {"gfx900", "v_mov_b32 v256, 0", "t.s:1:12: error: expected at most"},
      {"gfx900", "v_mov_b32 v[3:2], 0", "rising"},
      {"gfx900", "v_mov_b32 v[base], 0", "constant register numbers"},
      {"gfx900", "v_mov_b32 v[0, 0", "not closed"},
      {"gfx900", "v_mov_b32 v0,, 0", "expected an operand"},
      {"gfx900", "v_mov_b32 v0,", "expected an operand"},
      {"gfx900", "global_load_dword", "needs operands"},
      {"gfx900", "global_load_dword v0, v[0:1], off glcc",
       "did you mean 'glc'?"},
      {"gfx900", "global_load_dword v0, v[0:1], off ofset:4",
       "did you mean 'offset'?"},
      {"gfx900", "global_load_dword v0, v[0:1], off sc1", "gfx9 has no 'sc1'"},
      {"gfx1200", "global_load_b32 v0, v[0:1], off glc", "gfx12 has no 'glc'"},
      {"gfx1100", "global_load_b32 v0, v[0:1], off scope:SCOPE_SYS",
       "gfx11 has no 'scope'"},
      {"gfx900", "ds_read_b32 v0, vaddress", "'vaddress' is not a register"},
      {"gfx1200", "global_inv scope:SCOPE_DEVICE", "did you mean 'SCOPE_DEV'?"},
      {"gfx900", "k:\ns_branch .L1",
       "t.s:2: error: this function has no label"},
      {"gfx900", ".L1:\n.L1:", "already defined"},
      {"gfx900", ".amdgpu_metadata\ns_nop 0", "has no .end_amdgpu_metadata"},
      {"gfx900", "/* s_nop 0", "ends inside a comment"},
      {"gfx900", "<html>", "expected an instruction"},
  };
  for (int i = 0; i < WF_COUNT(rows); i++) {
    wf_module module;
    wf_error error;
    if (try_reading(*state, rows[i][0], rows[i][1], &module, &error))
      fail_msg("'%s' was accepted", rows[i][1]);
    assert_has(error.message, rows[i][2]);
  }
}

static const char caller_and_callee[] =
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\n"
    "unused: s_endpgm\n"
    "helper: s_waitcnt vmcnt(0)\ns_setpc_b64 s[30:31]\n"
    "main: s_getpc_b64 s[4:5]\n.Lagain: s_add_u32 s4, s4, helper@rel32@lo+4\n"
    "global_load_dword v0, v[0:1], off glc\ns_cbranch_scc1 .Lagain\n"
    "; lds tile s2\ns_endpgm\n"
    ".amdhsa_kernel main\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
    ".amdhsa_group_segment_fixed_size 256\n"
    ".amdhsa_workgroup_processor_mode 0\n.end_amdhsa_kernel\n";

static wf_code code_of(wf_arena *arena, const char *text, const char *name) {
  wf_module module = read_text(arena, NULL, text);
  assert_string_equal(module.target.name, "gfx1030+cumode");
  wf_code code;
  assert_true(wf_extract_code(arena, &module, name, &code));
  return code;
}

static void test_printed_code_reads_back(void **state) {
  wf_arena *passing = wf_arena_new();
  wf_code original = code_of(passing, caller_and_callee, "main");
  wf_code code = wf_copy_code(*state, &original);
  wf_arena_free(passing);
  assert_int_equal(code.count, 2);
  assert_int_equal(code.functions->lds_bytes, 256);
  wf_target target = wf_family_target(WF_GFX10);
  target.cumode = true;
  wf_text text = {.arena = *state};
  wf_print_assembly(&text, &target, (wf_code[]){code, code}, 2);
  wf_code again = code_of(*state, text.data, "P1");
  assert_string_equal(again.functions[1].name, "P1.helper");
  assert_int_equal(wf_hash_code(&again), wf_hash_code(&code));
}

static void test_hash_sees_every_field(void **state) {
  static const char *const edits[][2] = {
      {" glc", " slc"}, {"vmcnt(0)", "vmcnt(1)"}, {"v[0:1]", "v[2:3]"},
      {"scc1", "scc0"}, {"tile", "tila"},         {"256", "512"}};
  wf_code code = code_of(*state, caller_and_callee, "main");
  for (int i = 0; i < WF_COUNT(edits); i++) {
    char *text = wf_format(*state, "%s", caller_and_callee);
    memcpy(strstr(text, edits[i][0]), edits[i][1], strlen(edits[i][1]));
    wf_code edited = code_of(*state, text, "main");
    assert_int_not_equal(wf_hash_code(&edited), wf_hash_code(&code));
  }
}

static void test_damaged_text_is_read_or_refused(void **state) {
  (void)state;
  static const char marks[] = "[]():,;|-/*\"<>.= \n09vs";
  wf_random random = {1};
  wf_arena *arena = wf_arena_new();
  for (int round = 0; round < 20000; round++) {
    const char *const *row = spellings[round % WF_COUNT(spellings)];
    char *text = wf_format(arena, "%s", round % 5 ? row[1] : caller_and_callee);
    for (int i = 0; i < 3; i++)
      text[wf_random_below(&random, (int)strlen(text))] =
          marks[wf_random_below(&random, sizeof marks - 1)];
    wf_module module;
    wf_error error;
    if (try_reading(arena, row[0], text, &module, &error))
      outline(arena, &module);
    else
      assert_has(error.message, "t.s:");
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_targets),
      cmocka_unit_test(test_opcodes),
      cmocka_unit_test(test_spellings),
      cmocka_unit_test(test_printed_files_assemble),
      cmocka_unit_test(test_layouts),
      cmocka_unit_test(test_errors),
      cmocka_unit_test(test_printed_code_reads_back),
      cmocka_unit_test(test_hash_sees_every_field),
      cmocka_unit_test(test_damaged_text_is_read_or_refused),
  };
  return cmocka_run_group_tests(tests, make_arena, free_arena);
}

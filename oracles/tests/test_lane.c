// The lane executor on small pieces of assembly: what it follows, what it
// refuses, and how many runs it makes.
#include "base/random.h"
#include "lane/trace.h"
#include "opcodes/word.h"
#include "program/litmus.h"
#include "program/to_graph.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct fixture {
  wf_arena *arena;
  wf_tracer *tracer;
  wf_traces traces;
} fixture;

static int set_up(void **state) {
  wf_arena *arena = wf_arena_new();
  fixture *f = WF_NEW(arena, fixture, 1);
  *f = (fixture){.arena = arena, .tracer = wf_new_tracer()};
  *state = f;
  return 0;
}

static int tear_down(void **state) {
  fixture *f = *state;
  wf_free_tracer(f->tracer);
  wf_arena_free(f->arena);
  return 0;
}

// Each of `threads` threads has these statements and this code, which starts
// with its first four words of arguments in s[4:7], and with 0 in v0.
static void trace(fixture *f, const char *processor, int threads,
                  const char *statements, const char *code) {
  wf_text litmus = {.arena = f->arena}, assembly = {.arena = f->arena};
  wf_error error;
  wf_target target;
  assert_true(wf_parse_target(processor, &target, &error));
  wf_append(&litmus, "AMDGPU test\n{ global x = 5, y; local l; }\n");
  for (int t = 0; t < threads; t++) {
    wf_appendf(&litmus, "P%d @ agent 0, wg %d {\n%s\n}\n", t, t, statements);
    wf_appendf(&assembly,
               "P%d:\ns_load_%s s[4:7], s[0:1], 0\n%s\ns_endpgm\n"
               ".amdhsa_kernel P%d\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
               ".amdhsa_group_segment_fixed_size 1024\n"
               "%s.end_amdhsa_kernel\n",
               t, target.family < WF_GFX11 ? "dwordx4" : "b128", code, t,
               target.family < WF_GFX10 ? "" : ".amdhsa_wavefront_size32 1\n");
  }
  wf_module module;
  const wf_program *program =
      wf_read_litmus(f->arena, "litmus", wf_text_string(&litmus), &error);
  if (!program || !wf_read_assembly(f->arena, "code", wf_text_string(&assembly),
                                    &target, &module, &error)) {
    fail_msg("%s", error.message);
    return;
  }
  wf_code *codes = WF_NEW(f->arena, wf_code, threads);
  for (int t = 0; t < threads; t++)
    assert_true(wf_extract_code(f->arena, &module,
                                wf_format(f->arena, "P%d", t), &codes[t]));
  const wf_launch *launch = wf_launch_program(f->arena, program);
  wf_trace_launch(f->tracer, f->arena, launch, &target, codes, &f->traces);
}

// The values below 64 that P0's first slot takes, as a set.
static uint64_t first_slot_values(const fixture *f, int *runs) {
  if (f->traces.status != WF_TRACED)
    fail_msg("%s", f->traces.reason);
  uint64_t values = 0;
  const wf_paths *paths = &f->traces.threads[0];
  *runs = 0;
  for (int p = 0; p < paths->count; p++)
    for (int r = 0; r < paths->items[p].runs.count; r++, ++*runs)
      values |= UINT64_C(1) << paths->items[p].runs.items[r].slots[0] % 64;
  return values;
}

static void computes(void **state) {
  static const struct {
    const char *processor, *code; // it leaves its result in v1
    uint32_t result;
  } cases[] = {
      {"gfx900", "v_mov_b32 v1, 1.0", 0x3f800000},
      {"gfx900", "s_movk_i32 s8, 0xfff0\nv_mov_b32 v1, s8", 0xfffffff0},
      {"gfx900", "v_bfrev_b32 v1, 1", 0x80000000},
      {"gfx900", "v_mov_b32 v1, -8\nv_ashrrev_i32 v1, 1, v1", 0xfffffffc},
      {"gfx900", "v_mov_b32 v1, -8\nv_min_i32 v1, 1, v1", 0xfffffff8},
      {"gfx900", "v_mov_b32 v1, -8\nv_min_u32 v1, 1, v1", 1},
      {"gfx900", "v_mov_b32 v1, 7\nv_subrev_u32 v1, 2, v1", 5},
      {"gfx900", "s_bfe_i32 s8, 0xf0, 0x40004\nv_mov_b32 v1, s8", UINT32_MAX},
      {"gfx900", "v_bfi_b32 v1, 12, 5, 3", 7},
      {"gfx900", "v_sub_u32_e64 v1, 2, 5 clamp", 0},
      {"gfx1100", "v_sub_nc_u32_e64 v1, 5, 2 clamp", 3},
      {"gfx900", "v_ffbl_b32 v1, 12", 2},
      {"gfx900",
       "v_mov_b32 v2, -1\nv_add_co_u32 v2, vcc, 1, v2\n"
       "v_addc_co_u32 v1, vcc, 4, v0, vcc",
       5},
      {"gfx900", "s_sub_u32 s8, 0, 1\ns_subb_u32 s8, 9, 0\nv_mov_b32 v1, s8",
       8},
      // A mask built on an undefined register, as for a loop's exit.
      {"gfx900",
       "s_andn2_b64 s[20:21], s[20:21], exec\nv_cmp_eq_u32 vcc, 0, v0\n"
       "s_or_b64 s[20:21], s[20:21], vcc\nv_cndmask_b32 v1, 3, 4, s[20:21]",
       4},
      // A write under EXEC = 0 changes nothing.
      {"gfx900",
       "v_mov_b32 v1, 1\ns_and_saveexec_b64 s[8:9], 0\nv_mov_b32 v1, 2\n"
       "s_mov_b64 exec, s[8:9]",
       1},
      // A scalar in another lane survives a whole-wave spill.
      {"gfx942",
       "s_mov_b32 s8, 9\nv_writelane_b32 v3, s8, 40\n"
       "s_or_saveexec_b64 s[10:11], -1\nscratch_store_dword off, v3, off\n"
       "v_mov_b32 v3, 0\nscratch_load_dword v4, off, off\n"
       "s_mov_b64 exec, s[10:11]\nv_readlane_b32 s9, v4, 40\nv_mov_b32 v1, s9",
       9},
      {"gfx90a",
       "v_mov_b32 v2, 2\nv_mov_b32 v3, 3\n"
       "v_pk_mov_b32 v[0:1], v[2:3], v[2:3] op_sel:[0,1]",
       3},
      {"gfx1100",
       "v_mov_b32 v2, 6\nv_dual_mov_b32 v2, 7 :: v_dual_mov_b32 v1, v2", 6},
      {"gfx950", "v_bitop3_b32 v1, 12, 10, 1 bitop3:0x3c", 6},
      {"gfx900",
       "v_cvt_f32_ubyte0 v1, 3\nv_mul_f32 v1, 0.5, v1\nv_subrev_f32 v1, 0.5, "
       "v1",
       0x3f800000},
      {"gfx900", "v_mov_b32 v1, 0x7fc00000\nv_max_f32 v1, 2.0, v1", 0x40000000},
      {"gfx1200", "v_mov_b32 v1, 0x7fc00000\nv_maximum_f32 v1, 2.0, v1",
       0x7fc00000},
      {"gfx900",
       "v_mov_b32 v2, 0x1234\nv_add_u32_sdwa v1, v2, v2 dst_sel:DWORD "
       "dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:BYTE_0",
       0x46},
      // x starts as 5.
      {"gfx900",
       "v_mov_b32 v2, -1\nglobal_store_byte v0, v2, s[4:5] "
       "offset:1\nglobal_load_dword v1, v0, s[4:5]",
       0xff05},
      {"gfx900",
       "v_mov_b32 v2, -2\nglobal_store_short v0, v2, s[4:5]\nglobal_load_sbyte "
       "v1, v0, s[4:5]",
       0xfffffffe},
      {"gfx900", "v_mov_b32 v1, 7\nglobal_load_short_d16_hi v1, v0, s[4:5]",
       0x50007},
      // Scalar offsets count words on gfx7.
      {"gfx700",
       "s_sub_u32 s4, s4, 8\ns_load_dword s8, s[4:5], 2\n"
       "v_mov_b32 v1, s8",
       5},
  };
  fixture *f = *state;
  for (int i = 0; i < WF_COUNT(cases); i++) {
    trace(f, cases[i].processor, 1, "r0 = load x",
          wf_format(f->arena, "%s\n; out r0 v1", cases[i].code));
    if (f->traces.status != WF_TRACED)
      fail_msg("%s:\n%s", f->traces.reason, cases[i].code);
    uint32_t result = f->traces.threads[0].items[0].runs.items[0].slots[0];
    if (result != cases[i].result)
      fail_msg("%#x from:\n%s", result, cases[i].code);
  }
}

static void refuses(void **state) {
  static const struct {
    bool wrong;
    const char *reason, *code;
  } cases[] = {
      {false, "unknown instruction", "v_sqrt_f32 v1, v0"},
      {false, "unknown instruction", "v_made_up_b32 v1, v0"},
      {false, "unknown instruction", "v_add_u32_e64 v1, v0, v0 clamp"},
      {false, "unknown instruction", "v_mov_b32_dpp v1, v0 row_shl:1"},
      {false, "unknown instruction",
       "buffer_load_format_d16_x v1, off, s[4:7], 0"},
      {false, "unknown instruction", "v_or_b32_sdwa v1, v0, v0 dst_sel:WORD_1"},
      {false, "unknown instruction", "global_store_dword v0"},
      {false, "wider", "global_load_dwordx2 v[2:3], v0, s[4:5]"},
      {false, "r0 depends on an undefined", "; out r0 v9"},
      {false, "value written depends", "global_store_dword v0, v9, s[4:5]"},
      {false, "address depends", "global_load_dword v1, v9, s[4:5]"},
      {false, "condition depends", "s_cmp_eq_u32 s20, 0\ns_cbranch_scc1 a\na:"},
      {false, "EXEC depends", "s_mov_b64 exec, s[20:21]\nv_mov_b32 v1, 0"},
      {false, "; lds", "ds_read_b32 v1, v0"},
      {false, "more than",
       "s_mov_b32 s8, 0\na:\ns_add_u32 s8, s8, 1\ns_branch a"},
      // Memory may change under a loop that reads it.
      {false, "more than", "a:\nglobal_load_dword v1, v0, s[4:5]\ns_branch a"},
      {true, "endless loop", "a:\ns_waitcnt vmcnt(0)\ns_branch a"},
      {true, "wild address", "global_load_dword v1, v0, s[4:5] offset:4"},
      {true, "wild address", "ds_read_b32 v1, v0 offset:8\n; lds l v0"},
      {true, "wild address", "s_setpc_b64 s[4:5]"},
      {true, "missing output", "s_nop 0"},
      // The reload would give 1, and the stale register holds 2.
      {true, "spill with EXEC = 0",
       "v_mov_b32 v1, 1\ns_mov_b32 s32, 0\nscratch_store_dword off, v1, s32\n"
       "v_mov_b32 v1, 2\ns_and_saveexec_b64 s[8:9], 0\ns_cbranch_execz a\na:\n"
       "scratch_load_dword v1, off, s32\ns_or_b64 exec, exec, s[8:9]\n"
       "; out r0 v1"},
  };
  fixture *f = *state;
  for (int i = 0; i < WF_COUNT(cases); i++) {
    trace(f, "gfx900", 1, "r0 = load x", cases[i].code);
    if (f->traces.status !=
            (cases[i].wrong ? WF_TRACE_WRONG_CODE : WF_TRACE_INCONCLUSIVE) ||
        !strstr(f->traces.reason, cases[i].reason))
      fail_msg("%s, for:\n%s", f->traces.reason ? f->traces.reason : "traced",
               cases[i].code);
  }
}

static void additions_reach_a_fixed_point(void **state) {
  int runs;
  trace(*state, "gfx900", 3, "r0 = atomicrmw add monotonic agent x, 1",
        "v_mov_b32 v1, 1\nglobal_atomic_add v1, v0, v1, s[4:5] glc\n"
        "; out r0 v1");
  assert_int_equal(first_slot_values(*state, &runs), 7U << 5);
  assert_int_equal(runs, 3);
}

// Two values for the first load, and two for the first try.
static void a_swap_loop_retries_once(void **state) {
  int runs;
  trace(*state, "gfx900", 2, "r0 = atomicrmw or monotonic agent x, 2",
        "global_load_dword v1, v0, s[4:5]\nretry:\nv_mov_b32 v3, v1\n"
        "v_or_b32 v2, 2, v3\nglobal_atomic_cmpswap v1, v0, v[2:3], s[4:5] glc\n"
        "v_cmp_ne_u32 vcc, v1, v3\ns_cbranch_vccnz retry\n; out r0 v1");
  assert_int_equal(first_slot_values(*state, &runs), 1U << 5 | 1U << 7);
  assert_int_equal(runs, 4);
}

static void only_scalar_loads_see_old_values_of_their_own(void **state) {
  const char *statements = "store x, 1\nr0 = load x\nstore x, 2";
  const char *frame = "v_mov_b32 v2, 1\nglobal_store_dword v0, v2, s[4:5]\n%s\n"
                      "v_mov_b32 v2, 2\nglobal_store_dword v0, v2, s[4:5]";
  fixture *f = *state;
  int runs;
  trace(f, "gfx900", 1, statements,
        wf_format(f->arena, frame,
                  "global_load_dword v1, v0, s[4:5]\n; out r0 v1"));
  assert_int_equal(first_slot_values(f, &runs), 1U << 1);
  trace(f, "gfx900", 1, statements,
        wf_format(f->arena, frame, "s_load_dword s8, s[4:5], 0\n; out r0 s8"));
  assert_int_equal(first_slot_values(f, &runs), 1U << 1 | 1U << 2 | 1U << 5);
}

// Each of 60 reads may or may not see the DMA.
static void private_reads_do_not_multiply(void **state) {
  int runs;
  trace(*state, "gfx900", 1, "dma l, x\nrepeat 60 {\nr0 = load l\n}",
        "s_mov_b32 m0, 0\nglobal_load_dword v0, s[4:5] lds\na:\n"
        "ds_read_b32 v1, v0\ns_add_i32 s6, s6, -1\ns_cmp_lg_u32 s6, 0\n"
        "s_cbranch_scc1 a\n; out r0 v1\n; lds l v0");
  assert_int_equal(first_slot_values(*state, &runs), 1U | 1U << 5);
  assert_int_equal(runs, 61);
}

static int count_paths(const fixture *f, bool spins, bool cut) {
  int count = 0;
  assert_int_equal(f->traces.status, WF_TRACED);
  for (int p = 0; p < f->traces.threads[0].count; p++)
    count += f->traces.threads[0].items[p].spins == spins &&
             f->traces.threads[0].items[p].cut == cut;
  return count;
}

static const char poll[] = "do {\nr0 = load monotonic agent x\n} while r0 != "
                           "1\nstore monotonic agent x, 1";

static void an_idle_trip_ends_its_run(void **state) {
  trace(*state, "gfx900", 2,
        "store monotonic agent x, 1\ndo {\nr0 = atomicrmw xchg monotonic agent "
        "x, 5\n} while r0 != 1",
        "v_mov_b32 v2, 1\nglobal_store_dword v0, v2, s[4:5]\nv_mov_b32 v2, "
        "5\na:\n"
        "global_atomic_swap v1, v0, v2, s[4:5] glc\nv_cmp_ne_u32 vcc, 1, "
        "v1\ns_cbranch_vccnz a\n; out r0 v1");
  assert_int_equal(count_paths(*state, false, false), 1);
  assert_int_equal(count_paths(*state, true, false), 1);
  assert_int_equal(count_paths(*state, true, true), 0);
}

// v3 is read only after the loop, so its change shows only in a run that ends.
static void a_trip_that_changes_a_live_register_is_followed(void **state) {
  int runs;
  trace(*state, "gfx900", 2, poll,
        "v_mov_b32 v1, 0\nv_mov_b32 v2, 1\nglobal_store_dword v0, v2, "
        "s[4:5]\na:\nv_mov_b32 v3, v1\n"
        "global_load_dword v1, v0, s[4:5]\nv_cmp_ne_u32 vcc, 1, "
        "v1\ns_cbranch_vccnz a\n; out r0 v3");
  assert_int_equal(first_slot_values(*state, &runs), 1U | 1U << 5);
}

static void a_loop_that_counts_is_cut(void **state) {
  trace(*state, "gfx900", 1, poll,
        "v_mov_b32 v3, 0\na:\nv_add_u32 v3, 1, v3\nglobal_load_dword v1, v0, "
        "s[4:5]\n"
        "v_cmp_ne_u32 vcc, 1, v1\ns_cbranch_vccnz a\n; out r0 v3");
  assert_int_equal(count_paths(*state, true, true), 1);
  assert_int_equal(count_paths(*state, false, false), 0);
}

static wf_word partly_known(wf_random *random) {
  uint64_t known = wf_random_next(random);
  known |= wf_random_next(random);
  if (wf_random_percent(random, 50))
    known |= wf_low_bits((unsigned)wf_random_below(random, 80));
  return (wf_word){.bits = wf_random_next(random) & known, .known = known};
}

static wf_word filled_in(wf_random *random, wf_word word) {
  return wf_known_word(word.bits | (wf_random_next(random) & ~word.known));
}

static void known_bits_hold_whatever_the_junk_is(void **state) {
  (void)state;
  wf_random random = {1};
  for (int i = 0; i < 200000; i++) {
    wf_alu function = 1 + (wf_alu)wf_random_below(&random, WF_ALU_UNORDERED);
    wf_type type = {(uint8_t)(16 << wf_random_below(&random, 3)),
                    wf_random_percent(&random, 50)};
    wf_word a = partly_known(&random), b = partly_known(&random);
    wf_word partial = wf_compute(function, type, a, b);
    wf_word whole = wf_compute(function, type, filled_in(&random, a),
                               filled_in(&random, b));
    assert_true(wf_is_known(whole));
    assert_int_equal(whole.bits & partial.known, partial.bits);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(computes),
      cmocka_unit_test(refuses),
      cmocka_unit_test(additions_reach_a_fixed_point),
      cmocka_unit_test(a_swap_loop_retries_once),
      cmocka_unit_test(only_scalar_loads_see_old_values_of_their_own),
      cmocka_unit_test(private_reads_do_not_multiply),
      cmocka_unit_test(an_idle_trip_ends_its_run),
      cmocka_unit_test(a_trip_that_changes_a_live_register_is_followed),
      cmocka_unit_test(a_loop_that_counts_is_cut),
      cmocka_unit_test(known_bits_hold_whatever_the_junk_is),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}

// The wait checker on LDS: pipelines, copies, and what passes between waves. A
// program's lines are separated by '|'.
#include "waits/waits.h"

#include "base/random.h"
#include "waits/arithmetic.h"
#include "waits/ranges.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// `expected` has the first hazard's kind and repair, or is "" for none.
typedef struct lds_example {
  const char *target;
  int workitems; // that the metadata requires, or 0
  const char *code, *expected;
} lds_example;

#define LANE "v_lshlrev_b32 v1, 2, v0|"
#define DMA "global_load_lds_dword v1, s[0:1]|"
#define READ(address) "ds_read_b32 v3, " address "|s_waitcnt lgkmcnt(0)|"
#define AGAIN                                                                  \
  "s_add_u32 s5, s5, -1|s_cmp_lg_u32 s5, 0|s_cbranch_scc1 .L0|s_endpgm"
// s4 is the buffer that was filled last, and `rotate` moves it to the next.
#define PIPELINE(rotate, count)                                                \
  LANE                                                                         \
      "s_mov_b32 s4, 0|s_mov_b32 s6, 0|s_mov_b32 s7, 256|s_mov_b32 m0, 0|" DMA \
      ".L0:|v_add_u32 v2, s4, v1|" rotate "s_mov_b32 m0, s4|" DMA              \
      "s_waitcnt vmcnt(" #count ")|" READ("v2") AGAIN
#define BOTH_COUNTS(rotate)                                                    \
  {"gfx942", 64, PIPELINE(rotate, 1), ""},                                     \
      {"gfx942", 64, PIPELINE(rotate, 2), "lds-after-dma s_waitcnt vmcnt(1)"}

static const lds_example pipelines[] = {
    BOTH_COUNTS("s_xor_b32 s4, s4, 256|"),
    BOTH_COUNTS("s_sub_u32 s4, 256, s4|"),
    BOTH_COUNTS("s_mov_b32 s8, s4|s_mov_b32 s4, s7|s_mov_b32 s7, s8|"),
    BOTH_COUNTS("s_addk_i32 s4, 256|s_and_b32 s4, s4, 0x3ff|"),
    BOTH_COUNTS(
        "s_addk_i32 s4, 256|s_cmp_eq_u32 s4, 768|s_cselect_b32 s4, 0, s4|"),
    BOTH_COUNTS("s_addk_i32 s4, 256|s_add_u32 s6, s6, 1|s_cmp_lt_u32 s6, "
                "5|s_cbranch_scc1 .L1|"
                "s_mov_b32 s4, 0|s_mov_b32 s6, 0|.L1:|"),
    BOTH_COUNTS(
        "s_add_i32 s6, s6, 1|s_and_b32 s4, s6, 1|s_lshl_b32 s4, s4, 8|"),
    BOTH_COUNTS("s_add_i32 s6, s6, 64|s_bfe_u32 s4, s6, 0x20006|s_mul_i32 s4, "
                "s4, 256|"),
    // The buffers overlap, or never come round again.
    {"gfx942", 64, PIPELINE("s_xor_b32 s4, s4, 128|", 1),
     "lds-after-dma s_waitcnt vmcnt(0)"},
    {"gfx942", 64,
     PIPELINE("s_load_dword s4, s[0:1], 0|s_waitcnt lgkmcnt(0)|", 1),
     "possible lds-after-dma s_waitcnt vmcnt(0)"},
    // They meet only on the hundredth trip.
    {"gfx942", 64,
     LANE "s_mov_b32 s4, 0|.L0:|s_mov_b32 m0, s4|" DMA
          "s_addk_i32 s4, 256|" READ("v1 offset:25600") AGAIN,
     "possible lds-after-dma s_waitcnt vmcnt(0)"},
    // Rows with gaps between them, and a wave that the launch may not have.
    {"gfx950", 64,
     "s_mov_b32 m0, 0|global_load_lds_dwordx3 v1, s[0:1]|v_lshlrev_b32 v2, 4, "
     "v0|" READ("v2 offset:12"),
     ""},
    {"gfx950", 64,
     "s_mov_b32 m0, 0|global_load_lds_dwordx3 v1, s[0:1]|v_lshlrev_b32 v2, 4, "
     "v0|" READ("v2 offset:8"),
     "lds-after-dma s_waitcnt vmcnt(0)"},
    {"gfx942", 64, LANE "s_mov_b32 m0, 256|" DMA READ("v1"), ""},
    {"gfx942", 128, LANE "s_mov_b32 m0, 256|" DMA READ("v1"),
     "lds-after-dma s_waitcnt vmcnt(0)"},
    {"gfx942", 0, LANE "s_mov_b32 m0, 256|" DMA READ("v1"),
     "possible lds-after-dma s_waitcnt vmcnt(0)"},
    // Only the first 16 lanes copy.
    {"gfx942", 64,
     LANE "s_mov_b32 m0, 0|v_cmp_gt_u32 vcc, 16, v0|s_and_saveexec_b64 s[8:9], "
          "vcc|" DMA "s_or_b64 exec, exec, s[8:9]|" READ("v1 offset:64"),
     ""},
};

#define COPY_IN "global_load_async_to_lds_b32 v1, v1, s[0:1]|"
#define COPY_OUT "global_store_async_from_lds_b32 v0, v1, s[0:1]|"
// Four rows of 64 bytes from 1024 on. With padding, 16 bytes follow each.
#define TILE(flags)                                                            \
  "s_mov_b32 s8, 1|s_movk_i32 s9, 1024|s_mov_b32 s12, " #flags                 \
  "|s_mov_b32 s15, 0x100000|s_mov_b32 s16, 4|"
#define TENSOR "tensor_load_to_lds s[8:11], s[12:19]|"
#define READ_AT(address) "v_mov_b32 v2, " #address "|ds_load_b32 v3, v2"

static const lds_example copies[] = {
    {"gfx942", 64, LANE "s_mov_b32 m0, 0|ds_read_b32 v3, v1|" DMA,
     "lds-after-read s_waitcnt lgkmcnt(0)"},
    {"gfx942", 64, LANE "s_mov_b32 m0, 256|ds_read_b32 v3, v1|" DMA, ""},
    {"gfx942", 64, LANE "s_mov_b32 m0, 0|ds_write_b32 v1, v3|" DMA,
     "lds-after-write s_waitcnt lgkmcnt(0)"},
    {"gfx942", 64, LANE "s_mov_b32 m0, 0|" DMA DMA, ""},
    {"gfx1250", 32, LANE COPY_OUT "ds_store_b32 v1, v3",
     "lds-after-read s_wait_asynccnt 0x0"},
    {"gfx1250", 32,
     LANE COPY_OUT "ds_store_b32 v1, v3 offset:128|ds_load_b32 v4, v1", ""},
    {"gfx1250", 32, LANE "ds_store_b32 v1, v3|" COPY_OUT,
     "lds-after-write s_wait_dscnt 0x0"},
    {"gfx1250", 32, LANE COPY_IN COPY_OUT, "lds-after-dma s_wait_asynccnt 0x0"},
    {"gfx1250", 32, LANE COPY_OUT COPY_IN,
     "lds-after-read s_wait_asynccnt 0x0"},
    {"gfx1250", 32,
     LANE COPY_IN "ds_atomic_async_barrier_arrive_b64 v5|s_wait_asynccnt "
                  "1|ds_load_b32 v3, v1",
     ""},
    {"gfx1250", 32,
     LANE COPY_IN "ds_atomic_async_barrier_arrive_b64 v5|ds_load_b32 v3, v1",
     "possible lds-after-dma s_wait_asynccnt 0x1"},
    {"gfx1250", 32, TILE(0x20000) TENSOR READ_AT(1276),
     "lds-after-dma s_wait_tensorcnt 0x0"},
    {"gfx1250", 32, TILE(0x20000) TENSOR READ_AT(1280), ""},
    {"gfx1250", 32, TILE(0x6d20000) TENSOR READ_AT(1088), ""},
    {"gfx1250", 32, TILE(0x6d20000) TENSOR READ_AT(1324),
     "lds-after-dma s_wait_tensorcnt 0x0"},
    {"gfx1250", 32, TENSOR READ_AT(0),
     "possible lds-after-dma s_wait_tensorcnt 0x0"},
};

#define NEIGHBOUR "v_xor_b32 v2, 256, v1|"
#define WRITE "ds_write_b32 v1, v0|"
#define OWN_ROW "v_readfirstlane_b32 s4, v1|s_mov_b32 m0, s4|"
#define ACROSS(wait) "possible lds-across-barrier " wait
// Each wave fills its row of one buffer, and reads its neighbour's of the
// other.
#define SHARED_PIPELINE(label, before, after)                                  \
  label ":|s_xor_b32 s4, s4, 512|s_mov_b32 m0, s4|" DMA before                 \
        "s_barrier|" after READ(                                               \
            "v2") "v_xor_b32 v2, 512, v2|s_barrier|s_add_u32 s5, s5, "         \
                  "-1|s_cmp_lg_u32 s5, 0|s_cbranch_scc1 " label                \
                  "|s_waitcnt vmcnt(0)|s_barrier|" READ("v2") "s_endpgm|"
#define ONE_LEFT "s_waitcnt vmcnt(1)|"

static const lds_example between_waves[] = {
    {"gfx942", 128, LANE NEIGHBOUR WRITE "s_barrier|" READ("v2"),
     ACROSS("s_waitcnt lgkmcnt(0)")},
    {"gfx942", 128, LANE WRITE "s_barrier|" READ("v1"), ""},
    {"gfx942", 64, LANE NEIGHBOUR WRITE "s_barrier|" READ("v2"), ""},
    {"gfx942", 128,
     LANE NEIGHBOUR WRITE
     "s_barrier|s_waitcnt lgkmcnt(0)|s_barrier|" READ("v2"),
     ""},
    {"gfx942", 128, LANE NEIGHBOUR "ds_read_b32 v4, v2|s_barrier|" WRITE,
     ACROSS("s_waitcnt lgkmcnt(0)")},
    {"gfx942", 128, LANE NEIGHBOUR "ds_read_b32 v4, v2|s_barrier|" READ("v1"),
     ""},
    {"gfx942", 128,
     LANE NEIGHBOUR OWN_ROW DMA SHARED_PIPELINE(".L0", ONE_LEFT, ""), ""},
    {"gfx942", 128,
     LANE NEIGHBOUR OWN_ROW DMA SHARED_PIPELINE(".L0", "", ONE_LEFT),
     ACROSS("s_waitcnt vmcnt(1)")},
    // Each wave has its own copy of the loop.
    {"gfx942", 128,
     LANE NEIGHBOUR OWN_ROW DMA
     "s_cmp_eq_u32 s4, 0|s_cbranch_scc0 .L1|" SHARED_PIPELINE(
         ".L0", ONE_LEFT, "") SHARED_PIPELINE(".L1", ONE_LEFT, ""),
     ""},
    // One wave produces, and the other consumes.
    {"gfx942", 128,
     LANE NEIGHBOUR OWN_ROW "s_cmp_eq_u32 s4, 0|s_cbranch_scc0 .L1|" DMA
                            "s_barrier|s_endpgm|.L1:|s_barrier|" READ("v2"),
     ACROSS("s_waitcnt vmcnt(0)")},
    // It is the signal that hands the words over.
    {"gfx1200", 128,
     LANE NEIGHBOUR WRITE
     "s_barrier_signal -1|s_wait_dscnt 0|s_barrier_wait -1|ds_load_b32 v3, v2",
     ACROSS("s_wait_dscnt 0x0")},
    {"gfx1200", 128,
     LANE NEIGHBOUR WRITE
     "s_wait_dscnt 0|s_barrier_signal -1|s_barrier_wait -1|ds_load_b32 v3, v2",
     ""},
};

static wf_wait_report check_kernel(wf_arena *arena, const wf_target *target,
                                   int workitems, const char *code) {
  char *text = wf_format(
      arena, ".amdhsa_kernel k|.end_amdhsa_kernel|k:|%s|s_endpgm", code);
  for (char *at = strchr(text, '|'); at; at = strchr(at, '|'))
    *at = '\n';
  wf_module module;
  wf_error error;
  if (!wf_read_assembly(arena, "test.s", text, target, &module, &error))
    fail_msg("%s: %s", code, error.message);
  memcpy(module.functions.items->workgroup_size, (int[]){workitems, 1, 1},
         3 * sizeof(int));
  wf_wait_report report;
  wf_check_waits(arena, WF_DEFAULT_DEVICE(target), module.functions.items,
                 &report);
  assert_null(report.not_checked);
  return report;
}

static wf_target target_named(const char *name) {
  wf_target target;
  wf_error error;
  assert_true(wf_parse_target(name, &target, &error));
  return target;
}

static void run_examples(const lds_example *examples, int count) {
  wf_arena *arena = wf_arena_new();
  int wrong = 0;
  for (const lds_example *each = examples; each < examples + count; each++) {
    wf_target target = target_named(each->target);
    wf_wait_report report =
        check_kernel(arena, &target, each->workitems, each->code);
    const wf_hazard *hazard = report.hazards.items;
    wf_text text = {.arena = arena};
    wf_instruction waits[WF_COUNTER_COUNT];
    if (report.hazards.count) {
      wf_appendf(&text, "%s%s ", hazard->possible ? "possible " : "",
                 wf_hazard_kind_name(hazard->kind));
      assert_int_equal(
          wf_spell_wait(arena, target.family, hazard->repair, waits), 1);
      wf_print_instruction(&text, waits);
    }
    if (strcmp(wf_text_string(&text), each->expected) != 0) {
      print_error("%s\n  gives '%s'\n  not   '%s'\n", each->code,
                  wf_text_string(&text), each->expected);
      wrong++;
    }
  }
  wf_arena_free(arena);
  assert_int_equal(wrong, 0);
}

#define TABLE_TEST(table)                                                      \
  static void test_##table(void **state) {                                     \
    (void)state;                                                               \
    run_examples(table, WF_COUNT(table));                                      \
  }
TABLE_TEST(pipelines)
TABLE_TEST(copies)
TABLE_TEST(between_waves)

// The memory that it takes to check `count` DMAs that are never awaited.
static size_t memory_for_dmas(int count) {
  wf_arena *arena = wf_arena_new();
  wf_text code = {.arena = arena};
  for (int i = 0; i < count; i++)
    wf_appendf(&code,
               "s_mov_b32 m0, %d|global_load_dword v[2:3], off "
               "lds|s_cbranch_cdbgsys .L%d|" READ("v7") ".L%d:|",
               i % 256 * 256, i, i);
  wf_target target = target_named("gfx90a");
  assert_int_equal(check_kernel(arena, &target, 64, code.data).hazards.count,
                   count);
  size_t size = wf_arena_size(arena);
  wf_arena_free(arena);
  return size;
}

static void test_unawaited_dmas_take_linear_memory(void **state) {
  (void)state;
  assert_true(memory_for_dmas(2400) < 6 * memory_for_dmas(600));
}

// A number, and what it really is in each lane.
typedef struct known_number {
  wf_number number;
  uint32_t lanes[32];
} known_number;

static uint32_t real_term(const wf_numbers *numbers, const uint32_t *leaves,
                          int32_t index) {
  const wf_number_term *term = &numbers->terms.items[index];
  if (!term->function)
    return leaves[index];
  return (uint32_t)wf_compute(
             term->function, (wf_type){32, term->is_signed},
             wf_known_word(real_term(numbers, leaves, term->a.base) +
                           term->a.low),
             wf_known_word(real_term(numbers, leaves, term->b.base) +
                           term->b.low))
      .bits;
}

static bool describes(const wf_numbers *numbers, const uint32_t *leaves,
                      wf_number number, uint32_t real, int lane) {
  uint32_t offset = real - real_term(numbers, leaves, number.base);
  if (number.test) {
    bool holds = real_term(numbers, leaves,
                           number.test < 0 ? -number.test : number.test) ==
                 (number.test > 0);
    return offset == (holds ? number.high : number.low);
  }
  return number.low <= offset && offset <= number.high &&
         !((offset ^ number.low) & ~number.varying) &&
         (!number.lanes || offset == wf_lane_offset(numbers, number, lane));
}

static uint32_t random_word(wf_random *random) {
  uint32_t word = (uint32_t)wf_random_next(random) >>
                  wf_random_below(random, 32) << wf_random_below(random, 8);
  return wf_random_below(random, 4) ? word : -word;
}

enum { LEAF_COUNT = 3, SEED_COUNT = 10, STEP_COUNT = 30 };

// Leaves first, so that they are the terms from 1 on.
static known_number random_seed(wf_numbers *numbers, wf_random *random,
                                uint32_t *leaves, int index) {
  known_number seed = {wf_constant_number(random_word(random)), {0}};
  uint32_t step = index % 4 < 2 || index < LEAF_COUNT
                      ? 0
                      : (uint32_t)wf_random_below(random, 300);
  for (uint32_t lane = 0; lane < 32; lane++)
    seed.lanes[lane] = seed.number.low + step * lane;
  seed.number = wf_number_of_lanes(numbers, 0, seed.lanes);
  if (index < LEAF_COUNT) {
    uint32_t known = (1U << 2 * index) - 1;
    leaves[index + 1] = seed.lanes[0];
    seed.number = wf_leaf_number(
        numbers, (wf_number_origin){.instruction = index},
        wf_number_between(
            0, UINT32_MAX,
            (wf_word){.bits = seed.lanes[0] & known, .known = known}));
  } else if (index % 4 == 3) {
    seed.number = wf_bounds_of(numbers, seed.number);
  }
  return seed;
}

static void test_numbers_hold_the_real_values(void **state) {
  (void)state;
  static const wf_alu functions[] = {WF_ALU_AND,           WF_ALU_OR,
                                     WF_ALU_XOR,           WF_ALU_AND_NOT,
                                     WF_ALU_SHIFT_LEFT,    WF_ALU_SHIFT_RIGHT,
                                     WF_ALU_ADD,           WF_ALU_SUBTRACT,
                                     WF_ALU_MULTIPLY,      WF_ALU_MULTIPLY_24,
                                     WF_ALU_MULTIPLY_HIGH, WF_ALU_MINIMUM,
                                     WF_ALU_MAXIMUM,       WF_ALU_EQUAL,
                                     WF_ALU_UNEQUAL,       WF_ALU_LESS,
                                     WF_ALU_AT_MOST,       WF_ALU_GREATER,
                                     WF_ALU_AT_LEAST,      WF_ALU_BIT_IS_1};
  wf_random random = {7};
  wf_arena *arena = wf_arena_new();
  for (int round = 0; round < 4000; round++, wf_arena_reset(arena)) {
    wf_numbers numbers = wf_new_numbers(arena, 32);
    uint32_t leaves[LEAF_COUNT + 1] = {0};
    known_number all[SEED_COUNT + STEP_COUNT];
    for (int i = 0; i < SEED_COUNT; i++)
      all[i] = random_seed(&numbers, &random, leaves, i);
    for (int i = SEED_COUNT; i < WF_COUNT(all); i++) {
      const known_number *a = &all[wf_random_below(&random, i)],
                         *b = &all[wf_random_below(&random, i)];
      wf_alu function =
          functions[wf_random_below(&random, WF_COUNT(functions))];
      wf_type type = {32, wf_random_below(&random, 2)};
      all[i].number = wf_compute_number(&numbers, function, type.is_signed,
                                        a->number, b->number);
      for (int lane = 0; lane < 32; lane++) {
        uint32_t real =
            (uint32_t)wf_compute(function, type, wf_known_word(a->lanes[lane]),
                                 wf_known_word(b->lanes[lane]))
                .bits;
        all[i].lanes[lane] = real;
        if (!describes(&numbers, leaves, all[i].number, real, lane) ||
            !describes(&numbers, leaves, wf_bounds_of(&numbers, all[i].number),
                       real, lane))
          fail_msg("round %d: function %d of %x and %x", round, function,
                   a->lanes[lane], b->lanes[lane]);
      }
    }
  }
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_pipelines),
      cmocka_unit_test(test_copies),
      cmocka_unit_test(test_between_waves),
      cmocka_unit_test(test_unawaited_dmas_take_linear_memory),
      cmocka_unit_test(test_numbers_hold_the_real_values),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

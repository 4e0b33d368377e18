// What a proof rests on: its programs are valid, statements of one kind are
// lowered alike, and a hole in a rule is found.
#include "base/map.h"
#include "base/random.h"
#include "bench/holes.h"
#include "program/support.h"
#include "prove/class.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct subject {
  wf_arena *arena, *scratch;
  wf_target target;
  const wf_design *design;
  wf_engine *engine;
  wf_bare_statements all;
} subject;

static void open_subject(subject *s, const char *design,
                         const char *processor) {
  wf_error error;
  *s = (subject){.arena = wf_arena_new(), .scratch = wf_arena_new()};
  assert_true(wf_parse_target(processor, &s->target, &error));
  s->design = wf_load_design(s->arena, design, &error);
  assert_non_null(s->design);
  s->engine = wf_new_engine(s->arena, s->design, &s->target);
  s->all = wf_list_statements(s->arena, &s->target);
}

static void close_subject(subject *s) {
  wf_arena_free(s->scratch);
  wf_arena_free(s->arena);
}

static void every_program_is_valid(void **state) {
  subject s;
  wf_error error;
  open_subject(&s, "sound", *state);
  wf_proof_class class =
      wf_make_proof_class(s.arena, s.engine, &s.target, &s.all);
  assert_true(class.kinds > 100 && class.kinds < class.statements / 4);
  for (int i = 0; i < class.size; i++) {
    wf_arena_reset(s.scratch);
    const wf_program *program = wf_class_program(s.scratch, &class, i);
    if (!wf_validate_program(program, NULL, &error) ||
        !wf_target_runs(&s.target, program, &error))
      fail_msg("program %d: %s", i, error.message);
  }
  close_subject(&s);
}

// Of what the passes decide. Selection may give two pointers other arithmetic.
static uint64_t hash_steps(const subject *s, const wf_bare_statement *table,
                           const wf_outline *outline) {
  wf_code code;
  wf_error error;
  uint64_t hash = 0;
  assert_true(wf_engine_lower(s->engine, s->scratch,
                              wf_fill_outline(s->scratch, table, outline), 0,
                              &code, &error));
  for (int f = 0; f < code.count; f++)
    for (int i = 0; i < code.functions[f].instructions.count; i++) {
      const wf_instruction *in = &code.functions[f].instructions.items[i];
      if (in->opcode->unit < WF_UNIT_WAIT || in->opcode->unit == WF_UNIT_SMEM)
        continue;
      hash = hash * 31 + in->opcode->hash + in->bits +
             ((uint64_t)in->scope << 32) + !!in->hint;
      for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
        hash = hash * 31 + (in->wait.counters >> counter & 1
                                ? in->wait.count[counter] + 1U
                                : 0);
    }
  return hash;
}

static void one_kind_is_lowered_alike_anywhere(void **state) {
  const char *const *names = *state;
  subject s;
  wf_map firsts = {0};
  wf_random random = {1};
  int compared = 0;
  open_subject(&s, names[0], names[1]);
  for (int i = 0; i < s.all.count; i++) {
    const wf_bare_statement *bare = &s.all.items[i];
    wf_arena_reset(s.scratch);
    const uint64_t key[] = {
        wf_engine_likeness(s.engine, s.scratch,
                           wf_program_of_one(s.scratch, bare)),
        bare->space, bare->statement.pointer, (uint64_t)bare->statement.result};
    int *first = WF_MAP_GET(s.arena, &firsts, key, sizeof key, int);
    if (!*first) {
      *first = i + 1;
      continue;
    }
    wf_bare_statement table[3] = {
        s.all.items[wf_random_below(&random, s.all.count)], *bare,
        s.all.items[wf_random_below(&random, s.all.count)]};
    wf_outline outline = {
        .steps = {{.statement = 0},
                  {.statement = 1, .site = WF_SITE_FLAG},
                  {.statement = 2}},
        .step_count = 3,
        .thread_count = 1,
        .control = (uint8_t)wf_random_below(&random, WF_CONTROL_KINDS),
        .cut = (uint8_t)(1 + wf_random_below(&random, 2))};
    uint64_t hash = hash_steps(&s, table, &outline);
    table[1] = s.all.items[*first - 1];
    assert_int_equal(hash, hash_steps(&s, table, &outline));
    compared++;
  }
  assert_true(compared > 5000);
  close_subject(&s);
}

static void holes_are_found(void **state) {
  subject s;
  wf_hole_tally tally = {0};
  open_subject(&s, "sound", *state);
  wf_cut_holes(s.design, &s.target, 12, 1000, 1, stdout, &tally);
  assert_int_equal(tally.contradicted, 0);
  assert_true(tally.refuted >= 6);
  close_subject(&s);
}

int main(void) {
  static const char *designs[][2] = {
      {"sound", "gfx942"},
      {"llvm-22", "gfx1030"},
      {"single-wave-demotion-without-dma", "gfx942"},
      {"xcnt-once-per-rmw-run", "gfx1250"},
      {"fence-soft", "gfx942"}};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(every_program_is_valid, "gfx600"),
      cmocka_unit_test_prestate(every_program_is_valid, "gfx942+tgsplit"),
      cmocka_unit_test_prestate(every_program_is_valid, "gfx1250"),
      cmocka_unit_test_prestate(one_kind_is_lowered_alike_anywhere, designs[0]),
      cmocka_unit_test_prestate(one_kind_is_lowered_alike_anywhere, designs[1]),
      cmocka_unit_test_prestate(one_kind_is_lowered_alike_anywhere, designs[2]),
      cmocka_unit_test_prestate(one_kind_is_lowered_alike_anywhere, designs[3]),
      cmocka_unit_test_prestate(one_kind_is_lowered_alike_anywhere, designs[4]),
      cmocka_unit_test_prestate(holes_are_found, "gfx942"),
      cmocka_unit_test_prestate(holes_are_found, "gfx1100"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

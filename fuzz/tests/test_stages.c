// The programs that idioms and rewrites give: the sound design passes them, few
// forbid nothing, and they catch code that has lost its waits.
#include "generate/features.h"
#include "generate/space.h"
#include "generate/swarm.h"
#include "pipeline/backend.h"
#include "pipeline/judging.h"
#include "program/litmus.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { STRIDE = 13, ENOUGH = 16 };

typedef struct tally {
  int programs, vacuous, caught;
} tally;

// Keeps the first wait, which is for the arguments.
static const wf_code *without_waits(wf_arena *arena,
                                    const wf_lowered *lowered) {
  wf_code *threads = WF_COPY(arena, lowered->threads, lowered->thread_count);
  for (int t = 0; t < lowered->thread_count; t++) {
    threads[t].functions =
        WF_COPY(arena, threads[t].functions, threads[t].count);
    wf_instructions *code = &threads[t].functions[0].instructions;
    code->items = WF_COPY(arena, code->items, code->count);
    for (int i = 0, waits = 0; i < code->count; i++)
      if (code->items[i].opcode->unit == WF_UNIT_WAIT && waits++)
        code->items[i] =
            (wf_instruction){.opcode = wf_opcode_named(arena, "s_nop")};
  }
  return threads;
}

// One in a stride, and all of a feature until it has enough.
static bool is_sampled(const tally *tallies, uint64_t features, int index) {
  for (int feature = WF_FEATURE_SPIN; feature < WF_FEATURE_FORM; feature++)
    if (features & WF_FEATURE_BIT(feature) &&
        (index % STRIDE == 0 || tallies[feature].programs < ENOUGH))
      return true;
  return false;
}

static void try_space(const char *processor, tally *tallies,
                      uint64_t *offered) {
  wf_arena *lasting = wf_arena_new(), *arena = wf_arena_new();
  wf_target target;
  wf_error error;
  assert_true(wf_parse_target(processor, &target, &error));
  wf_backend *engine = wf_new_backend(&(wf_backend_options){0}, &error);
  wf_judge *judge = wf_new_judge(&(wf_judge_options){0});
  const wf_space *space = wf_new_space_for(lasting, &target, 2, WF_FOR_DESIGN);
  *offered |= wf_offered_features(&target, WF_FOR_DESIGN);
  for (int i = 0; i < wf_space_size(space); i++, wf_arena_reset(arena)) {
    const wf_program *program = wf_space_program(arena, space, i);
    uint64_t features = wf_program_features(program);
    if (!is_sampled(tallies, features, i))
      continue;
    wf_lowered code = wf_lower_one(engine, arena, &target, program);
    assert_int_equal(code.status, WF_LOWERED);
    wf_verdict verdict = wf_judge_program(judge, arena, program, &target,
                                          code.threads, WF_DEPTH_SCREEN);
    if (verdict.soundness != WF_SOUND) {
      wf_text text = {.arena = arena};
      wf_print_litmus(&text, program);
      fail_msg("not sound on %s:\n%s", processor, wf_text_string(&text));
    }
    bool caught = wf_judge_program(judge, arena, program, &target,
                                   without_waits(arena, &code), WF_DEPTH_SCREEN)
                      .soundness == WF_UNSOUND;
    for (int feature = 0; feature < WF_FEATURE_COUNT; feature++)
      if (features & WF_FEATURE_BIT(feature))
        tallies[feature] = (tally){tallies[feature].programs + 1,
                                   tallies[feature].vacuous + verdict.vacuous,
                                   tallies[feature].caught + caught};
  }
  wf_free_judge(judge);
  wf_free_backend(engine);
  wf_arena_free(arena);
  wf_arena_free(lasting);
}

static void each_feature_has_programs_that_can_fail(void **state) {
  (void)state;
  tally tallies[WF_FEATURE_COUNT] = {0};
  uint64_t offered = 0;
  try_space("gfx950", tallies, &offered);
  try_space("gfx1250", tallies, &offered);
  for (wf_feature feature = WF_FEATURE_SPIN; feature < WF_FEATURE_FORM;
       feature++) {
    tally t = tallies[feature];
    if (offered & WF_FEATURE_BIT(feature) &&
        (t.programs < 3 || 4 * t.vacuous > t.programs ||
         2 * t.caught < t.programs))
      fail_msg("%s: %d programs, %d vacuous, %d caught",
               wf_feature_name(feature), t.programs, t.vacuous, t.caught);
  }
}

static void a_release_is_given_only_what_it_has(void **state) {
  (void)state;
  const uint64_t newer =
      WF_FEATURE_BIT(WF_FEATURE_ASYNC) | WF_FEATURE_BIT(WF_FEATURE_AV);
  wf_target target = wf_family_target(WF_GFX942);
  assert_int_equal(wf_offered_features(&target, 22) & newer, 0);
  assert_int_equal(wf_offered_features(&target, 23) & newer,
                   wf_offered_features(&target, WF_FOR_DESIGN) & newer);
  assert_int_equal(
      wf_offered_features(&target, 14) &
          (WF_FEATURE_BIT(WF_FEATURE_DMA) | WF_FEATURE_BIT(WF_FEATURE_BUFFER)),
      0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_feature_has_programs_that_can_fail),
      cmocka_unit_test(a_release_is_given_only_what_it_has)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

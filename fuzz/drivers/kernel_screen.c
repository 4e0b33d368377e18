// The kernels are those of the builtin driver, and are judged as its cases are.
#include "drivers/kernel_screen.h"

#include "kernels/generator.h"
#include "search/kernel_case.h"

#include <string.h>

struct wf_kernel_screen {
  wf_arena *arena;
  const wf_screen_tools *tools;
  wf_kernel_judge *judge;
  wf_kernel_generator *generator;
};

wf_kernel_screen *wf_new_kernel_screen(const wf_screen *screen,
                                       wf_error *error) {
  const wf_screen_tools *tools = wf_tools_of_screen(screen);
  wf_kernel_judge *judge = wf_new_kernel_judge(&tools->judging, error);
  if (!judge)
    return NULL;
  wf_kernel_compiler compiler =
      wf_backend_compiler(tools->backend, tools->targets.items);
  wf_arena *arena = wf_arena_new();
  wf_kernel_screen *own = WF_NEW(arena, wf_kernel_screen, 1);
  *own = (wf_kernel_screen){arena, tools, judge,
                            wf_new_kernel_generator(&compiler, 1)};
  return own;
}

void wf_free_kernel_screen(wf_kernel_screen *screen) {
  if (!screen)
    return;
  wf_free_kernel_generator(screen->generator);
  wf_free_kernel_judge(screen->judge);
  wf_arena_free(screen->arena);
}

static wf_screened_kernel screen_kernel(wf_arena *arena,
                                        const wf_target *target,
                                        wf_case subject,
                                        const wf_lowered *lowered) {
  const wf_kernel_text *kernel = wf_case_kernel(subject);
  const char *text = wf_format(arena, "%s\n%s", kernel->flags, kernel->text);
  wf_verdict verdict = {.soundness = WF_INCONCLUSIVE};
  wf_screening result = {0};
  if (lowered->status == WF_LOWERED) {
    verdict = subject.kind->judge(NULL, arena, subject.body, target,
                                  lowered->threads, WF_DEPTH_SCREEN);
    wf_add_steering_features(arena, lowered->threads, &result.features);
  }
  result.notice =
      (wf_notice){.hash = wf_hash_kernel(kernel),
                  .language = kernel->is_mir ? WF_NOTICE_MIR : WF_NOTICE_IR,
                  .vacuous = verdict.vacuous,
                  .unsupported = lowered->status == WF_LOWER_UNSUPPORTED};
  result.settled = verdict.soundness == WF_SOUND || result.notice.unsupported;
  if (verdict.soundness == WF_UNSOUND)
    result.complaint =
        wf_format(arena, "this kernel is unsound on %s %s", target->name, text);
  return (wf_screened_kernel){result, {(const uint8_t *)text, strlen(text)}};
}

// Kernels seldom repeat, so shards need only draw differently.
wf_screened_kernels wf_screen_recipe(wf_kernel_screen *screen, wf_arena *arena,
                                     wf_recipe recipe) {
  const wf_screen_tools *tools = screen->tools;
  wf_random random = {recipe.swarm};
  int place = wf_random_below(&random, tools->targets.count);
  const wf_target *target = &tools->targets.items[place];
  wf_kernel_swarm swarm =
      wf_pick_kernel_swarm(screen->generator, arena, &random, target);
  random = (wf_random){recipe.kernels + (uint64_t)tools->shard};
  wf_case *cases = WF_NEW(arena, wf_case, swarm.batch_size);
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, swarm.batch_size);
  for (int i = 0; i < swarm.batch_size; i++)
    cases[i] = wf_kernel_case(arena, wf_generate_kernel(arena, &random, &swarm),
                              screen->judge);
  cases->kind->lower(tools->backend, arena, target, cases, swarm.batch_size,
                     lowered);
  wf_screened_kernels all = {0};
  for (int i = 0; i < swarm.batch_size; i++) {
    wf_screened_kernel each =
        screen_kernel(arena, target, cases[i], &lowered[i]);
    each.result.notice.target = place;
    *WF_PUSH(arena, &all) = each;
  }
  return all;
}

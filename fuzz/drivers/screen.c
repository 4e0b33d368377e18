// An input always goes to the same target: the one that its description names,
// or else one by its hash.
#include "drivers/screen.h"

#include "campaign/options.h"
#include "generate/features.h"
#include "llc/mir_print.h"
#include "program/support.h"

#include <string.h>
#include <strings.h>

struct wf_screen {
  wf_arena *arena, *batch_arena, *scratch;
  wf_screen_tools tools;
  wf_judge *judge;
};

static bool open_oracles(wf_screen *screen, wf_error *error) {
  const char *solver = wf_setting(WF_SETTING_SOLVER);
  const char *assumed = wf_setting(WF_SETTING_ASSUME);
  wf_campaign_options options = {
      .backend = {.llc = wf_setting(WF_SETTING_LLC),
                  .llc_args = wf_setting(WF_SETTING_LLC_ARGS),
                  .design = wf_setting(WF_SETTING_DESIGN),
                  .llc_seconds = wf_number_setting(WF_SETTING_LLC_TIME, 0)},
      .judge.solver = solver && strcasecmp(solver, "z3") == 0
                          ? WF_SOLVER_Z3
                          : WF_SOLVER_NATIVE};
  if (assumed &&
      !wf_parse_assumptions(assumed, &options.judge.assumptions, error))
    return false;
  screen->tools.judging =
      wf_search_judge_options(options.judge, options.backend.llc != NULL, 0);
  screen->judge = wf_new_judge(&screen->tools.judging);
  screen->tools.backend = wf_new_backend(&options.backend, error);
  return screen->tools.backend != NULL;
}

wf_screen *wf_new_screen(wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_screen *screen = WF_NEW(arena, wf_screen, 1);
  *screen =
      (wf_screen){.arena = arena,
                  .batch_arena = wf_arena_new(),
                  .scratch = wf_arena_new(),
                  .tools.shard = wf_number_setting(WF_SETTING_SHARD, 0),
                  .tools.shards = wf_number_setting(WF_SETTING_SHARDS, 0)};
  if (wf_targets_setting(arena, &screen->tools.targets, error) &&
      open_oracles(screen, error))
    return screen;
  wf_free_screen(screen);
  return NULL;
}

void wf_free_screen(wf_screen *screen) {
  if (screen->judge)
    wf_free_judge(screen->judge);
  wf_free_backend(screen->tools.backend);
  wf_arena_free(screen->scratch);
  wf_arena_free(screen->batch_arena);
  wf_arena_free(screen->arena);
}

bool wf_screen_runs_llc(const wf_screen *screen) {
  return wf_backend_llc(screen->tools.backend) != NULL;
}

const wf_screen_tools *wf_tools_of_screen(const wf_screen *screen) {
  return &screen->tools;
}

static int choose_target(const wf_screen *screen, const wf_program *program,
                         uint64_t hash) {
  if (!wf_in_shard(hash, screen->tools.shard, screen->tools.shards))
    return -1;
  int count = screen->tools.targets.count, first = (int)(hash >> 48);
  for (int i = 0; program->description && i < count; i++)
    if (strcmp(program->description, screen->tools.targets.items[i].name) == 0)
      first = i;
  wf_error ignored;
  for (int i = 0; i < count; i++) {
    int target = (first + i) % count;
    if (wf_target_runs(&screen->tools.targets.items[target], program, &ignored))
      return target;
  }
  return -1;
}

static const wf_program *read_program(const wf_screen *screen, wf_arena *arena,
                                      wf_bytes input, wf_notice *notice) {
  const wf_program *program = input.size <= WF_INPUT_LIMIT && wf_wants_litmus()
                                  ? wf_read_input(arena, input)
                                  : NULL;
  *notice = (wf_notice){.target = -1};
  if (!program)
    return NULL;
  notice->hash = wf_hash_program(program);
  notice->features = wf_program_features(program);
  notice->target = choose_target(screen, program, notice->hash);
  return program;
}

int wf_target_of_input(const wf_screen *screen, wf_arena *scratch,
                       wf_bytes input) {
  wf_notice notice;
  read_program(screen, scratch, input, &notice);
  return notice.target;
}

// What llc will not take as MIR is not settled: the campaign gives it IR.
static void judge(wf_screen *screen, wf_arena *arena, const wf_program *program,
                  const wf_lowered *lowered, wf_screening *result) {
  const wf_target *target = &screen->tools.targets.items[result->notice.target];
  bool from_mir = wf_screen_runs_llc(screen) && wf_starts_from_mir(program);
  wf_verdict verdict = {.soundness = WF_INCONCLUSIVE};
  wf_arena_reset(screen->scratch);
  if (lowered->status == WF_LOWERED) {
    verdict = wf_judge_program(screen->judge, screen->scratch, program, target,
                               lowered->threads, WF_DEPTH_SCREEN);
    for (int i = 0; i < program->threads.count; i++)
      wf_add_steering_features(arena, &lowered->threads[i], &result->features);
  }
  result->notice.vacuous = verdict.vacuous;
  result->notice.from_mir = from_mir;
  result->notice.unsupported =
      lowered->status == WF_LOWER_UNSUPPORTED && !from_mir;
  result->settled = verdict.soundness == WF_SOUND || result->notice.unsupported;
  result->own_bug = verdict.own_bug;
  if (verdict.own_bug)
    result->complaint = wf_format(arena, "a bug in wavefence, on %s: %s",
                                  target->name, verdict.reason);
  else if (verdict.soundness == WF_UNSOUND)
    result->complaint =
        wf_format(arena, "this test is unsound on %s", target->name);
}

void wf_screen_inputs(wf_screen *screen, wf_arena *arena,
                      const wf_bytes *inputs, int count,
                      wf_screening *results) {
  wf_arena *own = screen->batch_arena;
  wf_arena_reset(own);
  const wf_program **programs = WF_NEW(own, const wf_program *, count),
                   **chosen = WF_NEW(own, const wf_program *, count);
  wf_lowered *lowered = WF_NEW(own, wf_lowered, count);
  for (int i = 0; i < count; i++) {
    results[i] = (wf_screening){0};
    programs[i] = read_program(screen, own, inputs[i], &results[i].notice);
  }
  for (int target = 0; target < screen->tools.targets.count; target++) {
    int size = 0;
    for (int i = 0; i < count; i++)
      if (results[i].notice.target == target)
        chosen[size++] = programs[i];
    if (size)
      wf_lower_batch(screen->tools.backend, own,
                     &screen->tools.targets.items[target], chosen, size,
                     lowered);
    for (int i = 0, next = 0; next < size; i++)
      if (results[i].notice.target == target)
        judge(screen, arena, programs[i], &lowered[next++], &results[i]);
  }
}

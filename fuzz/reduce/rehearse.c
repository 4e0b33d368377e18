// The first stand-in is the design llvm-22, which has most of llc's faults and
// starts no process. The second is llc with no keeper, which spares the runs
// that explain each step.
#include "reduce/rehearse.h"

#include "pipeline/explain.h"

#include <string.h>

typedef struct keeper {
  const wf_reducer *reducer;
  const char *signature;
  const wf_blame *blame;
} keeper;

static void keep_blame(void *context, const void *const *programs,
                       const wf_lowered *lowered, int count, bool *kept) {
  const keeper *wanted = context;
  const wf_reducer *reducer = wanted->reducer;
  wf_explainer explainer = {reducer->backend, reducer->judge, &reducer->target,
                            true};
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < count; i++) {
    wf_verdict verdict =
        wf_judge_program(reducer->judge, arena, programs[i], &reducer->target,
                         lowered[i].threads, WF_DEPTH_CAUSE);
    wf_explained_faults all = {0};
    if (verdict.soundness == WF_UNSOUND)
      wf_explain_programs(
          &explainer, arena,
          &(wf_faulty_code){programs[i], lowered[i].threads, &verdict}, 1,
          &all);
    kept[i] = false;
    for (int k = 0; k < all.count; k++)
      kept[i] |= wf_is_same_fault(&all.items[k].blame, wanted->blame) &&
                 !strcmp(all.items[k].fault->signature, wanted->signature);
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
}

wf_reducer wf_keeping_blame(const wf_reducer *reducer, wf_arena *arena,
                            const char *signature, const wf_blame *blame) {
  keeper *wanted = WF_NEW(arena, keeper, 1);
  *wanted = (keeper){WF_COPY(arena, reducer, 1), signature, blame};
  wf_reducer wary = *reducer;
  wary.keeps = keep_blame;
  wary.keeper = wanted;
  wary.blame = blame;
  return wary;
}

bool wf_take_if_kept(const wf_reducer *reducer, wf_arena *arena, wf_draft draft,
                     wf_litmus_alarm *alarm) {
  const void *program = draft.program;
  wf_reduce_candidate candidate = {
      draft, wf_lower_one(reducer->backend, arena, &reducer->target, program)};
  bool kept = wf_candidate_fails(reducer, &candidate, alarm->signature);
  if (kept && reducer->keeps)
    reducer->keeps(reducer->keeper, &program, &candidate.lowered, 1, &kept);
  if (kept)
    *alarm = (wf_litmus_alarm){program, alarm->signature, draft.thread};
  return kept;
}

// A design heeds no flag and few forms, so llc may need those back.
static bool rehearse_on_model(const wf_reducer *reducer, wf_arena *arena,
                              wf_litmus_alarm *alarm, bool may_race) {
  wf_reducer model = *reducer;
  model.backend = wf_backend_model(reducer->backend);
  model.keeps = NULL;
  if (reducer->blame->kind == WF_BLAME_DIFFERENCE)
    model = wf_keeping_blame(&model, arena, alarm->signature, reducer->blame);
  const wf_program *given = alarm->program;
  wf_litmus_alarm same = *alarm;
  if (!wf_take_if_kept(&model, arena, wf_new_draft(arena, given, alarm->thread),
                       &same))
    return false;
  wf_draft draft = wf_shrink(&model, arena, *alarm, may_race, false).draft;
  if (wf_take_if_kept(reducer, arena, draft, alarm))
    return true;
  if (!given->llc_args && given->form == draft.program->form)
    return false;
  draft.program->llc_args = given->llc_args;
  draft.program->form = given->form;
  return wf_take_if_kept(reducer, arena, draft, alarm);
}

static bool rehearse_unkept(const wf_reducer *reducer, wf_arena *arena,
                            wf_litmus_alarm *alarm, bool may_race) {
  wf_reducer bold = *reducer;
  bold.keeps = NULL;
  wf_shrunk shrunk = wf_shrink(&bold, arena, *alarm, may_race, false);
  return wf_take_if_kept(reducer, arena, shrunk.draft, alarm);
}

wf_shrunk wf_shrink_after_rehearsal(const wf_reducer *reducer, wf_arena *arena,
                                    wf_litmus_alarm alarm, bool may_race) {
  bool rehearsed = reducer->blame && wf_backend_llc(reducer->backend) &&
                   ((reducer->blame->kind != WF_BLAME_STEP &&
                     rehearse_on_model(reducer, arena, &alarm, may_race)) ||
                    rehearse_unkept(reducer, arena, &alarm, may_race));
  return wf_shrink(reducer, arena, alarm, may_race, rehearsed);
}

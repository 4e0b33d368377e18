// What follows from a case's kind, whichever that is.
#include "search/case.h"

#include <assert.h>
#include <string.h>

const char *wf_case_text(wf_arena *arena, wf_case subject) {
  wf_text text = {.arena = arena};
  subject.kind->print(&text, subject.body);
  return wf_text_string(&text);
}

int wf_case_size(wf_case subject) {
  return subject.kind->size(subject.body);
}

bool wf_is_from_mir(wf_case subject) {
  return subject.kind->is_from_mir && subject.kind->is_from_mir(subject.body);
}

wf_case wf_copy_case(wf_arena *arena, wf_case subject) {
  assert(subject.kind && subject.body);
  return (wf_case){subject.kind, subject.kind->copy(arena, subject.body)};
}

wf_lowered wf_lower_case(wf_backend *backend, wf_arena *arena,
                         const wf_target *target, wf_case subject) {
  wf_lowered lowered;
  subject.kind->lower(backend, arena, target, &subject, 1, &lowered);
  return lowered;
}

wf_verdict wf_try_case(const wf_reducer *reducer, wf_arena *arena,
                       wf_case subject, wf_depth depth) {
  wf_lowered lowered =
      wf_lower_case(reducer->backend, arena, &reducer->target, subject);
  if (lowered.status != WF_LOWERED)
    return (wf_verdict){.soundness = WF_INCONCLUSIVE, .reason = lowered.reason};
  return subject.kind->judge(reducer->judge, arena, subject.body,
                             &reducer->target, lowered.threads, depth);
}

typedef struct keeper {
  const wf_reducer *reducer;
  wf_alarm alarm;
} keeper;

static void keep_blame(void *context, const void *const *bodies,
                       const wf_lowered *lowered, int count, bool *kept) {
  const keeper *wanted = context;
  const wf_reducer *reducer = wanted->reducer;
  const wf_case_kind *kind = wanted->alarm.subject.kind;
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < count; i++) {
    wf_verdict verdict =
        kind->judge(reducer->judge, arena, bodies[i], &reducer->target,
                    lowered[i].threads, WF_DEPTH_CAUSE);
    wf_explained_faults all = {0};
    if (verdict.soundness == WF_UNSOUND)
      kind->explain(
          reducer, arena,
          &(wf_faulty_case){{kind, bodies[i]}, lowered[i].threads, &verdict}, 1,
          &all);
    kept[i] = false;
    for (int k = 0; k < all.count; k++)
      kept[i] |=
          wf_is_same_fault(&all.items[k].blame, &wanted->alarm.blame) &&
          !strcmp(all.items[k].fault->signature, wanted->alarm.signature);
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
}

bool wf_shrink_blamed_alarm(const wf_reducer *reducer, wf_arena *arena,
                            wf_alarm *alarm, wf_cause *cause) {
  wf_reducer wary = *reducer;
  wary.keeps = keep_blame;
  wary.blame = &alarm->blame;
  wary.keeper = &(keeper){reducer, *alarm};
  bool minimal = alarm->subject.kind->shrink(&wary, arena, alarm, cause);
  cause->blame = alarm->blame;
  return minimal;
}

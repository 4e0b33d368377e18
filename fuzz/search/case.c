// What follows from a case's kind, whichever that is.
#include "search/case.h"

#include <assert.h>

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

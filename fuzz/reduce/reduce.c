// From an alarm to a finding: shrink it, name its cause, and have Z3 confirm
// it.
#include "reduce/reduce.h"

#include "llc/mir_print.h"
#include "program/litmus.h"
#include "reduce/rehearse.h"
#include "reports/prose.h"

#include <assert.h>
#include <string.h>

bool wf_shrink_alarm(const wf_reducer *reducer, wf_arena *arena,
                     wf_litmus_alarm *alarm, wf_cause *cause) {
  wf_shrunk shrunk = wf_shrink_after_rehearsal(reducer, arena, *alarm, false);
  alarm->program = shrunk.draft.program;
  alarm->thread = shrunk.draft.thread;
  *cause = wf_cause_of(arena, alarm->signature, alarm->program, alarm->thread);
  if (!shrunk.held_by_a_race || !cause->traits)
    return shrunk.finished;
  // A guard or a scope that only keeps the test free of races is no part of the
  // cause, so the features are read off a test that may race.
  wf_shrunk bare = wf_shrink_after_rehearsal(reducer, arena, *alarm, true);
  *cause = wf_cause_of(arena, alarm->signature, bare.draft.program,
                       bare.draft.thread);
  return shrunk.finished && bare.finished;
}

// "1:r0=1; [x]=2;" as a condition, or "" if it has no term that one can state.
static const char *as_condition(wf_arena *arena, const char *outcome) {
  wf_strings words = wf_split_flags(arena, outcome), terms = {0};
  for (int i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (!strstr(word, ":choice") && !(strchr(word, ':') && strchr(word, '[')) &&
        !strstr(word, "=undef"))
      *WF_PUSH(arena, &terms) = wf_copy_text(arena, word, strcspn(word, ";"));
  }
  return terms.count ? wf_format(arena, "exists (%s)\n",
                                 wf_joined(arena, &terms, " /\\ "))
                     : "";
}

// The program as its file will read, with the bad outcome as its question.
static const wf_program *as_saved(wf_arena *arena, const wf_program *program,
                                  const char *id, const wf_fault *fault) {
  wf_program *named = wf_copy_program(arena, program);
  named->name = id;
  named->description = NULL;
  wf_text text = {.arena = arena};
  wf_print_litmus(&text, named);
  wf_append(&text, as_condition(arena, fault->outcome));
  wf_error ignored;
  const wf_program *read =
      wf_read_litmus(arena, "min.litmus", wf_text_string(&text), &ignored);
  return read ? read : named;
}

static wf_reduction explain_absence(const wf_verdict *verdict,
                                    const char *signature, wf_error *reason) {
  if (verdict->soundness == WF_INCONCLUSIVE)
    wf_fail(reason, "%s", verdict->reason);
  else
    wf_fail(reason, "the program has no fault '%s'", signature);
  return verdict->own_bug ? WF_REDUCER_MET_OWN_BUG : WF_NOT_REDUCED;
}

wf_reduction wf_confirm_alarm(const wf_reducer *reducer, wf_arena *arena,
                              wf_litmus_alarm alarm, const wf_cause *cause,
                              wf_finding *finding, wf_error *reason) {
  assert(strcmp(cause->signature, alarm.signature) == 0);
  const wf_program *program =
      wf_new_draft(arena, alarm.program, alarm.thread).program;
  const wf_code *threads;
  wf_verdict *verdict = WF_NEW(arena, wf_verdict, 1);
  *verdict = wf_try_program(reducer, arena, program, WF_DEPTH_FULL, &threads);
  const wf_fault *fault = wf_find_fault(verdict, alarm.signature, alarm.thread);
  if (!fault || verdict->own_bug)
    return explain_absence(verdict, alarm.signature, reason);
  assert(verdict->soundness == WF_UNSOUND && threads);
  if (wf_starts_from_mir(program) && wf_backend_llc(reducer->backend)) {
    wf_fail(reason, "the fault shows only from MIR, and a finding needs IR");
    return WF_NOT_REDUCED;
  }
  wf_cause kept = wf_copy_cause(arena, cause);
  const char *id = wf_cause_id(arena, &kept);
  program = as_saved(arena, program, id, fault);
  *finding = (wf_finding){
      .id = id,
      .cause = wf_spell_cause(arena, &kept),
      .features = wf_cause_features(arena, &kept),
      .program = program,
      .target = reducer->target,
      .origin =
          wf_backend_origin(reducer->backend, arena, &reducer->target, program),
      .assumptions = reducer->assumptions,
      .threads = threads,
      .verdict = verdict,
      .fault = fault,
      .blame = kept.blame,
  };
  return WF_REDUCED;
}

wf_reduction wf_reduce_alarm(const wf_reducer *reducer, wf_arena *arena,
                             wf_litmus_alarm alarm, wf_finding *finding,
                             wf_error *reason) {
  wf_cause cause;
  bool minimal = wf_shrink_alarm(reducer, arena, &alarm, &cause);
  wf_reduction result =
      wf_confirm_alarm(reducer, arena, alarm, &cause, finding, reason);
  return result == WF_REDUCED && !minimal ? WF_REDUCED_PARTLY : result;
}

bool wf_reduce(const wf_reducer *reducer, wf_arena *arena,
               const wf_program *program, const char *signature,
               wf_finding *finding, wf_error *reason) {
  wf_verdict verdict =
      wf_try_program(reducer, arena, program, WF_DEPTH_CAUSE, NULL);
  const wf_fault *fault = wf_find_fault(&verdict, signature, -1);
  wf_reduction result =
      fault ? wf_reduce_alarm(reducer, arena, wf_alarm_of(program, fault),
                              finding, reason)
            : explain_absence(&verdict, signature, reason);
  if (result == WF_REDUCED_PARTLY)
    return wf_fail(reason, "time ran out before the test was minimal");
  return result == WF_REDUCED;
}

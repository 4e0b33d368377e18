// From a lead to a finding: shrink it, name its cause, and have Z3 confirm it.
#include "reduce/shrink.h"

#include "program/litmus.h"
#include "reports/prose.h"

#include <string.h>

static wf_lead lead_after(wf_lead lead, const wf_shrunk *shrunk) {
  return (wf_lead){shrunk->draft.program, lead.signature, shrunk->draft.thread};
}

// A guard or a scope that only keeps the test free of races is no part of the
// cause, so the features are read off a test that may race.
static wf_cause name_cause(const wf_reducer *reducer, wf_arena *arena,
                           wf_lead lead, wf_shrunk *shrunk) {
  wf_cause cause =
      wf_cause_of(arena, lead.signature, lead.program, lead.thread);
  if (!shrunk->held_by_a_race || !cause.traits)
    return cause;
  wf_shrunk bare = wf_shrink(reducer, arena, lead, true);
  shrunk->finished &= bare.finished;
  return wf_cause_of(arena, lead.signature, bare.draft.program,
                     bare.draft.thread);
}

// "1:r0=1; [x]=2;" as a condition, or "" if it has no term that one can state.
static const char *as_condition(wf_arena *arena, const char *outcome) {
  wf_strings words = wf_split_flags(arena, outcome), terms = {0};
  for (int i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (!strstr(word, ":choice") && !strstr(word, ":[") &&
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

wf_reduction wf_reduce_lead(const wf_reducer *reducer, wf_arena *arena,
                            wf_lead lead, wf_finding *finding,
                            wf_error *reason) {
  wf_shrunk shrunk = wf_shrink(reducer, arena, lead, false);
  lead = lead_after(lead, &shrunk);
  wf_cause cause = name_cause(reducer, arena, lead, &shrunk);
  const wf_code *threads;
  wf_verdict *verdict = WF_NEW(arena, wf_verdict, 1);
  *verdict =
      wf_try_program(reducer, arena, lead.program, WF_DEPTH_FULL, &threads);
  const wf_fault *fault = wf_find_fault(verdict, lead.signature, lead.thread);
  if (!fault || verdict->own_bug)
    return explain_absence(verdict, lead.signature, reason);
  const char *id = wf_cause_id(arena, &cause);
  const wf_program *program = as_saved(arena, lead.program, id, fault);
  *finding = (wf_finding){
      .id = id,
      .cause = wf_spell_cause(arena, &cause),
      .features = wf_cause_features(arena, &cause),
      .program = program,
      .target = reducer->target,
      .origin =
          wf_backend_origin(reducer->backend, arena, &reducer->target, program),
      .assumptions = reducer->assumptions,
      .threads = threads,
      .verdict = verdict,
      .fault = fault,
  };
  return shrunk.finished ? WF_REDUCED : WF_REDUCED_PARTLY;
}

bool wf_reduce(const wf_reducer *reducer, wf_arena *arena,
               const wf_program *program, const char *signature,
               wf_finding *finding, wf_error *reason) {
  wf_verdict verdict =
      wf_try_program(reducer, arena, program, WF_DEPTH_CAUSE, NULL);
  const wf_fault *fault = wf_find_fault(&verdict, signature, -1);
  wf_reduction result =
      fault ? wf_reduce_lead(reducer, arena, wf_lead_of(program, fault),
                             finding, reason)
            : explain_absence(&verdict, signature, reason);
  if (result == WF_REDUCED_PARTLY)
    return wf_fail(reason, "time ran out before the test was minimal");
  return result == WF_REDUCED;
}

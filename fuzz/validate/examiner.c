// The native solver screens, and Z3 rechecks a sample of the passes. Only the
// test's obligation that the question is about counts: the pair's flag, for
// one, has a question of its own.
#include "validate/examiner.h"

#include "base/map.h"
#include "pipeline/backend.h"
#include "pipeline/judging.h"
#include "program/litmus.h"
#include "program/support.h"
#include "validate/witness_test.h"

#include <assert.h>
#include <string.h>

enum { RECHECK_PERIOD = 64 };

struct wf_examiners {
  wf_arena *home, *scratch;
  wf_assumptions assumptions;
  wf_judge *judge;
  wf_backend *sound;
  wf_map by_target;
};

typedef struct examiner {
  wf_examiners *all;
  wf_machine machine;
  wf_map answers;
} examiner;

typedef struct answer {
  bool asked, explained;
  wf_reply reply;
  wf_shortfalls shortfalls;
} answer;

wf_examiners *wf_new_examiners(const wf_judge_options *options) {
  wf_arena *home = wf_arena_new();
  wf_examiners *all = WF_NEW(home, wf_examiners, 1);
  wf_judge_options judging = *options;
  judging.recheck_period = RECHECK_PERIOD;
  wf_error error;
  *all = (wf_examiners){home,
                        wf_arena_new(),
                        options->assumptions,
                        wf_new_judge(&judging),
                        wf_new_backend(&(wf_backend_options){0}, &error),
                        {0}};
  assert(all->sound);
  return all;
}

void wf_free_examiners(wf_examiners *examiners) {
  if (!examiners)
    return;
  wf_free_backend(examiners->sound);
  wf_free_judge(examiners->judge);
  wf_arena_free(examiners->scratch);
  wf_arena_free(examiners->home);
}

static bool bears_on(const wf_pair_question *question,
                     wf_obligation_kind kind) {
  if (question->kind == WF_OBLIGATION_VOLATILE_ORDER)
    return kind == WF_OBLIGATION_VOLATILE_ORDER;
  return kind == WF_OBLIGATION_OUTCOMES ||
         (kind == WF_OBLIGATION_VISIBILITY && !question->second.kind);
}

typedef struct trial {
  const wf_program *program;
  wf_witness_code code;
} trial;

static bool prepare(const examiner *e, wf_arena *arena,
                    const wf_pair_question *question, trial *t,
                    wf_error *error) {
  const wf_target *target = &e->machine.device.target;
  t->program = wf_read_litmus(
      arena, "witness", wf_write_witness_test(arena, question, false), error);
  const wf_program *compiled = wf_read_litmus(
      arena, "witness", wf_write_witness_test(arena, question, true), error);
  return t->program && compiled && wf_target_runs(target, t->program, error) &&
         wf_make_witness_code(arena, wf_backend_engine(e->all->sound, target),
                              &e->machine, compiled, question, &t->code, error);
}

static wf_verdict judge(const examiner *e, wf_arena *arena, const trial *t,
                        wf_depth depth) {
  return wf_judge_program(e->all->judge, arena, t->program,
                          &e->machine.device.target, t->code.threads, depth);
}

static wf_reply reply_of(const wf_pair_question *question,
                         const wf_verdict *verdict) {
  wf_reply reply = {verdict->checks.count ? WF_SOUND : verdict->soundness,
                    verdict->reason};
  for (int i = 0; i < verdict->checks.count; i++) {
    const wf_obligation *check = &verdict->checks.items[i];
    if (bears_on(question, check->kind) && check->state == WF_BROKEN)
      return (wf_reply){WF_UNSOUND, NULL};
    if (bears_on(question, check->kind) && check->state == WF_OPEN)
      reply = (wf_reply){WF_INCONCLUSIVE,
                         check->reason ? check->reason
                                       : "its test was not judged to the end"};
  }
  return reply;
}

static wf_reply work_out(const examiner *e, const wf_pair_question *question) {
  wf_arena *arena = e->all->scratch;
  wf_arena_reset(arena);
  trial t;
  wf_error error;
  wf_reply reply = {WF_INCONCLUSIVE, error.message};
  if (prepare(e, arena, question, &t, &error)) {
    wf_verdict verdict = judge(e, arena, &t, WF_DEPTH_CAUSE);
    reply = reply_of(question, &verdict);
    if (verdict.soundness == WF_SOUND && verdict.vacuous)
      reply = (wf_reply){WF_INCONCLUSIVE, "its test forbids nothing"};
  }
  reply.reason =
      reply.soundness == WF_INCONCLUSIVE
          ? wf_format(e->all->home, "the model could not be asked: %s",
                      reply.reason)
          : NULL;
  return reply;
}

static answer *answer_to(examiner *e, const wf_pair_question *question) {
  return WF_MAP_GET(e->all->home, &e->answers, question, sizeof *question,
                    answer);
}

static wf_reply ask(void *context, const wf_pair_question *question) {
  answer *known = answer_to(context, question);
  if (!known->asked)
    known->reply = work_out(context, question);
  known->asked = true;
  return known->reply;
}

wf_examiner wf_examiner_for(wf_examiners *examiners, const wf_target *target) {
  examiner *e = WF_MAP_GET(examiners->home, &examiners->by_target, target->name,
                           strlen(target->name), examiner);
  if (!e->all)
    *e = (examiner){.all = examiners,
                    .machine =
                        wf_describe_machine(target, examiners->assumptions)};
  return (wf_examiner){ask, e};
}

// An insertion goes before the next landmark.
static wf_edits repair_by_landmarks(wf_arena *arena, const wf_fault *fault,
                                    const wf_indexes *landmarks) {
  wf_edits edits = {0};
  for (int i = 0; i < fault->repair.count; i++) {
    wf_edit edit = fault->repair.items[i];
    int landmark = 0;
    while (landmark < landmarks->count &&
           landmarks->items[landmark] < edit.place.instruction)
      landmark++;
    if (edit.place.thread || landmark == landmarks->count)
      return (wf_edits){0};
    edit.place.instruction = landmark;
    *WF_PUSH(arena, &edits) = edit;
  }
  return edits;
}

static void explain(const examiner *e, const wf_pair_question *question,
                    answer *known) {
  wf_arena *arena = e->all->home;
  trial t;
  wf_error error;
  bool prepared = prepare(e, arena, question, &t, &error);
  assert(prepared);
  wf_verdict verdict = judge(e, arena, &t, WF_DEPTH_FULL);
  wf_text assembly = {.arena = arena};
  wf_finding finding = {
      .program = t.program,
      .target = e->machine.device.target,
      .origin = {.kind = WF_ORIGIN_ASSEMBLY, .name = "witness.s"},
      .assumptions = e->all->assumptions,
      .threads = t.code.threads,
      .verdict = &verdict};
  wf_print_assembly(&assembly, &finding.target, finding.threads,
                    t.program->threads.count);
  // The repair of another obligation may have mended this one too.
  bool broken = reply_of(question, &verdict).soundness == WF_UNSOUND;
  for (int any = 0; broken && any < 2 && !known->shortfalls.count; any++)
    for (int i = 0; i < verdict.faults.count; i++) {
      finding.fault = &verdict.faults.items[i];
      if (any ? i == 0
              : bears_on(question,
                         verdict.checks.items[finding.fault->obligation].kind))
        *WF_PUSH(arena, &known->shortfalls) = (wf_shortfall){
            {wf_record_finding(arena, &finding), assembly.data},
            repair_by_landmarks(arena, finding.fault, &t.code.landmarks)};
    }
  known->reply.reason =
      verdict.reason ? verdict.reason : "Z3 did not confirm the alarm";
}

wf_shortfalls wf_explain_question(wf_examiner asked,
                                  const wf_pair_question *question,
                                  const char **reason) {
  answer *known = answer_to(asked.context, question);
  assert(known->asked && known->reply.soundness == WF_UNSOUND);
  if (!known->explained)
    explain(asked.context, question, known);
  known->explained = true;
  *reason = known->reply.reason;
  return known->shortfalls;
}

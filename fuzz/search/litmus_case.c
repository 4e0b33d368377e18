// Litmus tests behind the interface of a case. No other file of this folder
// knows their type.
#include "search/litmus_case.h"

#include "generate/features.h"
#include "llc/mir_print.h"
#include "program/litmus.h"
#include "reduce/complete.h"
#include "reduce/match.h"
#include "reduce/rehearse.h"

#include <assert.h>

static const char *name(const void *body) {
  const wf_program *program = body;
  return program->name;
}

static void print(wf_text *text, const void *body) {
  wf_print_litmus(text, body);
}

static uint64_t hash(const void *body) {
  return wf_hash_program(body);
}

static int size(const void *body) {
  return wf_count_statements(body);
}

static uint64_t features(const void *body) {
  return wf_program_features(body);
}

static const void *copy(wf_arena *arena, const void *body) {
  return wf_copy_program(arena, body);
}

static const wf_program **programs_of(wf_arena *arena, const wf_case *cases,
                                      int count) {
  const wf_program **programs = WF_NEW(arena, const wf_program *, count);
  for (int i = 0; i < count; i++)
    programs[i] = wf_case_program(cases[i]);
  return programs;
}

static void lower(wf_backend *backend, wf_arena *arena, const wf_target *target,
                  const wf_case *cases, int count, wf_lowered *results) {
  wf_lower_batch(backend, arena, target, programs_of(arena, cases, count),
                 count, results);
}

static void compare(wf_backend *llc, wf_backend *design, wf_arena *arena,
                    const wf_target *target, const wf_case *cases, int count,
                    wf_comparison *results) {
  const wf_program **programs = programs_of(arena, cases, count);
  wf_compare_batch(llc, design, arena, target, programs, count, results);
  for (int i = 0; i < count; i++)
    if (programs[i]->llc_args) // a design has one behaviour, that of -O2
      results[i].difference = (wf_difference){0};
}

static wf_origin reproduce(wf_text *input, const wf_backend *backend,
                           const wf_target *target, const void *body) {
  wf_origin origin = wf_backend_origin(backend, input->arena, target, body);
  if (origin.kind == WF_ORIGIN_LLC)
    wf_print_llc_input(input, body, target, origin.llvm_major);
  return origin;
}

static wf_verdict judge(wf_judge *oracles, wf_arena *arena, const void *body,
                        const wf_target *target, const wf_code *threads,
                        wf_depth depth) {
  return wf_judge_program(oracles, arena, body, target, threads, depth);
}

static void explain(const wf_reducer *reducer, wf_arena *arena,
                    const wf_faulty_case *cases, int count,
                    wf_explained_faults *results) {
  wf_faulty_code *codes = WF_NEW(arena, wf_faulty_code, count);
  for (int i = 0; i < count; i++)
    codes[i] = (wf_faulty_code){wf_case_program(cases[i].subject),
                                cases[i].threads, cases[i].verdict};
  wf_explain_programs(
      &(wf_explainer){reducer->backend, reducer->judge, &reducer->target, true},
      arena, codes, count, results);
}

static wf_litmus_alarm litmus_alarm(wf_alarm alarm) {
  return (wf_litmus_alarm){wf_case_program(alarm.subject), alarm.signature,
                           alarm.thread};
}

static wf_cause widest_cause(wf_arena *arena, wf_alarm alarm) {
  return wf_cause_of(arena, alarm.signature, wf_case_program(alarm.subject),
                     alarm.thread);
}

static void match(const wf_reducer *reducer, const wf_alarm *alarms, int count,
                  const wf_cause *causes, int cause_count, int *matches) {
  wf_arena *arena = wf_arena_new();
  wf_litmus_alarm *own = WF_NEW(arena, wf_litmus_alarm, count);
  for (int i = 0; i < count; i++)
    own[i] = litmus_alarm(alarms[i]);
  wf_match_causes(reducer, own, count, causes, cause_count, matches);
  wf_arena_free(arena);
}

static bool is_from_mir(const void *body) {
  return wf_starts_from_mir(body);
}

static const void *from_ir(wf_arena *arena, const void *body) {
  wf_program *program = wf_copy_program(arena, body);
  program->llc_args = NULL;
  return program;
}

// Shrinking has tried the default flags. These others schedule less, or
// allocate otherwise, so that code can come out as the MIR had it.
static bool show_from_ir(const wf_reducer *reducer, wf_arena *arena,
                         wf_litmus_alarm *alarm) {
  static const char *const flags[] = {"-O1", "-O0", "-global-isel"};
  for (int i = 0; i < WF_COUNT(flags) && !wf_out_of_time(reducer); i++) {
    wf_draft draft = wf_new_draft(arena, alarm->program, alarm->thread);
    draft.program->llc_args = flags[i];
    if (wf_take_if_kept(reducer, arena, draft, alarm))
      return true;
  }
  return false;
}

static bool shrink(const wf_reducer *reducer, wf_arena *arena, wf_alarm *alarm,
                   wf_cause *cause) {
  wf_litmus_alarm own = litmus_alarm(*alarm);
  bool minimal = wf_shrink_alarm(reducer, arena, &own, cause);
  if (is_from_mir(own.program) && wf_backend_llc(reducer->backend) &&
      show_from_ir(reducer, arena, &own))
    minimal = wf_shrink_alarm(reducer, arena, &own, cause);
  alarm->subject = wf_litmus_case(own.program);
  alarm->thread = own.thread;
  return minimal;
}

static wf_reduction confirm(const wf_reducer *reducer, wf_arena *arena,
                            wf_alarm *alarm, const wf_cause *cause,
                            wf_finding *finding, wf_error *reason) {
  wf_reduction result = wf_confirm_alarm(reducer, arena, litmus_alarm(*alarm),
                                         cause, finding, reason);
  if (result == WF_REDUCED)
    alarm->subject = wf_litmus_case(finding->program);
  return result;
}

static const wf_case_kind litmus = {
    .file = "program.litmus",
    .name = name,
    .print = print,
    .hash = hash,
    .size = size,
    .features = features,
    .copy = copy,
    .lower = lower,
    .compare = compare,
    .reproduce = reproduce,
    .judge = judge,
    .explain = explain,
    .widest_cause = widest_cause,
    .match = match,
    .shrink = shrink,
    .confirm = confirm,
    .complete = wf_complete_finding,
    .is_from_mir = is_from_mir,
    .from_ir = from_ir,
};

wf_case wf_litmus_case(const wf_program *program) {
  assert(program);
  return (wf_case){&litmus, program};
}

const wf_program *wf_case_program(wf_case subject) {
  assert(subject.kind == &litmus);
  return subject.body;
}

wf_case wf_smallest_litmus_case(wf_arena *arena) {
  wf_program *program = WF_NEW(arena, wf_program, 1);
  program->name = "probe";
  *WF_PUSH(arena, &program->locations) =
      (wf_location){.name = "x", .space = WF_GLOBAL};
  wf_thread *thread = WF_PUSH(arena, &program->threads);
  *WF_PUSH(arena, &thread->statements) = wf_new_statement(WF_STORE);
  return wf_litmus_case(program);
}

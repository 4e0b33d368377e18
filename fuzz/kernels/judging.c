// Examiners remember their answers and serve one thread, so the judge lends
// them out.
#include "kernels/judging.h"

#include "ir/read.h"
#include "reports/wording.h"
#include "validate/attribution.h"
#include "validate/compilation.h"
#include "validate/ir_unit.h"
#include "validate/mir_unit.h"

#include <pthread.h>
#include <string.h>

struct wf_kernel_judge {
  wf_arena *arena;
  const wf_llvm *llvm;
  wf_judge_options options;
  pthread_mutex_t lock; // of the arena and the list
  WF_LIST(wf_examiners *) idle;
};

wf_kernel_judge *wf_new_kernel_judge(const wf_judge_options *options,
                                     wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_kernel_judge *judge = WF_NEW(arena, wf_kernel_judge, 1);
  *judge = (wf_kernel_judge){arena, wf_open_llvm(arena, error), *options,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
  if (judge->llvm)
    return judge;
  wf_arena_free(arena);
  return NULL;
}

void wf_free_kernel_judge(wf_kernel_judge *judge) {
  if (!judge)
    return;
  for (int i = 0; i < judge->idle.count; i++)
    wf_free_examiners(judge->idle.items[i]);
  wf_arena_free(judge->arena);
}

static wf_examiners *borrow(wf_kernel_judge *judge) {
  pthread_mutex_lock(&judge->lock);
  wf_examiners *examiners =
      judge->idle.count ? judge->idle.items[--judge->idle.count] : NULL;
  pthread_mutex_unlock(&judge->lock);
  return examiners ? examiners : wf_new_examiners(&judge->options);
}

static void give_back(wf_kernel_judge *judge, wf_examiners *examiners) {
  pthread_mutex_lock(&judge->lock);
  *WF_PUSH(judge->arena, &judge->idle) = examiners;
  pthread_mutex_unlock(&judge->lock);
}

bool wf_is_valid_kernel(const wf_kernel_judge *judge,
                        const wf_kernel_text *kernel, wf_error *error) {
  return kernel->is_mir || wf_verify_ir(judge->llvm, kernel->text, error);
}

static wf_validate_options options_of(const wf_kernel_judge *judge,
                                      const wf_kernel_compiler *compiler) {
  return (wf_validate_options){
      .llc = *compiler->llc, .llvm = judge->llvm, .judge = judge->options};
}

// ---- Many

typedef struct session {
  wf_arena *arena;
  wf_validate_options options;
  wf_examiners *examiners;
  wf_target target;
  const wf_kernel_text *kernels;
  wf_judged_kernel *results;
} session;

static wf_llc_run judge_module(void *context, const wf_merged_kernels *module,
                               const wf_strings *flags, const int *members) {
  session *s = context;
  const wf_kernel_text *first = &s->kernels[*members];
  wf_compilation out = {.path = wf_kernel_file(first),
                        .has_target = true,
                        .target = s->target,
                        .flags = *flags};
  wf_unit_of_code unit = {
      s->arena,
      &s->options,
      &s->options.llc,
      module->text,
      {s->arena, s->examiners, s->options.judge.assumptions, .brief = true},
      &out,
      .hurried = true};
  (first->is_mir ? wf_judge_mir_unit : wf_judge_labelled_unit)(&unit);
  wf_llc_run run = unit.run;
  if (run.status == WF_LLC_DONE && !out.functions.count)
    return (wf_llc_run){.status = WF_LLC_UNREADABLE,
                        .reason = out.failure   ? out.failure
                                  : out.skipped ? out.skipped
                                                : "it defines no function",
                        .output = "",
                        .errors = ""};
  for (int i = 0; run.status == WF_LLC_DONE && i < out.functions.count; i++) {
    wf_function_result function = out.functions.items[i];
    int owner = wf_owner_of_name(module, function.name);
    function.name = wf_unmerged_name(module, function.name);
    if (owner >= 0)
      *WF_PUSH(s->arena, &s->results[members[owner]].functions) = function;
  }
  return run;
}

void wf_judge_kernels(wf_kernel_judge *judge, wf_arena *arena,
                      const wf_kernel_compiler *compiler,
                      const wf_kernel_text *kernels, int count,
                      wf_judged_kernel *results) {
  session s = {arena,         options_of(judge, compiler),
               borrow(judge), compiler->target,
               kernels,       results};
  wf_kernel_status *statuses = WF_NEW(arena, wf_kernel_status, count);
  memset(results, 0, (size_t)count * sizeof *results);
  wf_compile_kernels(arena, compiler, kernels, count, judge_module, &s,
                     statuses);
  for (int i = 0; i < count; i++)
    results[i].compiled = statuses[i];
  give_back(judge, s.examiners);
}

// ---- One

static wf_compilation plan_kernel(wf_arena *arena,
                                  const wf_kernel_compiler *compiler,
                                  const wf_kernel_text *kernel) {
  wf_compilation plan = {.path = wf_kernel_file(kernel),
                         .has_target = true,
                         .target = compiler->target};
  wf_error error;
  if (!wf_kernel_flags(arena, compiler, kernel, &plan.flags, &error))
    plan.error = wf_format(arena, "%s", error.message);
  plan.text = wf_format(arena, "%s RUN: llc %s -o - %%s\n%s",
                        kernel->is_mir ? "#" : ";",
                        wf_shell_words(arena, &plan.flags), kernel->text);
  return plan;
}

wf_compilation wf_validate_kernel(wf_kernel_judge *judge, wf_arena *arena,
                                  const wf_kernel_compiler *compiler,
                                  const wf_kernel_text *kernel) {
  wf_validate_options options = options_of(judge, compiler);
  wf_compilation compilation = plan_kernel(arena, compiler, kernel);
  wf_examiners *examiners = borrow(judge);
  if (!compilation.error)
    wf_judge_compilation(arena, &options, examiners, &compilation);
  give_back(judge, examiners);
  return compilation;
}

wf_blame wf_blame_kernel(wf_kernel_judge *judge, wf_arena *arena,
                         const wf_kernel_compiler *compiler,
                         const wf_kernel_text *kernel, wf_fault_place place,
                         bool hurried) {
  const wf_function_fault *fault = place.fault;
  wf_validate_options options = options_of(judge, compiler);
  wf_compilation compilation = plan_kernel(arena, compiler, kernel);
  wf_examiners *examiners = borrow(judge);
  place.compilation = &compilation;
  wf_blame blame =
      wf_attribute_fault(arena, &options, examiners, place, hurried);
  give_back(judge, examiners);
  // That the pass lacks some wait says less than the pattern does.
  bool is_vague = blame.kind == WF_BLAME_STEP && blame.pass &&
                  fault->obligation.kind == WF_OBLIGATION_REGISTER_WAITS &&
                  strcmp(blame.pass, WF_WAITCNT_PASS) == 0;
  if (blame.fault && !is_vague)
    return blame;
  blame.kind = WF_BLAME_PATTERN;
  blame.fault =
      wf_format(arena, "%s %s", blame.pass ? blame.pass : "llc",
                fault->pattern
                    ? fault->pattern
                    : wf_format(arena, "breaks the %s obligation by %s",
                                wf_obligation_kind_name(fault->obligation.kind),
                                fault->signature));
  return blame;
}

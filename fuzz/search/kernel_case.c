// Kernels behind the interface of a case. The oracles need llc's dumps as well
// as its code, so a kernel is judged as it is lowered, and its verdict travels
// with the code.
#include "search/kernel_case.h"

#include "kernels/shrink.h"
#include "opcodes/classes.h"
#include "reduce/known.h"
#include "search/kernel_finding.h"

#include <assert.h>
#include <string.h>

typedef struct kernel_body {
  wf_kernel_text kernel;
  wf_kernel_judge *judge;
} kernel_body;

typedef struct judged_code {
  wf_code code; // first, so that a pointer to it leads here
  wf_verdict verdict;
  WF_LIST(wf_fault_place) places; // one for each of the verdict's faults
} judged_code;

static const judged_code *judged_at(const wf_code *threads) {
  return (const judged_code *)threads;
}

wf_kernel_compiler wf_backend_compiler(const wf_backend *backend,
                                       const wf_target *target) {
  return (wf_kernel_compiler){wf_backend_llc(backend),
                              wf_backend_llc_args(backend), *target};
}

static const char *name(const void *body) {
  return wf_kernel_file(body);
}

static void print(wf_text *text, const void *body) {
  const wf_kernel_text *kernel = body;
  wf_append(text, kernel->text);
}

static uint64_t hash(const void *body) {
  return wf_hash_kernel(body);
}

static int size(const void *body) {
  return wf_count_instructions(body);
}

// Those of the coverage table are a litmus test's.
static uint64_t features(const void *body) {
  (void)body;
  return 0;
}

static const void *copy(wf_arena *arena, const void *body) {
  const kernel_body *own = body;
  return wf_kernel_case(arena, wf_copy_kernel(arena, &own->kernel), own->judge)
      .body;
}

// ---- Verdicts

static void add_fault(wf_arena *arena, judged_code *judged,
                      wf_fault_place place) {
  for (int i = 0; i < judged->places.count; i++)
    if (wf_show_alike(judged->places.items[i].fault, place.fault))
      return;
  *WF_PUSH(arena, &judged->places) = place;
  *WF_PUSH(arena, &judged->verdict.faults) =
      (wf_fault){.kind = place.fault->kind,
                 .signature = place.fault->signature,
                 .summary = place.fault->summary,
                 .obligation = (int)place.fault->obligation.kind};
}

// Which obligations a function has depends on its code, so a verdict has one of
// each kind, and two compilers' can be compared.
static void add_function(wf_arena *arena, judged_code *judged,
                         const wf_function_result *function) {
  wf_verdict *verdict = &judged->verdict;
  for (int i = 0; i < function->checks.count; i++) {
    const wf_obligation *check = &function->checks.items[i];
    if (check->state == WF_BROKEN)
      wf_break_obligation(&verdict->checks.items[check->kind]);
    else if (check->state == WF_OPEN && check->reason)
      wf_doubt_obligation(&verdict->checks.items[check->kind], check->reason);
  }
  for (int i = 0; i < function->faults.count; i++)
    add_fault(arena, judged,
              (wf_fault_place){NULL, function, &function->faults.items[i]});
  if (function->soundness == WF_INCONCLUSIVE && !verdict->reason)
    verdict->reason = function->reason ? function->reason : "it was not judged";
  if (!function->code)
    return;
  judged->code.functions[judged->code.count++] = *function->code;
  const wf_instructions *code = &function->code->instructions;
  for (int i = 0; i < code->count && verdict->vacuous; i++)
    verdict->vacuous = !wf_traffic_of(&code->items[i]);
}

static wf_lowered sum_up(wf_arena *arena, const wf_judged_kernel *result) {
  if (result->compiled.status != WF_LLC_DONE)
    return wf_kernel_failure(
        arena, &(wf_llc_kernel){.status = result->compiled.status,
                                .reason = result->compiled.reason});
  judged_code *judged = WF_NEW(arena, judged_code, 1);
  wf_verdict *verdict = &judged->verdict;
  judged->code.functions = WF_NEW(arena, wf_function, result->functions.count);
  verdict->vacuous = true;
  verdict->reason = result->functions.count ? NULL : "it defines no function";
  for (wf_obligation_kind kind = 0; kind < WF_OBLIGATION_KIND_COUNT; kind++)
    *WF_PUSH(arena, &verdict->checks) = (wf_obligation){.kind = kind};
  for (int i = 0; i < result->functions.count; i++)
    add_function(arena, judged, &result->functions.items[i]);
  for (int i = 0; i < verdict->checks.count; i++)
    wf_hold_obligation(&verdict->checks.items[i]);
  verdict->soundness = verdict->faults.count ? WF_UNSOUND
                       : verdict->reason     ? WF_INCONCLUSIVE
                                             : WF_SOUND;
  verdict->vacuous &= verdict->soundness == WF_SOUND;
  return (wf_lowered){WF_LOWERED, NULL, &judged->code, 1};
}

static void lower(wf_backend *backend, wf_arena *arena, const wf_target *target,
                  const wf_case *cases, int count, wf_lowered *results) {
  wf_kernel_judge *judge = ((const kernel_body *)cases->body)->judge;
  wf_kernel_text *kernels = WF_NEW(arena, wf_kernel_text, count);
  wf_judged_kernel *judged = WF_NEW(arena, wf_judged_kernel, count);
  for (int i = 0; i < count; i++) {
    kernels[i] = *wf_case_kernel(cases[i]);
    judged[i].compiled = (wf_kernel_status){WF_LLC_UNSUPPORTED,
                                            "only an llc can lower IR or MIR"};
  }
  wf_kernel_compiler compiler = wf_backend_compiler(backend, target);
  if (judge && compiler.llc)
    wf_judge_kernels(judge, arena, &compiler, kernels, count, judged);
  for (int i = 0; i < count; i++)
    results[i] = sum_up(arena, &judged[i]);
}

// A design has no lowering to set against llc's.
static void compare(wf_backend *llc, wf_backend *design, wf_arena *arena,
                    const wf_target *target, const wf_case *cases, int count,
                    wf_comparison *results) {
  (void)llc, (void)design, (void)arena, (void)target, (void)cases;
  for (int i = 0; i < count; i++)
    results[i] = (wf_comparison){
        .lowered = {.status = WF_LOWER_UNSUPPORTED,
                    .reason = "a design cannot lower IR or MIR"}};
}

static wf_origin reproduce(wf_text *input, const wf_backend *backend,
                           const wf_target *target, const void *body) {
  wf_kernel_compiler compiler = wf_backend_compiler(backend, target);
  return wf_kernel_origin(input->arena, &compiler, body);
}

static wf_verdict judge(wf_judge *oracles, wf_arena *arena, const void *body,
                        const wf_target *target, const wf_code *threads,
                        wf_depth depth) {
  (void)oracles, (void)arena, (void)body, (void)target, (void)depth;
  return judged_at(threads)->verdict;
}

// ---- Causes

// A broken compiler may fail most of a batch in one way, and an experiment
// costs several runs of llc. So a hazard takes the blame of those like it, once
// two have had the same and no design has their fault.
typedef struct precedent {
  const wf_function_fault *fault;
  wf_blame blame;
} precedent;

typedef WF_LIST(precedent) precedents;

static const wf_blame *follow_precedent(const precedents *earlier,
                                        const wf_function_fault *fault) {
  const wf_blame *blame = NULL;
  int count = 0;
  for (const precedent *each = earlier->items;
       each < earlier->items + earlier->count; each++) {
    if (!fault->pattern || !wf_show_alike(each->fault, fault))
      continue;
    if (each->blame.kind == WF_BLAME_DIFFERENCE ||
        (blame && !wf_is_same_fault(blame, &each->blame)))
      return NULL;
    blame = &each->blame;
    count++;
  }
  return count >= 2 ? blame : NULL;
}

static void explain(const wf_reducer *reducer, wf_arena *arena,
                    const wf_faulty_case *cases, int count,
                    wf_explained_faults *results) {
  wf_kernel_compiler compiler =
      wf_backend_compiler(reducer->backend, &reducer->target);
  precedents earlier = {0};
  for (int i = 0; i < count; i++) {
    const kernel_body *body = cases[i].subject.body;
    const judged_code *judged = judged_at(cases[i].threads);
    results[i] = (wf_explained_faults){0};
    for (int f = 0; f < judged->places.count; f++) {
      wf_fault_place place = judged->places.items[f];
      const wf_blame *settled = follow_precedent(&earlier, place.fault);
      wf_blame blame = settled ? *settled
                               : wf_blame_kernel(body->judge, arena, &compiler,
                                                 &body->kernel, place, true);
      *WF_PUSH(arena, &earlier) = (precedent){place.fault, blame};
      // An experiment that the deadline ended has no pass to show.
      if (!blame.pass && wf_out_of_time(reducer)) {
        results[i].count = 0;
        break;
      }
      *WF_PUSH(arena, &results[i]) =
          (wf_explained_fault){&cases[i].verdict->faults.items[f], blame};
    }
  }
}

static wf_cause widest_cause(wf_arena *arena, wf_alarm alarm) {
  return wf_cause_of_kernel(arena, alarm.signature, alarm.subject.body);
}

// Every alarm is explained, so none is matched by its signature alone.
static void match(const wf_reducer *reducer, const wf_alarm *alarms, int count,
                  const wf_cause *causes, int cause_count, int *matches) {
  (void)reducer, (void)alarms, (void)causes, (void)cause_count;
  for (int i = 0; i < count; i++)
    matches[i] = -1;
}

typedef struct shrinking {
  const wf_reducer *reducer;
  const wf_alarm *alarm;
} shrinking;

static bool shows_alarm(const wf_lowered *lowered, const wf_alarm *alarm) {
  const judged_code *judged = judged_at(lowered->threads);
  for (int i = 0; lowered->status == WF_LOWERED && i < judged->places.count;
       i++) {
    const wf_function_fault *fault = judged->places.items[i].fault;
    if (strcmp(fault->signature, alarm->signature) == 0 &&
        (!fault->pattern || alarm->blame.kind != WF_BLAME_PATTERN ||
         wf_ends_with(alarm->blame.fault, fault->pattern)))
      return true;
  }
  return false;
}

static int test(void *context, const wf_kernel_text *kernels, int count,
                bool *kept) {
  const shrinking *work = context;
  const wf_reducer *reducer = work->reducer;
  const kernel_body *body = work->alarm->subject.body;
  wf_arena *arena = wf_arena_new();
  wf_case *cases = WF_NEW(arena, wf_case, count);
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, count);
  for (int i = 0; i < count; i++)
    cases[i] = wf_kernel_case(arena, kernels[i], body->judge);
  lower(reducer->backend, arena, &reducer->target, cases, count, lowered);
  int last = count - 1;
  for (; last >= 0; last--) {
    bool shows = shows_alarm(&lowered[last], work->alarm);
    if (shows && !kept && reducer->keeps)
      reducer->keeps(reducer->keeper, &cases[last].body, &lowered[last], 1,
                     &shows);
    if (kept)
      kept[last] = shows;
    else if (shows)
      break;
  }
  wf_arena_free(arena);
  return last;
}

static bool out_of_time(void *context) {
  const shrinking *work = context;
  return wf_out_of_time(work->reducer);
}

static bool shrink(const wf_reducer *reducer, wf_arena *arena, wf_alarm *alarm,
                   wf_cause *cause) {
  kernel_body body = *(const kernel_body *)alarm->subject.body;
  bool minimal =
      wf_shrink_kernel(&(wf_kernel_shrinker){body.judge, test, out_of_time,
                                             &(shrinking){reducer, alarm}},
                       arena, &body.kernel);
  alarm->subject = wf_kernel_case(arena, body.kernel, body.judge);
  *cause = widest_cause(arena, *alarm);
  return minimal;
}

static wf_reduction confirm(const wf_reducer *reducer, wf_arena *arena,
                            wf_alarm *alarm, const wf_cause *cause,
                            wf_finding *finding, wf_error *reason) {
  alarm->subject = wf_copy_case(arena, alarm->subject);
  const kernel_body *body = alarm->subject.body;
  wf_kernel_compiler compiler =
      wf_backend_compiler(reducer->backend, &reducer->target);
  if (!wf_confirm_kernel(body->judge, arena, &compiler, &body->kernel, cause,
                         finding, reason))
    return WF_NOT_REDUCED;
  finding->assumptions = reducer->assumptions;
  return WF_REDUCED;
}

#define KERNEL_KIND(file_name)                                                 \
  {.file = (file_name),                                                        \
   .name = name,                                                               \
   .print = print,                                                             \
   .hash = hash,                                                               \
   .size = size,                                                               \
   .features = features,                                                       \
   .copy = copy,                                                               \
   .lower = lower,                                                             \
   .compare = compare,                                                         \
   .reproduce = reproduce,                                                     \
   .judge = judge,                                                             \
   .explain = explain,                                                         \
   .widest_cause = widest_cause,                                               \
   .match = match,                                                             \
   .shrink = shrink,                                                           \
   .confirm = confirm}

static const wf_case_kind kinds[] = {KERNEL_KIND("repro.ll"),
                                     KERNEL_KIND("repro.mir")};

wf_case wf_kernel_case(wf_arena *arena, wf_kernel_text kernel,
                       wf_kernel_judge *judge) {
  assert(kernel.text && kernel.flags);
  kernel_body *body = WF_NEW(arena, kernel_body, 1);
  *body = (kernel_body){kernel, judge};
  return (wf_case){&kinds[kernel.is_mir], body};
}

const wf_kernel_text *wf_case_kernel(wf_case subject) {
  return subject.kind == &kinds[0] || subject.kind == &kinds[1] ? subject.body
                                                                : NULL;
}

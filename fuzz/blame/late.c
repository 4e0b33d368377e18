// First the steps of the design llvm-22 are put in: what they mend is a fault
// that llc 22 does not have. Then its differences from `sound` are undone.
#include "blame/late.h"

#include "reports/prose.h"

#include <assert.h>
#include <string.h>

// No pass after this one touches a wait or an access.
#define LAST_STOP "-stop-before=branch-relaxation"

typedef struct late {
  wf_pass_inquiry *inquiry;
  wf_arena *arena;
  wf_stops stops;          // of the query's own IR
  wf_missing_steps lost;   // of llvm-22
  wf_strings kinds;        // of those, in words; each is a remedy
  wf_missing_steps *steps; // to choose from
} late;

// ---- Words

static const char *access_words(wf_arena *arena, const wf_access *access) {
  const char *noun = wf_operation_name(access->operation);
  if (access->ordering)
    return wf_format(arena, "an atomic %s at %s scope", noun,
                     wf_scope_name(access->scope));
  return wf_format(arena, "a %s %s", access->is_volatile ? "volatile" : "plain",
                   noun);
}

static const char *step_words(wf_arena *arena, const wf_missing_step *step) {
  const char *name = step->edit.instruction.opcode->name;
  if (step->kind == WF_MISSING_BITS)
    return wf_format(arena, "the cache bits of %s",
                     access_words(arena, step->access));
  if (step->kind == WF_MISSING_ACTION)
    return wf_format(arena, "the %s of %s", name, step->rule);
  return wf_format(arena, "the wait on %s %s%s", wf_counter_name(step->counter),
                   step->rule ? "of " : "that guards a register or LDS",
                   step->rule ? step->rule : "");
}

static const char *cite_step(const late *work, const wf_missing_step *step) {
  const wf_variants *variants = work->inquiry->variants;
  if (step->kind != WF_MISSING_BITS)
    return wf_cite_rule(work->arena, variants, step->rule);
  return wf_format(work->arena, "%s, in the rows for %s.",
                   wf_cite_sequences(work->arena, variants),
                   access_words(work->arena, step->access));
}

// ---- Where a step is lost

// Other queries may share the run. `prefix` is of the functions' names in it.
static const wf_inspection *stopped(late *work, const char *flag,
                                    const char **prefix) {
  const wf_blame_query *query = work->inquiry->query;
  const wf_inspection *run =
      query->stops ? wf_stop_once(query->stops, query->llc, &query->flags, flag)
                   : NULL;
  *prefix = query->prefix;
  if (run && run->status == WF_LLC_DONE)
    return run;
  *prefix = "";
  run = wf_stop_once(&work->stops, query->llc, &query->flags, flag);
  wf_heed_status(work->inquiry, run->status);
  return run;
}

static bool is_in_function(const wf_missing_step *step, int kernel,
                           int function) {
  return step->edit.place.thread == kernel &&
         step->edit.place.function == function;
}

static bool is_among(const wf_missing_steps *steps,
                     const wf_missing_step *step) {
  for (int i = 0; i < steps->count; i++)
    if (wf_is_same_step(&steps->items[i], step) &&
        is_in_function(step, steps->items[i].edit.place.thread,
                       steps->items[i].edit.place.function))
      return true;
  return false;
}

// Whether llc's machine IR has the step where that flag stops it.
static wf_presence find_step(late *work, const wf_missing_step *step,
                             uint64_t undone, const char *flag) {
  wf_pass_inquiry *inquiry = work->inquiry;
  const wf_laid_function *found = inquiry->build.functions.items;
  while (!is_in_function(step, found->kernel, found->function))
    found++;
  wf_laid_function laid = *found;
  wf_family family = laid.overlay.family;
  wf_machine_function function;
  const char *prefix;
  const wf_inspection *run = stopped(work, flag, &prefix);
  if (!wf_inspected_function(work->arena, run,
                             wf_format(work->arena, "%s%s", prefix,
                                       wf_laid_name(&inquiry->build, found)),
                             family, &function))
    return WF_UNDECIDED;
  wf_instructions code = wf_flatten_machine(work->arena, &function);
  if (!wf_lay_over(work->arena, found->overlay.before, &code, family,
                   &laid.overlay))
    return WF_UNDECIDED;
  wf_build there = {.functions = {&laid, 1, 1}};
  wf_missing_steps lacking = wf_steps_lacking(inquiry, &there, undone);
  return is_among(&lacking, step) ? WF_ABSENT : WF_PRESENT;
}

// The first pass after waitcnt insertion whose output lacks the step, or NULL.
static const char *find_later_pass(late *work, const wf_missing_step *step,
                                   uint64_t undone) {
  const char *prefix;
  const char *list =
      strstr(stopped(work, "-debug-pass=Arguments", &prefix)->dumps,
             " -" WF_WAITCNT_PASS " ");
  for (const char *at = list ? list + 1 : ""; *at == '-';) {
    const char *pass =
        wf_copy_text(work->arena, at + 1, strcspn(at + 1, " \n"));
    at += strlen(pass) + 1;
    at += *at == ' ';
    if (find_step(work, step, undone,
                  wf_format(work->arena, "-stop-after=%s", pass)) == WF_ABSENT)
      return pass;
  }
  return NULL;
}

typedef struct loss {
  const char *pass, *verb, *evidence;
} loss;

static const loss never_emitted = {WF_LEGALIZER_PASS, "never emits",
                                   "It is not there after this pass."};

// Each question is a run of llc. No later pass adds a cache action or a cache
// bit, so the first may settle it.
static loss locate(late *work, const wf_missing_step *step, uint64_t undone) {
  static const char legalized[] = "-stop-after=" WF_LEGALIZER_PASS;
  bool is_wait = step->kind == WF_MISSING_WAIT;
  if (!is_wait && find_step(work, step, undone, legalized) == WF_ABSENT)
    return never_emitted;
  if (find_step(work, step, undone, LAST_STOP) != WF_ABSENT)
    return (loss){NULL, "the printed code lacks",
                  "No pass is seen to lose it: look at the printer, and at "
                  "any script around llc."};
  if (find_step(work, step, undone, "-stop-after=" WF_WAITCNT_PASS) ==
      WF_PRESENT) {
    const char *pass = find_later_pass(work, step, undone);
    return (loss){pass, pass ? "drops" : "a late pass drops",
                  "It is there after " WF_WAITCNT_PASS "."};
  }
  if (is_wait && !step->rule)
    return (loss){WF_WAITCNT_PASS, "never adds",
                  "This pass alone adds such waits."};
  if (find_step(work, step, undone, legalized) == WF_PRESENT)
    return (loss){WF_WAITCNT_PASS, "drops",
                  "The legalizer emits it, and it is gone after this pass."};
  return never_emitted;
}

static const char *loss_words(const late *work, loss lost,
                              const wf_missing_step *step) {
  return wf_format(work->arena, "%s%s%s %s", lost.pass ? lost.pass : "",
                   lost.pass ? " " : "", lost.verb,
                   step_words(work->arena, step));
}

// ---- The steps of llvm-22

static int kind_of(const late *work, const wf_missing_step *step) {
  const char *words = step_words(work->arena, step);
  for (int i = 0; i < work->kinds.count; i++)
    if (strcmp(work->kinds.items[i], words) == 0)
      return i;
  return -1;
}

// Steps that llvm-22 does not have are always put in.
static wf_symptoms try_steps(void *context, uint64_t kinds) {
  late *work = context;
  wf_missing_steps chosen = {0};
  for (int i = 0; i < work->steps->count; i++) {
    const wf_missing_step *step = &work->steps->items[i];
    int kind = is_among(&work->lost, step) ? kind_of(work, step) : -1;
    if (kind < 0 || kinds >> kind & 1)
      *WF_PUSH(work->arena, &chosen) = *step;
  }
  return wf_judge_build(work->inquiry, &work->inquiry->build, &chosen);
}

static wf_blame blame_step(late *work, int kind) {
  const wf_missing_step *step = work->lost.items;
  while (kind_of(work, step) != kind)
    step++;
  loss lost = locate(work, step, 0);
  return (wf_blame){
      .kind = WF_BLAME_STEP,
      .pass = lost.pass,
      .fault = loss_words(work, lost, step),
      .evidence = wf_format(
          work->arena,
          "The design llvm-22 has %s here, and the fault goes when that is put "
          "in. %s",
          work->kinds.items[kind], lost.evidence),
      .rule = cite_step(work, step)};
}

// False if the steps mend nothing.
static bool blame_steps(late *work, wf_missing_steps *steps) {
  wf_pass_inquiry *inquiry = work->inquiry;
  work->steps = steps;
  wf_symptoms before = try_steps(work, 0);
  wf_cure cure = wf_find_cure(&before, work->kinds.count, try_steps, work);
  for (int kind = 0; kind < work->kinds.count; kind++)
    if (cure.needed >> kind & 1)
      wf_diagnose(inquiry->arena, &inquiry->diagnoses, &cure.without[kind],
                  &cure.left, blame_step(work, kind));
  return cure.needed;
}

// A fault of llc 22 may hide one with the same symptom, so the steps are also
// tried with those faults mended.
static void blame_lost_steps(late *work, uint64_t all_differences) {
  wf_pass_inquiry *inquiry = work->inquiry;
  work->lost = wf_steps_lacking(inquiry, &inquiry->build, 0);
  if (!work->lost.count)
    return;
  for (int i = 0; i < work->lost.count; i++)
    if (kind_of(work, &work->lost.items[i]) < 0 &&
        work->kinds.count < WF_REMEDY_LIMIT)
      *WF_PUSH(work->arena, &work->kinds) =
          step_words(work->arena, &work->lost.items[i]);
  if (!blame_steps(work, &work->lost)) {
    wf_missing_steps sound =
        wf_steps_lacking(inquiry, &inquiry->build, all_differences);
    blame_steps(work, &sound);
  }
  wf_symptoms left = wf_judge_build(inquiry, &inquiry->build, &work->lost);
  if (!left.undecided)
    inquiry->left = left;
}

// ---- The differences of llvm-22

// The lost steps have been blamed. They stay in even where this variant has no
// use for them, or their symptoms would come back as a difference's.
static wf_symptoms try_differences(void *context, uint64_t undone) {
  late *work = context;
  wf_pass_inquiry *inquiry = work->inquiry;
  wf_missing_steps steps = wf_steps_lacking(inquiry, &inquiry->build, undone);
  for (int i = 0; i < work->lost.count; i++)
    if (!is_among(&steps, &work->lost.items[i]))
      *WF_PUSH(work->arena, &steps) = work->lost.items[i];
  return wf_judge_build(inquiry, &inquiry->build, &steps);
}

// Says which step the difference brings, and where this llc loses it.
static void add_evidence(late *work, uint64_t needed, int difference,
                         wf_blame *blame) {
  wf_pass_inquiry *inquiry = work->inquiry;
  wf_missing_steps with = wf_steps_lacking(inquiry, &inquiry->build, needed);
  wf_missing_steps without = wf_steps_lacking(
      inquiry, &inquiry->build, needed & ~(UINT64_C(1) << difference));
  for (int i = 0; i < with.count; i++) {
    const wf_missing_step *step = &with.items[i];
    if (is_among(&without, step))
      continue;
    bool in_legalizer = inquiry->differences->list.items[difference].table ==
                        WF_TABLE_LEGALIZER;
    loss lost = in_legalizer ? never_emitted : locate(work, step, needed);
    blame->pass = lost.pass;
    blame->rule = cite_step(work, step);
    blame->evidence =
        wf_format(work->arena, "%s%s. %s %s", lost.pass ? "" : "Here ",
                  loss_words(work, lost, step), lost.evidence, blame->evidence);
    return;
  }
}

static void blame_differences(late *work) {
  wf_pass_inquiry *inquiry = work->inquiry;
  int count = inquiry->differences->list.count;
  wf_cure cure = wf_find_cure(&inquiry->left, count, try_differences, work);
  for (int i = 0; i < count; i++) {
    if (!(cure.needed >> i & 1))
      continue;
    wf_blame blame = wf_blame_difference(work->arena, inquiry->variants, i);
    if (!inquiry->query->hurried)
      add_evidence(work, cure.needed, i, &blame);
    wf_diagnose(inquiry->arena, &inquiry->diagnoses, &cure.without[i],
                &cure.left, blame);
  }
  inquiry->left = cure.left;
}

static void blame_changed_accesses(wf_pass_inquiry *inquiry) {
  for (int i = 0; i < inquiry->build.functions.count; i++) {
    if (inquiry->build.functions.items[i].overlay.faithful)
      continue;
    wf_diagnose(
        inquiry->arena, &inquiry->diagnoses, &inquiry->left, &(wf_symptoms){0},
        (wf_blame){.kind = WF_BLAME_STEP,
                   .fault = "the printed code has other accesses than the "
                            "legalizer was given",
                   .evidence =
                       "An access or a barrier was added, lost, changed "
                       "or moved from the legalizer on: look at the "
                       "last passes, at the printer, and at any script "
                       "around llc."});
    inquiry->left = (wf_symptoms){0};
  }
}

void wf_blame_late_passes(wf_pass_inquiry *inquiry) {
  late work = {.inquiry = inquiry,
               .arena = inquiry->scratch,
               .stops = {.arena = inquiry->scratch, .ir = inquiry->query->ir}};
  int count = inquiry->differences->list.count;
  assert(count > 0);
  blame_lost_steps(&work, UINT64_MAX >> (WF_REMEDY_LIMIT - count));
  blame_differences(&work);
  blame_changed_accesses(inquiry);
}

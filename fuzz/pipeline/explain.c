// A fault's signature is its symptom.
#include "pipeline/explain.h"

#include "base/map.h"
#include "llc/mir_print.h"
#include "program/ir.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

typedef struct patient {
  const wf_explainer *explainer;
  const wf_faulty_code *code;
  wf_arena *arena;
  wf_map verdicts; // of a design's variants
} patient;

// Whether a precaution is kept says nothing of a fault. Nor do progress and
// visibility, unless the fault is one of theirs.
static bool bears_on_fault(const patient *sick, wf_obligation_kind kind) {
  if (kind != WF_OBLIGATION_PROGRESS && kind != WF_OBLIGATION_VISIBILITY)
    return kind != WF_OBLIGATION_PRECAUTIONS;
  const wf_verdict *given = sick->code->verdict;
  for (int i = 0; i < given->faults.count; i++)
    if (given->faults.items[i].kind == WF_FAULT_WRONG_CODE ||
        given->checks.items[given->faults.items[i].obligation].kind == kind)
      return true;
  return false;
}

static wf_symptoms symptoms_of(const patient *sick, wf_arena *arena,
                               const wf_verdict *verdict) {
  wf_symptoms symptoms = {0};
  for (int i = 0; i < verdict->faults.count; i++) {
    const wf_fault *fault = &verdict->faults.items[i];
    *WF_PUSH(arena, &symptoms.list) =
        (wf_symptom){fault->signature,
                     fault->kind == WF_FAULT_WRONG_CODE ? WF_SYMPTOM_WRONG_CODE
                     : fault->kind == WF_FAULT_WAIT_HAZARD ? WF_SYMPTOM_HAZARD
                                                           : WF_SYMPTOM_ORDER};
  }
  if (verdict->soundness != WF_INCONCLUSIVE)
    return symptoms;
  symptoms.undecided = !verdict->checks.count;
  for (int i = 0; i < verdict->checks.count; i++)
    symptoms.undecided |= verdict->checks.items[i].state != WF_HELD &&
                          bears_on_fault(sick, verdict->checks.items[i].kind);
  return symptoms;
}

static wf_symptoms judge_as(const patient *sick, wf_arena *arena,
                            const wf_program *program, const wf_code *threads) {
  wf_verdict verdict =
      wf_judge_program(sick->explainer->judge, arena, program,
                       sick->explainer->target, threads, WF_DEPTH_CAUSE);
  return symptoms_of(sick, arena, &verdict);
}

// ---- llc

// The statement that is the thread's Nth memory operation in its IR, or -1.
static int statement_of(const wf_thread *thread, int operation) {
  for (int i = 0; operation >= 0 && i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if ((wf_accesses_memory(statement) ||
         wf_does(statement->operation, WF_DOES_ORDER | WF_DOES_MEET)) &&
        !operation--)
      return i;
  }
  return -1;
}

static bool is_excused(const wf_attempt *attempt, const wf_program *program,
                       int thread, int index, wf_deed_kind kind) {
  for (int i = 0; i < attempt->excused.count; i++) {
    const wf_kernel_deed *each = &attempt->excused.items[i];
    if (each->kernel == thread && each->deed.kind == kind &&
        statement_of(&program->threads.items[thread],
                     each->deed.operations[0]) == index)
      return true;
  }
  return false;
}

static void add_fence(wf_arena *arena, wf_thread *thread,
                      const wf_statement *access, wf_ordering ordering) {
  wf_statement *fence = WF_PUSH(arena, &thread->statements);
  *fence = wf_new_statement(WF_FENCE);
  fence->ordering = ordering;
  fence->scope = access->scope;
  fence->one_as = access->one_as;
}

// Only the access is excused: the fences that stand for its ordering are owed.
static void add_unordered(wf_arena *arena, wf_thread *thread,
                          const wf_statement *access) {
  if (wf_releases(access->ordering) || access->failure_ordering == WF_SEQ_CST)
    add_fence(arena, thread, access, WF_RELEASE);
  wf_statement *weak = WF_PUSH(arena, &thread->statements);
  *weak = *access;
  weak->ordering = wf_is_update(access->operation) ? WF_MONOTONIC : WF_PLAIN;
  weak->failure_ordering = access->failure_ordering ? WF_MONOTONIC : WF_PLAIN;
  weak->scope = WF_SINGLETHREAD;
  weak->one_as = false;
  if (wf_acquires(access->ordering) || wf_acquires(access->failure_ordering))
    add_fence(arena, thread, access, WF_ACQUIRE);
}

static const wf_program *as_excused(wf_arena *arena, const wf_program *program,
                                    const wf_attempt *attempt) {
  wf_program *weak = wf_copy_program(arena, program);
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *given = &program->threads.items[t];
    wf_thread *thread = &weak->threads.items[t];
    thread->statements.count = 0;
    for (int i = 0; i < given->statements.count; i++) {
      wf_statement statement = given->statements.items[i];
      if (is_excused(attempt, program, t, i, WF_DEED_DROPS_VOLATILE))
        statement.is_volatile = false;
      if (is_excused(attempt, program, t, i, WF_DEED_DROPS_ORDERING))
        add_unordered(arena, thread, &statement);
      else
        *WF_PUSH(arena, &thread->statements) = statement;
    }
    if (thread->statements.count > WF_MAX_STATEMENTS)
      return NULL;
  }
  return weak;
}

static wf_symptoms judge_attempt(void *context, wf_arena *arena,
                                 const wf_attempt *attempt) {
  const patient *sick = context;
  const wf_program *program = sick->code->program;
  if (attempt->excused.count)
    program = as_excused(arena, program, attempt);
  return program ? judge_as(sick, arena, program, attempt->code)
                 : (wf_symptoms){.undecided = true};
}

// A thread that does not run at all is not the victim of another's code.
static bool may_have_caused(const wf_verdict *verdict, int thread) {
  for (int i = 0; i < verdict->faults.count; i++)
    if (verdict->faults.items[i].place.thread == thread ||
        strcmp(verdict->faults.items[i].signature, "wrong-code:run") != 0)
      return true;
  return false;
}

// Accesses that no ordering binds may change places, unless they meet.
static bool concerns(void *context, const wf_kernel_deed *each) {
  const patient *sick = context;
  const wf_thread *thread = &sick->code->program->threads.items[each->kernel];
  int first = statement_of(thread, each->deed.operations[0]),
      second = statement_of(thread, each->deed.operations[1]);
  if (each->deed.kind == WF_DEED_MISCOMPILES)
    return may_have_caused(sick->code->verdict, each->kernel);
  if (each->deed.suspect || each->deed.kind != WF_DEED_MOVES)
    return true;
  if (first < 0 || second < 0)
    return false;
  const wf_statement *a = &thread->statements.items[first],
                     *b = &thread->statements.items[second];
  return wf_accesses_memory(a) &&
         (wf_touches(b, a->location) ||
          (wf_takes(a->operation, WF_TAKES_DESTINATION) &&
           wf_touches(b, a->destination)));
}

static const char *prefix_of(wf_arena *arena, int index) {
  return wf_format(arena, "test%d.", index);
}

static bool share_flags(const wf_program *a, const wf_program *b) {
  return strcmp(a->llc_args ? a->llc_args : "",
                b->llc_args ? b->llc_args : "") == 0;
}

// Of all the programs from `first` on that have its flags.
static const char *print_together(const wf_explainer *explainer,
                                  wf_arena *arena, const wf_faulty_code *codes,
                                  int first, int count) {
  const wf_llc *llc = wf_backend_llc(explainer->backend);
  wf_ir_module module = {.functions.arena = arena,
                         .llvm_major = llc->major,
                         .target = explainer->target};
  wf_mir_file file = {.kernels.arena = arena};
  if (wf_starts_from_mir(codes[first].program))
    file.printer = wf_new_mir_printer(arena, explainer->target, llc->major);
  for (int i = first; i < count; i++) {
    const wf_program *program = codes[i].program;
    for (int t = 0; share_flags(codes[first].program, program) &&
                    t < program->threads.count;
         t++) {
      const char *name = wf_format(arena, "%sP%d", prefix_of(arena, i), t);
      if (file.printer)
        wf_add_mir_kernel(&file, name, program, t, NULL);
      else
        wf_add_ir_kernel(&module, name, program, t);
    }
  }
  if (file.printer)
    return wf_mir_file_text(&file);
  wf_text ir = {.arena = arena};
  wf_print_ir_module(&ir, &module);
  return ir.data;
}

static wf_diagnoses blame_passes(patient *sick, wf_arena *arena,
                                 const wf_strings *flags,
                                 const wf_inspection *inspection,
                                 wf_stops *stops, int index) {
  const wf_explainer *explainer = sick->explainer;
  const wf_program *program = sick->code->program;
  wf_blame_query query = {
      .llc = wf_backend_llc(explainer->backend),
      .target = *explainer->target,
      .flags = *flags,
      .code = sick->code->threads,
      .symptoms = symptoms_of(sick, sick->arena, sick->code->verdict),
      .judge = judge_attempt,
      .concerns = concerns,
      .context = sick,
      .variants = wf_backend_variants(explainer->backend),
      .inspection = inspection,
      .stops = stops,
      .prefix = prefix_of(sick->arena, index),
      .starts_late = wf_starts_from_mir(program),
      .hurried = explainer->hurried};
  wf_text ir = {.arena = sick->arena};
  wf_print_llc_input(&ir, program, explainer->target, query.llc->major);
  query.ir = ir.data;
  for (int t = 0; t < program->threads.count; t++)
    *WF_PUSH(sick->arena, &query.kernels) = wf_format(sick->arena, "P%d", t);
  return wf_find_passes(arena, &query);
}

// ---- A design

static wf_symptoms judge_variant(void *context, uint64_t undone) {
  patient *sick = context;
  const wf_program *program = sick->code->program;
  wf_engine *engine =
      wf_variant_engine(wf_backend_variants(sick->explainer->backend), undone);
  wf_code *threads = WF_NEW(sick->arena, wf_code, program->threads.count);
  uint64_t key = 0;
  for (int t = 0; t < program->threads.count; t++) {
    wf_error ignored;
    if (!wf_engine_lower(engine, sick->arena, program, t, &threads[t],
                         &ignored))
      return (wf_symptoms){.undecided = true};
    uint64_t hash = wf_hash_code(&threads[t]);
    key = XXH3_64bits_withSeed(&hash, sizeof hash, key);
  }
  wf_symptoms *known = wf_map_find(&sick->verdicts, &key, sizeof key);
  if (known)
    return *known;
  known =
      WF_MAP_ADD(sick->arena, &sick->verdicts, &key, sizeof key, wf_symptoms);
  return *known = judge_as(sick, sick->arena, program, threads);
}

static wf_diagnoses blame_design(patient *sick, wf_arena *arena) {
  wf_variants *variants = wf_backend_variants(sick->explainer->backend);
  int count = wf_aim_variants(variants, sick->explainer->target)->list.count;
  wf_symptoms before = symptoms_of(sick, sick->arena, sick->code->verdict);
  wf_cure cure = wf_find_cure(&before, count, judge_variant, sick);
  wf_diagnoses diagnoses = {0};
  for (int i = 0; i < count; i++)
    if (cure.needed >> i & 1)
      wf_diagnose(arena, &diagnoses, &cure.without[i], &cure.left,
                  wf_blame_difference(sick->arena, variants, i));
  wf_diagnose(arena, &diagnoses, cure.needed ? &cure.left : &before,
              &(wf_symptoms){0},
              (wf_blame){.evidence = "No difference from the design `sound` "
                                     "accounts for the fault."});
  return diagnoses;
}

// ---- From diagnoses to faults

// `fault` or `blame` may be NULL, for any.
static bool has_pair(const wf_explained_faults *explanation,
                     const wf_fault *fault, const wf_blame *blame) {
  for (int i = 0; i < explanation->count; i++)
    if ((!fault || explanation->items[i].fault == fault) &&
        (!blame || wf_is_same_fault(&explanation->items[i].blame, blame)))
      return true;
  return false;
}

static void add_pair(wf_arena *arena, wf_explained_faults *explanation,
                     const wf_fault *fault, const wf_blame *blame) {
  if (!has_pair(explanation, fault, blame))
    *WF_PUSH(arena, explanation) = (wf_explained_fault){fault, *blame};
}

// A symptom may take another name once a part of its cause is gone. Such a
// diagnosis goes to a fault that has none, so that neither is lost.
static wf_explained_faults pair_up(wf_arena *arena, const wf_verdict *verdict,
                                   const wf_diagnoses *diagnoses) {
  wf_explained_faults explanation = {0};
  const wf_fault *faults = verdict->faults.items;
  int count = verdict->faults.count;
  for (int d = 0; d < diagnoses->count; d++)
    for (int f = 0; f < count; f++)
      if (!strcmp(faults[f].signature, diagnoses->items[d].symptom))
        add_pair(arena, &explanation, &faults[f], &diagnoses->items[d].blame);
  for (int d = 0; d < diagnoses->count; d++) {
    const wf_blame *blame = &diagnoses->items[d].blame;
    int f = count - 1;
    while (f > 0 && has_pair(&explanation, &faults[f], NULL))
      f--;
    if (!has_pair(&explanation, NULL, blame))
      add_pair(arena, &explanation, &faults[f], blame);
  }
  for (int f = 0; diagnoses->count && f < count; f++)
    if (!has_pair(&explanation, &faults[f], NULL))
      add_pair(arena, &explanation, &faults[f], &diagnoses->items->blame);
  return explanation;
}

void wf_explain_programs(const wf_explainer *explainer, wf_arena *arena,
                         const wf_faulty_code *codes, int count,
                         wf_explained_faults *explanations) {
  wf_arena *shared = wf_arena_new(), *own = wf_arena_new();
  bool by_llc = wf_backend_llc(explainer->backend) != NULL;
  bool *done = WF_NEW(shared, bool, count);
  for (int first = 0; first < count; first++) {
    if (done[first])
      continue;
    wf_origin origin = wf_backend_origin(
        explainer->backend, shared, explainer->target, codes[first].program);
    wf_inspection inspection = {0};
    wf_stops stops = {.arena = shared};
    if (by_llc) {
      stops.ir = print_together(explainer, shared, codes, first, count);
      inspection =
          wf_starts_from_mir(codes[first].program)
              ? wf_inspect_as_given(shared, wf_backend_llc(explainer->backend),
                                    stops.ir)
              : wf_inspect(shared, wf_backend_llc(explainer->backend),
                           &origin.llc_flags, stops.ir, false);
    }
    for (int i = first; i < count; i++) {
      if (!share_flags(codes[first].program, codes[i].program))
        continue;
      assert(codes[i].verdict->faults.count);
      patient sick = {.explainer = explainer, .code = &codes[i], .arena = own};
      wf_diagnoses diagnoses =
          by_llc ? blame_passes(&sick, arena, &origin.llc_flags, &inspection,
                                &stops, i)
                 : blame_design(&sick, arena);
      explanations[i] = pair_up(arena, codes[i].verdict, &diagnoses);
      done[i] = true;
      wf_arena_reset(own);
    }
  }
  wf_arena_free(own);
  wf_arena_free(shared);
}

wf_blame wf_blame_of(const wf_explained_faults *explanation,
                     const wf_fault *fault, const char *wanted) {
  const wf_blame *found = NULL;
  for (int i = 0; i < explanation->count; i++) {
    const wf_explained_fault *each = &explanation->items[i];
    bool is_wanted =
        wanted && each->blame.fault && !strcmp(each->blame.fault, wanted);
    if (each->fault == fault && (!found || is_wanted))
      found = &each->blame;
  }
  return found
             ? *found
             : (wf_blame){.evidence = "Time ran out before a pass was found."};
}

// Works back from the assembly. The oracles cannot run MIR, so each step either
// compares two stages, or edits one, lets llc finish, and judges the result.
#include "pipeline/blame.h"

#include "differential/differential.h"
#include "program/ir.h"
#include <string.h>

#define LEGALIZER "si-memory-legalizer"
#define WAITCNT_PASS "si-insert-waitcnts"

typedef struct query {
  wf_arena *arena;
  const wf_llc *llc;
  wf_judge *judge;
  const wf_finding *finding;
  int thread;
  const char *kernel, *ir; // of that thread alone
} query;

// `second` may be NULL.
static wf_llc_run run_with(const query *work, const char *input,
                           const char *first, const char *second) {
  const wf_strings *usual = &work->finding->origin.llc_flags;
  wf_strings flags = {WF_COPY(work->arena, usual->items, usual->count),
                      usual->count, usual->count};
  *WF_PUSH(work->arena, &flags) = first;
  if (second)
    *WF_PUSH(work->arena, &flags) = second;
  return wf_run_llc(work->arena, work->llc, &flags, input);
}

// MIR and assembly name instructions differently, so an access keeps only its
// verb and its cache bits, and all else but waits and cache actions is dropped.
static void add_essence(wf_arena *arena, wf_instructions *list,
                        wf_instruction instruction) {
  static const wf_opcode accesses[] = {
      [WF_VERB_LOAD] = {.name = "load", .stem = "load", .verb = WF_VERB_LOAD},
      [WF_VERB_STORE] = {.name = "store",
                         .stem = "store",
                         .verb = WF_VERB_STORE},
      [WF_VERB_ATOMIC] = {
          .name = "atomic", .stem = "atomic", .verb = WF_VERB_ATOMIC}};
  const wf_opcode *opcode = instruction.opcode;
  instruction.operand_count = 0;
  instruction.modifiers = instruction.hint = NULL;
  instruction.bits &=
      WF_BIT_GLC | WF_BIT_SLC | WF_BIT_DLC | WF_BIT_SC0 | WF_BIT_SC1;
  if (opcode->verb >= WF_VERB_LOAD && opcode->verb <= WF_VERB_ATOMIC)
    instruction.opcode = &accesses[opcode->verb];
  else if (opcode->unit != WF_UNIT_WAIT && opcode->verb != WF_VERB_CACHE)
    return;
  *WF_PUSH(arena, list) = instruction;
}

// Whether the function with the fault has less than waitcnt insertion left it.
static bool is_weakened_late(const query *work) {
  wf_arena *arena = work->arena;
  const wf_finding *finding = work->finding;
  wf_llc_batch batch = {.llc = *work->llc,
                        .target = finding->target,
                        .flags = finding->origin.llc_flags};
  *WF_PUSH(arena, &batch.kernels) =
      (wf_llc_kernel){.program = finding->program, .thread = work->thread};
  wf_compile_to_mir(arena, &batch, "-stop-after=" WAITCNT_PASS);
  const wf_llc_kernel *kernel = &batch.kernels.items[0];
  const wf_code *code = &finding->threads[work->thread];
  // The statements are in the callee, if there is one, which MIR has first.
  wf_machine_function function;
  wf_error error;
  if (kernel->status != WF_LLC_DONE ||
      !wf_read_mir_function(arena, kernel->module, kernel->documents.items[0],
                            finding->target.family, &function, &error))
    return false;
  wf_instructions early = {0}, late = {0};
  for (int b = 0; b < function.blocks.count; b++) {
    const wf_machine_instructions *block =
        &function.blocks.items[b].instructions;
    for (int i = 0; i < block->count; i++)
      add_essence(arena, &early, block->items[i]->code);
  }
  const wf_instructions *printed =
      &code->functions[code->count - 1].instructions;
  for (int i = 0; i < printed->count; i++)
    add_essence(arena, &late, printed->items[i]);
  return wf_compare_lowerings(arena, finding->target.family, &early, &late)
             .strength &
         WF_LLC_STRONGER;
}

static const char *replace_all(wf_arena *arena, const char *text,
                               const char *old, const char *replacement) {
  wf_text result = {.arena = arena};
  for (const char *at; (at = strstr(text, old)); text = at + strlen(old)) {
    wf_append_bytes(&result, text, (size_t)(at - text));
    wf_append(&result, replacement);
  }
  wf_append(&result, text);
  return wf_text_string(&result);
}

typedef enum presence { UNKNOWN, PRESENT, ABSENT } presence;

// Lets llc finish the legalizer's MIR, and looks for the fault in the result.
static presence resume(const query *work, const char *mir) {
  wf_arena *arena = work->arena;
  const wf_finding *finding = work->finding;
  // llc prints a DMA's source as poison, which its MIR parser refuses.
  mir = replace_all(arena, mir, " poison`", " undef`");
  wf_llc_run run = run_with(work, mir, "-x=mir", "-start-after=" LEGALIZER);
  wf_code *threads =
      WF_COPY(arena, finding->threads, finding->program->threads.count);
  wf_module module;
  wf_error error;
  if (run.status != WF_LLC_DONE ||
      !wf_read_assembly(arena, "llc", run.output, &finding->target, &module,
                        &error) ||
      !wf_extract_code(arena, &module, work->kernel, &threads[work->thread]))
    return UNKNOWN;
  wf_verdict verdict =
      wf_judge_program(work->judge, arena, finding->program, &finding->target,
                       threads, WF_DEPTH_CAUSE);
  for (int i = 0; i < verdict.faults.count; i++) {
    const wf_fault *fault = &verdict.faults.items[i];
    if (fault->kind ==
        WF_FAULT_WRONG_CODE) // MIR did not survive the round trip
      return UNKNOWN;
    if (fault->place.thread == work->thread &&
        strcmp(fault->signature, finding->fault->signature) == 0)
      return PRESENT;
  }
  return verdict.soundness == WF_INCONCLUSIVE ? UNKNOWN : ABSENT;
}

static void blame_early_pass(const query *work, wf_blame *blame) {
  const wf_fault *fault = work->finding->fault;
  bool scalar = strstr(fault->signature, "scalar-load") != NULL;
  for (int i = 1; i < blame->history.count; i++) {
    const wf_pass_state *state = &blame->history.items[i];
    if (scalar ? !state->scalarizes : !state->weakens)
      continue;
    blame->pass = state->pass;
    blame->evidence =
        scalar ? "A load of the program's memory is scalar from this pass on."
               : "This pass is the first to remove an ordering, a fence or a "
                 "volatile access, so the legalizer never sees it.";
    return;
  }
  blame->pass = LEGALIZER;
  blame->evidence = "Every ordering and fence reaches the legalizer, and the "
                    "fault is there even with all that it emits.";
}

static bool is_synchronized(const query *work) {
  const wf_thread *thread =
      &work->finding->program->threads.items[work->thread];
  for (int i = 0; i < thread->statements.count; i++)
    if (thread->statements.items[i].ordering != WF_PLAIN ||
        thread->statements.items[i].is_volatile)
      return true;
  return false;
}

static void choose_pass(const query *work, const char *mir, wf_blame *blame) {
  wf_fault_kind kind = work->finding->fault->kind;
  if (is_weakened_late(work)) {
    blame->evidence =
        "The assembly lacks a wait, a cache action or a cache bit "
        "that the MIR has after " WAITCNT_PASS ": look at the "
        "passes after it, and at the printer.";
    return;
  }
  if (kind == WF_FAULT_WRONG_CODE) {
    blame->evidence = "The code is wrong under any memory model, so any pass "
                      "may be the cause: try -opt-bisect-limit.";
    return;
  }
  if (kind == WF_FAULT_WAIT_HAZARD ||
      (wf_starts_with(work->finding->fault->signature, "wait:") &&
       !is_synchronized(work))) {
    blame->pass = WAITCNT_PASS;
    blame->evidence = "This pass alone adds the waits that registers and DMA "
                      "destinations need, and no later one removes any.";
    return;
  }
  presence kept = PRESENT;
  if (strstr(mir, "_soft "))
    kept = resume(work, mir) == PRESENT
               ? resume(work, replace_all(work->arena, mir, "_soft ", " "))
               : UNKNOWN;
  if (kept == PRESENT) {
    blame_early_pass(work, blame);
  } else if (kept == ABSENT) {
    blame->pass = WAITCNT_PASS;
    blame->evidence =
        "The legalizer asks for the wait: with its soft waits made "
        "hard, the fault is gone.";
  } else {
    blame->evidence =
        "Stopped after " LEGALIZER
        " and started again, this llc fails or no longer gives the fault.";
  }
}

wf_blame wf_blame_pass(wf_arena *arena, const wf_llc *llc, wf_judge *judge,
                       const wf_finding *finding) {
  query work = {arena, llc, judge, finding,
                .thread = finding->fault->place.thread};
  work.kernel = wf_format(arena, "P%d", work.thread);
  wf_ir_module module = {.functions.arena = arena, .llvm_major = llc->major};
  wf_add_ir_kernel(&module, work.kernel, finding->program, work.thread);
  wf_text ir = {.arena = arena};
  wf_print_ir_module(&ir, &module);
  work.ir = wf_text_string(&ir);
  wf_llc_run dumps =
      run_with(&work, work.ir, "-stop-before=" LEGALIZER, "-print-after-all");
  wf_llc_run legalized =
      run_with(&work, work.ir, "-stop-after=" LEGALIZER, NULL);
  if (legalized.status != WF_LLC_DONE || !strstr(legalized.output, "\nbody:"))
    return (wf_blame){.evidence = "This llc printed no MIR for -stop-after."};
  const char *function = finding->program->form & WF_FORM_CALL
                             ? wf_format(arena, "%s.body", work.kernel)
                             : work.kernel;
  wf_blame blame = {
      .history = wf_read_pass_history(arena, work.ir, dumps.errors, function)};
  choose_pass(&work, legalized.output, &blame);
  return blame;
}

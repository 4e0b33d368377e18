// The engine says which statement each instruction is for, and the IR has one
// effect for each such statement, in the same order. That gives the labels that
// llc's machine IR otherwise would.
#include "bench/pair_agreement.h"

#include "bench/weaken.h"
#include "generate/generate.h"
#include "ir/read.h"
#include "pipeline/judging.h"
#include "program/ir.h"
#include "program/litmus.h"
#include "validate/ir_unit.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

typedef struct measurer {
  wf_arena *home, *arena; // the latter is for one program
  const wf_pair_trial *trial;
  wf_pair_agreement *result;
  wf_backend *backend;
  wf_judge *judge;
  wf_examiners *examiners;
  wf_validate_options options;
  const wf_target *target;
  const wf_program *program;
  const char *ir;
} measurer;

static wf_label label_of(const wf_thread *thread,
                         const wf_open_function *function, int statement) {
  int earlier = 0;
  for (int i = 0; i < statement; i++)
    earlier += wf_accesses_memory(&thread->statements.items[i]) ||
               thread->statements.items[i].operation == WF_FENCE ||
               wf_row_of(thread->statements.items[i].operation)->node ==
                   WF_NODE_BARRIER;
  for (const wf_effect *effect = function->effects.items;
       effect < function->effects.items + function->effects.count; effect++) {
    int rank = 0;
    for (int e = 0; e < function->effects.count; e++)
      rank += function->effects.items[e].line < effect->line;
    if (rank == earlier)
      return effect->label;
  }
  return 0;
}

// An instruction's `line` is its place in the traced kernel.
static wf_labels label_code(const measurer *m, const wf_thread *thread,
                            const wf_open_function *source,
                            const wf_traced_kernel *traced,
                            const wf_instructions *code) {
  wf_labels labels = {.notes =
                          WF_NEW(m->arena, wf_instruction_note, code->count)};
  for (int i = 0; i < code->count; i++) {
    int statement = traced->statements.items[code->items[i].line];
    labels.notes[i] = (wf_instruction_note){
        statement < 0 ? 0 : label_of(thread, source, statement), .listed = true,
        .unshared =
            statement < 0 || (code->items[i].opcode->unit == WF_UNIT_SMEM &&
                              thread->statements.items[statement].pointer !=
                                  WF_POINTER_UNIFORM)};
  }
  for (int f = 0, before = 0; f < traced->fences.count; f++) {
    while (before < code->count &&
           code->items[before].line < traced->fences.items[f].before)
      before++;
    *WF_PUSH(m->arena, &labels.marks) = (wf_mark){
        WF_EFFECT_FENCE,
        label_of(thread, source, traced->fences.items[f].statement), before};
  }
  return labels;
}

static wf_soundness soundness_of(const wf_function_results *functions,
                                 wf_text *words) {
  wf_soundness worst = functions->count ? WF_SOUND : WF_INCONCLUSIVE;
  for (const wf_function_result *each = functions->items;
       each < functions->items + functions->count; each++) {
    worst = worst == WF_UNSOUND || each->soundness == WF_SOUND
                ? worst
                : each->soundness;
    for (int i = 0; i < each->faults.count; i++)
      wf_appendf(words, " %s:%s/%s", each->name,
                 wf_obligation_kind_name(each->faults.items[i].obligation.kind),
                 each->faults.items[i].signature);
    if (each->reason)
      wf_appendf(words, " %s: %s", each->name, each->reason);
  }
  return worst;
}

static void count(const measurer *m, const wf_code *threads, bool weakened,
                  const wf_function_results *functions) {
  static const char *const names[] = {[WF_SOUND] = "sound",
                                      [WF_UNSOUND] = "unsound",
                                      [WF_INCONCLUSIVE] = "inconclusive"};
  wf_verdict checked = wf_judge_program(m->judge, m->arena, m->program,
                                        m->target, threads, WF_DEPTH_CAUSE);
  wf_text words = {.arena = m->arena};
  wf_soundness validated = soundness_of(functions, &words);
  const char *signature =
      checked.faults.count ? checked.faults.items->signature : "";
  m->result->programs[weakened][checked.soundness][validated]++;
  if (checked.soundness == WF_UNSOUND && validated == WF_SOUND) {
    wf_counted_word *missed = WF_MAP_GET(m->home, &m->result->misses, signature,
                                         strlen(signature), wf_counted_word);
    *missed = (wf_counted_word){wf_format(m->home, "%s", signature),
                                missed->count + 1};
  }
  if (!m->trial->verbose || validated == checked.soundness ||
      (weakened && checked.soundness != WF_UNSOUND))
    return;
  wf_append(&words, "\n");
  wf_print_litmus(&words, m->program);
  if (weakened)
    wf_print_assembly(&words, m->target, threads, m->program->threads.count);
  fprintf(stderr, "== %s%s: check %s %s, validate %s%s", m->target->name,
          weakened ? " weakened" : "", names[checked.soundness], signature,
          names[validated], words.data);
}

static wf_function_judge new_function_judge(const measurer *m) {
  return (wf_function_judge){
      .arena = m->arena, .examiners = m->examiners, .brief = true};
}

static void try_engine(const measurer *m, wf_random *random) {
  int count_of_threads = m->program->threads.count;
  wf_traced_kernel *traced =
      WF_NEW(m->arena, wf_traced_kernel, count_of_threads);
  wf_code *lowered = WF_NEW(m->arena, wf_code, count_of_threads);
  wf_ir_layout layout = wf_find_ir_layout(m->arena, m->ir);
  wf_labelled_ir labelled = wf_label_ir(m->arena, m->ir, &layout);
  wf_open_functions sources;
  wf_error error;
  bool read =
      wf_read_ir(m->options.llvm, m->arena, &labelled, &sources, &error);
  assert(read && sources.count == count_of_threads);
  for (int t = 0; t < count_of_threads; t++) {
    if (!wf_engine_trace(wf_backend_engine(m->backend, m->target), m->arena,
                         m->program, t, false, &traced[t], &error))
      return;
    for (int i = 0; i < traced[t].function.instructions.count; i++)
      traced[t].function.instructions.items[i].line = i;
    lowered[t] = (wf_code){&traced[t].function, 1};
  }
  for (int weakened = 0; weakened < 2; weakened++) {
    const wf_code *threads =
        weakened ? wf_weaken_code(m->arena, random, lowered, count_of_threads)
                 : lowered;
    wf_function_judge judge = new_function_judge(m);
    wf_function_results results = {0};
    for (int t = 0; t < count_of_threads; t++) {
      wf_labels labels =
          label_code(m, &m->program->threads.items[t], &sources.items[t],
                     &traced[t], &threads[t].functions->instructions);
      *WF_PUSH(m->arena, &results) = wf_validate_function(
          &judge,
          (wf_open_subject){&sources.items[t], threads[t].functions, &labels,
                            .target = *m->target,
                            .widest_release = wf_widest_release(&sources)});
    }
    count(m, threads, weakened, &results);
  }
}

static void try_llc(const measurer *m) {
  wf_lowered lowered =
      wf_lower_one(m->backend, m->arena, m->target, m->program);
  if (lowered.status != WF_LOWERED)
    return;
  wf_compilation compilation = {
      .path = m->program->name,
      .target = *m->target,
      .flags = wf_backend_origin(m->backend, m->arena, m->target, m->program)
                   .llc_flags};
  wf_judge_ir_unit(
      &(wf_unit_of_code){m->arena, &m->options, wf_backend_llc(m->backend),
                         m->ir, new_function_judge(m), .out = &compilation});
  count(m, lowered.threads, false, &compilation.functions);
}

static void try_program(measurer *m, wf_random *random) {
  const wf_llc *llc = wf_backend_llc(m->backend);
  wf_swarm swarm = wf_pick_swarm(random, m->target, llc);
  if (!llc) // The engine's trace does not say where an author's wait went.
    swarm.features &= ~WF_FEATURE_BIT(WF_FEATURE_OWN_WAIT);
  wf_program *program =
      wf_copy_program(m->arena, wf_generate(m->arena, random, &swarm));
  int major = llc ? llc->major : WF_NEWEST_LLVM;
  wf_error reason;
  program->form &=
      llc ? ~0U : ~(unsigned)WF_FORM_CALL; // The engine makes no calls.
  if (!wf_ir_expresses(program, m->target, major, &reason))
    return;
  wf_text ir = {.arena = m->arena};
  wf_print_ir(&ir, program, m->target, major);
  m->program = program;
  m->ir = ir.data;
  if (llc)
    try_llc(m);
  else
    try_engine(m, random);
}

static int count_judged(const wf_pair_agreement *result) {
  int sum = 0;
  for (int i = 0; i < WF_SOUNDNESS_COUNT * WF_SOUNDNESS_COUNT; i++)
    sum += result->programs[0][i / WF_SOUNDNESS_COUNT][i % WF_SOUNDNESS_COUNT];
  return sum;
}

bool wf_measure_pair_agreement(wf_arena *arena, const wf_pair_trial *trial,
                               wf_pair_agreement *result, wf_error *error) {
  measurer m = {.home = arena, .trial = trial, .result = result};
  *result = (wf_pair_agreement){0};
  m.options.llvm = wf_open_llvm(arena, error);
  if (!m.options.llvm)
    return false;
  m.backend = wf_new_backend(&trial->backend, error);
  if (!m.backend)
    return false;
  m.arena = wf_arena_new();
  m.judge = wf_new_judge(&m.options.judge);
  m.examiners = wf_new_examiners(&m.options.judge);
  wf_random random = {trial->seed};
  for (int drawn = 0;
       count_judged(result) < trial->programs && drawn < 4 * trial->programs;
       drawn++) {
    m.target = &trial->targets.items[drawn % trial->targets.count];
    try_program(&m, &random);
    wf_arena_reset(m.arena);
  }
  wf_free_examiners(m.examiners);
  wf_free_judge(m.judge);
  wf_arena_free(m.arena);
  wf_free_backend(m.backend);
  return true;
}

// wavefence lower: prints what a test becomes, without judging it.
#include "cli/command.h"

#include "llc/mir_print.h"
#include "lower/engine.h"
#include "program/ir.h"
#include "program/litmus.h"
#include "program/support.h"
#include "reports/json.h"
#include <stdio.h>
#include <strings.h>

typedef enum stage { ASSEMBLY, IR, PSEUDO, STAGE_COUNT } stage;

static const char *const stage_names[STAGE_COUNT] = {"asm", "ll", "pseudo"};

typedef struct lowering {
  wf_arena *arena;
  wf_backend *backend;
  const wf_program *program;
  stage stage;
  wf_error error;
} lowering;

static wf_exit fail(lowering *work, bool unsupported, const char *reason) {
  wf_fail(&work->error, "%s", reason);
  return unsupported ? WF_EXIT_BAD_INPUT : WF_EXIT_INCONCLUSIVE;
}

static wf_exit print_ir(lowering *work, wf_text *text,
                        const wf_target *target) {
  const wf_llc *llc = wf_backend_llc(work->backend);
  int major = llc ? llc->major : WF_NEWEST_LLVM;
  if (!wf_ir_expresses(work->program, target, major, &work->error))
    return WF_EXIT_BAD_INPUT;
  wf_print_ir(text, work->program, target, major);
  return WF_EXIT_SOUND;
}

// The lowering that `check` would judge also shows that llc's text can be read.
static wf_exit print_from_llc(lowering *work, wf_text *text,
                              const wf_target *target) {
  wf_origin origin =
      wf_backend_origin(work->backend, work->arena, target, work->program);
  wf_text ir = {.arena = work->arena};
  wf_print_llc_input(&ir, work->program, target, origin.llvm_major);
  if (work->stage == PSEUDO)
    *WF_PUSH(work->arena, &origin.llc_flags) =
        "-stop-after=si-memory-legalizer";
  wf_llc_run run = wf_run_llc(work->arena, wf_backend_llc(work->backend),
                              &origin.llc_flags, wf_text_string(&ir));
  if (run.status != WF_LLC_DONE)
    return fail(work, run.status == WF_LLC_UNSUPPORTED, run.reason);
  wf_append(text, run.output);
  return WF_EXIT_SOUND;
}

static wf_exit print_stage(lowering *work, wf_text *text,
                           const wf_target *target) {
  if (!wf_target_runs(target, work->program, &work->error))
    return WF_EXIT_BAD_INPUT;
  if (work->stage == IR)
    return print_ir(work, text, target);
  wf_lowered lowered =
      wf_lower_one(work->backend, work->arena, target, work->program);
  if (lowered.status != WF_LOWERED)
    return fail(work, lowered.status == WF_LOWER_UNSUPPORTED, lowered.reason);
  if (wf_backend_llc(work->backend))
    return print_from_llc(work, text, target);
  if (work->stage == ASSEMBLY) {
    wf_print_assembly(text, target, lowered.threads,
                      work->program->threads.count);
    return WF_EXIT_SOUND;
  }
  wf_engine *engine =
      wf_new_engine(work->arena, wf_backend_design(work->backend), target);
  return wf_engine_print_pseudo(engine, text, work->program, &work->error)
             ? WF_EXIT_SOUND
             : WF_EXIT_BAD_INPUT;
}

static void print_json(const lowering *work, json_t *lowerings) {
  wf_print_json(json_pack("{s:i, s:o, s:s, s:O}", "format", 1, "test",
                          wf_json_text(work->program->name), "emit",
                          stage_names[work->stage], "lowerings", lowerings));
}

// A target that cannot run the test is skipped, unless none can.
static wf_exit print_targets(lowering *work, const wf_invocation *invocation) {
  wf_targets targets = wf_targets_or(invocation, "gfx942");
  json_t *lowerings = json_array();
  wf_exit worst = WF_EXIT_SOUND;
  int skipped = 0;
  for (int i = 0; i < targets.count; i++) {
    const wf_target *target = &targets.items[i];
    wf_text text = {.arena = work->arena};
    wf_exit code = print_stage(work, &text, target);
    bool done = code == WF_EXIT_SOUND;
    if (!done)
      wf_complain("%s: not lowered for %s: %s", invocation->files.items[0],
                  target->name, work->error.message);
    if (code == WF_EXIT_BAD_INPUT)
      skipped++;
    else
      worst = wf_worse_exit(worst, code);
    if (invocation->json)
      json_array_append_new(
          lowerings, json_pack("{s:s, s:o}", "mcpu", target->name,
                               done ? "text" : "reason",
                               wf_json_text(done ? wf_text_string(&text)
                                                 : work->error.message)));
    else if (done && targets.count > 1)
      printf("; ---- %s ----\n%s", target->name, wf_text_string(&text));
    else
      fputs(wf_text_string(&text), stdout);
  }
  if (invocation->json)
    print_json(work, lowerings);
  json_decref(lowerings);
  return skipped == targets.count ? WF_EXIT_BAD_INPUT : worst;
}

static wf_exit run(const wf_invocation *invocation) {
  if (invocation->files.count != 1)
    return wf_complain("lower takes one litmus file, and was given %d",
                       invocation->files.count);
  lowering work = {.arena = invocation->arena};
  const char *emit = wf_option_text(invocation, "--emit");
  while (emit && work.stage < STAGE_COUNT &&
         strcasecmp(emit, stage_names[work.stage]) != 0)
    work.stage++;
  if (work.stage == STAGE_COUNT)
    return wf_complain(
        "--emit takes asm, ll or pseudo, not '%s'%s", emit,
        wf_suggestion(work.arena, emit, stage_names, STAGE_COUNT));
  work.program =
      wf_read_litmus_file(work.arena, invocation->files.items[0], &work.error);
  if (work.program &&
      wf_check_backend_options(&invocation->backend, &work.error))
    work.backend = wf_new_backend(&invocation->backend, &work.error);
  if (!work.backend)
    return wf_complain("%s", work.error.message);
  wf_exit code = print_targets(&work, invocation);
  wf_free_backend(work.backend);
  return code;
}

static const wf_option options[] = {
    {"--emit", "STAGE",
     "asm (the default); ll, the IR that llc is given; or pseudo, the state "
     "between the legalizer and waitcnt insertion"},
    {0}};

const wf_command wf_command_lower = {
    .name = "lower",
    .operands = "FILE",
    .summary =
        "Print a test's assembly, its IR, or the state between the passes",
    .description =
        "Lowers a litmus test with the engine, or with --llc, and prints the "
        "result. Thread N is the kernel PN. The assembly can be edited and "
        "judged with `check --asm`. With --llc the text is llc's own, and the "
        "pseudo stage is its MIR. The default target is gfx942.",
    .options = options,
    .examples =
        "wavefence lower corpus/litmus/message-passing.litmus --mcpu gfx1030\n"
        "wavefence lower corpus/litmus/message-passing.litmus --emit ll\n"
        "wavefence lower corpus/litmus/dma-then-barrier.litmus --emit pseudo",
    .ignores = WF_OPTIONS_MODELS | WF_OPTIONS_TIME,
    .run = run,
};

// wavefence check: lowers litmus tests, or takes their assembly, and judges
// them on each target.
#include "cli/command.h"

#include "program/litmus.h"
#include "program/support.h"
#include "reports/checks.h"
#include "reports/prose.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct checker {
  const wf_invocation *invocation;
  wf_targets targets;
  wf_judge *judge;
  wf_backend *backend; // or NULL, and then --asm gave the module
  wf_module module;
  const char *assembly_path, *out;
  wf_strings folders; // that this run wrote
  wf_check_log log;
  wf_exit exit;
} checker;

static void complain(checker *check, const char *path, const char *message) {
  wf_log_check_error(&check->log, path, message);
  check->exit = wf_worse_exit(check->exit, wf_complain("%s", message));
}

static bool extract_threads(const checker *check, wf_arena *arena,
                            const wf_program *program, wf_code *threads,
                            wf_error *error) {
  int count = program->threads.count;
  for (int t = 0; t <= count; t++) {
    wf_code extra;
    bool found =
        wf_extract_code(arena, &check->module, wf_format(arena, "P%d", t),
                        t < count ? &threads[t] : &extra);
    if (found != (t < count))
      return wf_fail_at(error, check->assembly_path, 0, 0,
                        "it has %s kernel P%d, and the test has %s; thread N "
                        "is the kernel PN, as 'wavefence lower' prints it",
                        found ? "a" : "no", t,
                        wf_counted(arena, count, "thread"));
  }
  return true;
}

// Fills in the finding's code and origin. False if --asm does not fit the test.
static bool lower(const checker *check, wf_arena *arena, wf_finding *subject,
                  wf_lowered *lowered, wf_error *error) {
  const wf_program *program = subject->program;
  if (check->backend) {
    *lowered = wf_lower_one(check->backend, arena, &subject->target, program);
    subject->origin =
        wf_backend_origin(check->backend, arena, &subject->target, program);
    subject->threads = lowered->threads;
    return true;
  }
  wf_code *threads = WF_NEW(arena, wf_code, program->threads.count);
  subject->threads = threads;
  subject->origin =
      (wf_origin){.kind = WF_ORIGIN_ASSEMBLY, .name = check->assembly_path};
  if (!wf_target_runs(&subject->target, program, error)) {
    *lowered = (wf_lowered){.status = WF_LOWER_UNSUPPORTED,
                            .reason = wf_format(arena, "%s", error->message)};
    return true;
  }
  *lowered = (wf_lowered){.status = WF_LOWERED};
  return extract_threads(check, arena, program, threads, error);
}

// The test's name is the user's text, so only its plain characters are used.
static const char *new_folder(checker *check, const wf_finding *finding) {
  wf_arena *arena = check->invocation->arena;
  char *name = wf_format(arena, "%.80s-%s", finding->program->name,
                         finding->target.name);
  for (char *c = name; *c; c++)
    if (!isalnum((unsigned char)*c) && (c == name || !strchr("+-", *c)))
      *c = '_';
  int uses = 1;
  for (int i = 0; i < check->folders.count; i++)
    uses += strcmp(check->folders.items[i], name) == 0;
  *WF_PUSH(arena, &check->folders) = name;
  const char *suffix = uses > 1 ? wf_format(arena, ".%d", uses) : "";
  return wf_format(arena, "%s/findings/%s%s", check->out, name, suffix);
}

static void report_faults(checker *check, const wf_finding *subject) {
  for (int i = 0; i < subject->verdict->faults.count; i++) {
    wf_finding finding = *subject;
    finding.fault = &subject->verdict->faults.items[i];
    const char *folder = check->out ? new_folder(check, &finding) : NULL;
    wf_error error;
    bool failed = folder && !wf_write_finding(folder, &finding, &error);
    wf_log_check_finding(&check->log, &finding, failed ? NULL : folder);
    if (failed)
      complain(check, subject->path, error.message);
  }
}

// Returns why the target was skipped, or NULL.
static const char *check_target(checker *check, wf_arena *arena,
                                wf_finding subject) {
  wf_lowered lowered;
  wf_error error;
  if (!lower(check, arena, &subject, &lowered, &error)) {
    complain(check, subject.path, error.message);
    return NULL;
  }
  if (lowered.status == WF_LOWER_UNSUPPORTED) {
    wf_log_check_skip(&check->log, &subject, lowered.reason);
    return lowered.reason;
  }
  wf_verdict verdict = {.soundness = WF_INCONCLUSIVE, .reason = lowered.reason};
  if (lowered.status == WF_LOWERED)
    verdict = wf_judge_code(check->judge, arena, subject.program,
                            &subject.target, subject.threads, WF_DEPTH_FULL);
  subject.verdict = &verdict;
  wf_log_check_verdict(&check->log, &subject);
  if (verdict.soundness == WF_UNSOUND)
    report_faults(check, &subject);
  static const wf_exit exits[] = {[WF_SOUND] = WF_EXIT_SOUND,
                                  [WF_UNSOUND] = WF_EXIT_FINDING,
                                  [WF_INCONCLUSIVE] = WF_EXIT_INCONCLUSIVE};
  check->exit = wf_worse_exit(check->exit, exits[verdict.soundness]);
  return NULL;
}

static void check_file(checker *check, wf_arena *arena, const char *path) {
  wf_error error;
  wf_finding subject = {.path = path,
                        .program = wf_read_litmus_file(arena, path, &error),
                        .assumptions = check->invocation->judge.assumptions};
  if (!subject.program) {
    complain(check, path, error.message);
    return;
  }
  const char *first_reason = NULL;
  bool ran = false;
  for (int i = 0; i < check->targets.count; i++) {
    subject.target = check->targets.items[i];
    const char *reason = check_target(check, arena, subject);
    ran |= !reason;
    first_reason = first_reason ? first_reason : reason;
  }
  if (!ran) {
    wf_fail_at(&error, path, 0, 0, "no target that was named can run it: %s",
               first_reason);
    complain(check, path, error.message);
  }
}

static bool read_assembly(checker *check, wf_error *error) {
  const wf_invocation *invocation = check->invocation;
  const wf_backend_options *backend = &invocation->backend;
  wf_arena *arena = invocation->arena;
  if (backend->llc || backend->llc_args || backend->design)
    return wf_fail(error, "--asm is judged as it is, so it takes no --llc, "
                          "--llc-args or --design");
  if (invocation->files.count > 1 || invocation->targets.count > 1)
    return wf_fail(error, "--asm is the code of one test for one target");
  const char *path = check->assembly_path;
  const char *text = wf_read_text(arena, path, WF_ASSEMBLY_SIZE_LIMIT, error);
  const wf_target *target =
      invocation->targets.count ? invocation->targets.items : NULL;
  if (!text ||
      !wf_read_assembly(arena, path, text, target, &check->module, error))
    return false;
  *WF_PUSH(arena, &check->targets) = target ? *target : check->module.target;
  return true;
}

static bool prepare(checker *check, wf_error *error) {
  const wf_invocation *invocation = check->invocation;
  const wf_backend_options *backend = &invocation->backend;
  if (!invocation->files.count)
    return wf_fail(error,
                   "check needs a litmus test; see 'wavefence check --help'");
  if (check->out &&
      !wf_prepare_findings_folder(invocation->arena, check->out, error))
    return false;
  if (check->assembly_path)
    return read_assembly(check, error);
  if (backend->llc && backend->design)
    return wf_fail(error, "either --llc or --design lowers the test, not both");
  if (backend->llc_args && !backend->llc)
    return wf_fail(error, "--llc-args needs --llc");
  check->targets = wf_targets_or(invocation, "all");
  check->backend = wf_new_backend(backend, error);
  return check->backend != NULL;
}

static wf_exit run_check(const wf_invocation *invocation) {
  checker check = {.invocation = invocation,
                   .assembly_path = wf_option_text(invocation, "--asm"),
                   .out = wf_option_text(invocation, "--out")};
  wf_error error;
  if (!prepare(&check, &error))
    return wf_complain("%s", error.message);
  wf_judge_options judging = invocation->judge;
  judging.seconds = invocation->seconds;
  check.judge = wf_new_judge(&judging);
  check.log = wf_start_check_log(invocation->json, invocation->colour,
                                 wf_option_text(invocation, "--brief") != NULL);
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < invocation->files.count; i++) {
    check_file(&check, arena, invocation->files.items[i]);
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
  wf_finish_check_log(&check.log);
  wf_free_judge(check.judge);
  if (check.backend)
    wf_free_backend(check.backend);
  return check.exit;
}

static const wf_option options[] = {
    {"--asm", "FILE",
     "judge this assembly, in which thread N is the kernel PN; it names its "
     "target, unless --mcpu does"},
    {"--out", "DIR", "write each finding's folder under DIR/findings"},
    {"--brief", NULL, "print one line for each finding"},
    {"--time", "SECONDS", "the time limit for one test on one target"},
    {0},
};

const wf_command wf_command_check = {
    .name = "check",
    .operands = "FILE...",
    .summary = "Lower litmus tests and judge the code",
    .description =
        "Lowers each litmus test, with the engine or with llc, and asks "
        "whether the code can do anything that LLVM's memory model forbids. "
        "Every outcome is looked at, whether or not the test names one. "
        "Without --mcpu, each family is judged in each mode; a target that "
        "cannot run a test is skipped and counted.",
    .options = options,
    .examples = "wavefence check test.litmus\n"
                "wavefence check test.litmus --llc llc-22 --mcpu gfx942 --out "
                "wavefence-out\n"
                "wavefence check test.litmus --asm edited.s\n",
    .run = run_check,
};

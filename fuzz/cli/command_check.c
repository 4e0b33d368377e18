// wavefence check: lowers litmus tests, or takes their assembly, and judges
// them on each target.
#include "cli/code_source.h"

#include "cli/source_warnings.h"
#include "program/litmus.h"
#include "program/to_graph.h"
#include "reduce/complete.h"
#include "reports/checks.h"
#include "reports/escape.h"
#include "reports/finding_folder.h"

#include <string.h>

// The warnings may take one part in this many of the time limit.
enum { WARNINGS_SHARE = 4 };

typedef struct checker {
  const wf_invocation *invocation;
  wf_judge *judge;
  wf_solver *solver; // for the warnings
  wf_code_source source;
  const char *out;
  bool by_condition;
  wf_strings folders; // that this run wrote
  wf_check_log log;
  wf_exit exit;
} checker;

static void complain(checker *check, const char *path, const char *message) {
  wf_log_check_error(&check->log, path, message);
  check->exit = wf_worse_exit(check->exit, wf_complain("%s", message));
}

static const char *new_folder(checker *check, const wf_finding *finding) {
  wf_arena *arena = check->invocation->arena;
  const char *name =
      wf_format(arena, "%s-%s", wf_file_name(arena, finding->program->name),
                finding->target.name);
  int uses = 1;
  for (int i = 0; i < check->folders.count; i++)
    uses += strcmp(check->folders.items[i], name) == 0;
  *WF_PUSH(arena, &check->folders) = name;
  const char *suffix = uses > 1 ? wf_format(arena, ".%d", uses) : "";
  return wf_format(arena, "%s/findings/%s%s", check->out, name, suffix);
}

static void report_faults(checker *check, wf_arena *arena,
                          const wf_finding *subject) {
  // Reducing and blaming ask what the source allows.
  wf_reducer reducer = {.backend =
                            check->by_condition ? NULL : check->source.backend,
                        .judge = check->judge,
                        .target = subject->target};
  for (int i = 0; i < subject->verdict->faults.count; i++) {
    wf_finding finding = *subject;
    finding.fault = &subject->verdict->faults.items[i];
    if (reducer.backend && check->out)
      wf_complete_finding(&reducer, arena, &finding);
    else if (reducer.backend && wf_will_tell_in_full(&check->log, &finding))
      wf_blame_finding(&reducer, arena, &finding);
    const char *folder = check->out ? new_folder(check, &finding) : NULL;
    wf_error error;
    bool failed = folder && !wf_write_finding(folder, &finding, &error);
    wf_log_check_finding(&check->log, &finding, failed ? NULL : folder);
    if (failed)
      complain(check, subject->path, error.message);
  }
}

// The state that `exists` or `~exists` names, or that breaks `forall`.
static wf_verdict judge_condition(checker *check, wf_arena *arena,
                                  const wf_finding *subject) {
  const wf_program *program = subject->program;
  wf_launches launches = wf_launches_on(arena, program, &subject->target);
  wf_proposition state = wf_program_proposition(arena, program, launches.items);
  if (!state.count)
    *WF_PUSH(arena, &state) =
        (wf_proposition_term){WF_PROPOSITION_TRUTH, .value = true};
  int whole = state.count - 1;
  if (program->condition->quantifier == WF_FORALL)
    *WF_PUSH(arena, &state) =
        (wf_proposition_term){WF_PROPOSITION_NOT, .left = whole};
  return wf_judge_state(check->judge, arena, launches, &subject->target,
                        subject->threads, &state);
}

// Returns why the target was skipped, or NULL.
static const char *check_target(checker *check, wf_arena *arena,
                                wf_finding subject) {
  wf_lowered lowered;
  wf_error error;
  if (!wf_obtain_code(&check->source, arena, &subject, &lowered, &error)) {
    complain(check, subject.path, error.message);
    return NULL;
  }
  if (lowered.status == WF_LOWER_UNSUPPORTED) {
    wf_log_check_skip(&check->log, &subject, lowered.reason);
    return lowered.reason;
  }
  wf_verdict verdict = {.soundness = WF_INCONCLUSIVE, .reason = lowered.reason};
  if (lowered.status == WF_LOWERED)
    verdict =
        check->by_condition
            ? judge_condition(check, arena, &subject)
            : wf_judge_program(check->judge, arena, subject.program,
                               &subject.target, subject.threads, WF_DEPTH_FULL);
  subject.verdict = &verdict;
  wf_log_check_verdict(&check->log, &subject);
  if (verdict.soundness == WF_UNSOUND)
    report_faults(check, arena, &subject);
  static const wf_exit exits[] = {[WF_SOUND] = WF_EXIT_SOUND,
                                  [WF_UNSOUND] = WF_EXIT_FINDING,
                                  [WF_INCONCLUSIVE] = WF_EXIT_INCONCLUSIVE};
  check->exit = wf_worse_exit(check->exit, exits[verdict.soundness]);
  return NULL;
}

// Under --condition, what the source makes of the test does not matter.
static void warn_of_source(checker *check, wf_arena *arena,
                           const wf_finding *subject) {
  const wf_invocation *invocation = check->invocation;
  double seconds =
      invocation->seconds > 0 ? invocation->seconds : WF_SOURCE_DEFAULT_SECONDS;
  wf_source_options options = {.solver = check->solver,
                               .assumptions = invocation->judge.assumptions,
                               .seconds = seconds / WARNINGS_SHARE};
  wf_strings warnings =
      check->by_condition
          ? wf_condition_warnings(arena, subject->program, subject->path)
          : wf_source_warnings(arena, subject->program,
                               wf_launch_program(arena, subject->program),
                               subject->path, &options);
  for (int i = 0; i < warnings.count; i++)
    wf_log_check_warning(&check->log, subject->path, warnings.items[i]);
}

static void check_file(checker *check, wf_arena *arena, const char *path) {
  wf_error error;
  wf_finding subject = {.path = path,
                        .program = wf_read_litmus_file(arena, path, &error),
                        .assumptions = check->invocation->judge.assumptions};
  bool usable =
      subject.program &&
      (!check->by_condition || subject.program->condition ||
       wf_fail_at(
           &error, path, 0, 0,
           "--condition needs a test that ends in exists, ~exists or forall"));
  if (!usable) {
    complain(check, path, error.message);
    return;
  }
  warn_of_source(check, arena, &subject);
  const char *first_reason = NULL;
  bool ran = false;
  for (int i = 0; i < check->source.targets.count; i++) {
    subject.target = check->source.targets.items[i];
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

static bool prepare(checker *check, wf_error *error) {
  const wf_invocation *invocation = check->invocation;
  if (!invocation->files.count)
    return wf_fail(error,
                   "check needs a litmus test; see 'wavefence check --help'");
  if (check->out && check->by_condition)
    return wf_fail(error, "give either --out or --condition: a finding's "
                          "folder is for a fault of the compiler");
  if (check->out &&
      !wf_prepare_findings_folder(invocation->arena, check->out, error))
    return false;
  return wf_open_code_source(invocation, "all", &check->source, error);
}

static wf_exit run_check(const wf_invocation *invocation) {
  checker check = {.invocation = invocation,
                   .out = wf_option_text(invocation, "--out"),
                   .by_condition = wf_option_text(invocation, "--condition")};
  wf_error error;
  if (!prepare(&check, &error))
    return wf_complain("%s", error.message);
  wf_judge_options judging = invocation->judge;
  judging.seconds = invocation->seconds;
  check.judge = wf_new_judge(&judging);
  check.solver = wf_new_solver();
  check.log = wf_start_check_log(
      invocation->json, invocation->colour,
      wf_option_text(invocation, "--obligations") ? WF_DETAIL_FULL
      : wf_option_text(invocation, "--brief")     ? WF_DETAIL_BRIEF
                                                  : WF_DETAIL_USUAL);
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < invocation->files.count; i++) {
    check_file(&check, arena, invocation->files.items[i]);
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
  wf_finish_check_log(&check.log);
  wf_free_solver(check.solver);
  wf_free_judge(check.judge);
  wf_close_code_source(&check.source);
  return check.exit;
}

static const wf_option options[] = {
    {"--asm", "FILE",
     "judge this assembly, in which thread N is the kernel PN; it names its "
     "target, unless --mcpu does"},
    {"--condition", NULL,
     "ask instead whether the code can reach the state that the test's exists "
     "or ~exists names, or break its forall"},
    {"--out", "DIR", "write each finding's folder under DIR/findings"},
    {"--brief", NULL, "print one line for each finding"},
    {"--obligations", NULL,
     "list each obligation, and the assumptions that a pass needs"},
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
                "wavefence check test.litmus --asm edited.s\n"
                "wavefence check test.litmus --condition --mcpu gfx942\n",
    .run = run_check,
};

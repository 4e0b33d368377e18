// wavefence bisect: which of several compilers have a finding's fault, and
// after which pass.
#include "cli/command.h"

#include "pipeline/blame.h"
#include "program/ir.h"
#include "program/litmus.h"
#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/record.h"
#include <stdio.h>
#include <string.h>

typedef enum result {
  HAS_FAULT,
  HAS_OTHER_FAULT,
  IS_SOUND,
  IS_INCONCLUSIVE,
  CANNOT_LOWER,
  IS_NO_LLC,
} result;

static const struct {
  const char *words, *key;
  wf_exit exit;
} results[] = {
    [HAS_FAULT] = {"has the fault", "has-fault", WF_EXIT_FINDING},
    [HAS_OTHER_FAULT] = {"has another fault", "other-fault", WF_EXIT_FINDING},
    [IS_SOUND] = {"sound", "sound", WF_EXIT_SOUND},
    [IS_INCONCLUSIVE] = {"inconclusive", "inconclusive", WF_EXIT_INCONCLUSIVE},
    [CANNOT_LOWER] = {"cannot lower it", "unsupported", WF_EXIT_SOUND},
    [IS_NO_LLC] = {"not run", "error", WF_EXIT_BAD_INPUT},
};

typedef struct trial {
  const char *path, *version; // the version may be NULL
  result result;
  const char *detail; // a signature, a reason or NULL
  int thread;         // with the fault
  wf_blame blame;
  wf_strings flags;
} trial;

typedef struct bisection {
  wf_arena *arena;
  const wf_program *program;
  wf_target target;
  const char *signature; // NULL for a litmus test: any fault will do
  wf_backend_options backend;
  wf_judge_options judging;
  wf_judge *judge;
  WF_LIST(trial) trials;
} bisection;

static bool read_subject(bisection *work, const wf_invocation *invocation,
                         wf_error *error) {
  const char *path = invocation->files.items[0];
  if (invocation->targets.count > 1)
    return wf_fail(error, "bisect takes one target");
  if (wf_names_finding(path)) {
    wf_record record;
    if (!wf_read_record(work->arena, path, &record, error))
      return false;
    work->program = wf_read_litmus(work->arena, path, record.litmus, error);
    work->target = record.target;
    work->signature = record.signature;
    if (!wf_option_text(invocation, "--assume"))
      work->judging.assumptions = record.assumptions;
    // A finding may come from anyone, so its flags are held to a test's rules.
    if (work->program && record.origin.llc_args) {
      wf_program *program = wf_copy_program(work->arena, work->program);
      program->llc_args = wf_format(work->arena, "%s %s",
                                    program->llc_args ? program->llc_args : "",
                                    record.origin.llc_args);
      work->program = program;
    }
  } else {
    work->program = wf_read_litmus_file(work->arena, path, error);
    if (work->program && !invocation->targets.count)
      return wf_fail(error,
                     "a litmus test names no target; give one with --mcpu");
  }
  if (invocation->targets.count)
    work->target = invocation->targets.items[0];
  return work->program != NULL;
}

static void judge_lowered(bisection *work, wf_backend *backend,
                          const wf_code *threads, trial *attempt) {
  wf_verdict verdict = wf_judge_program(work->judge, work->arena, work->program,
                                        &work->target, threads, WF_DEPTH_FULL);
  if (verdict.soundness != WF_UNSOUND) {
    attempt->result =
        verdict.soundness == WF_SOUND ? IS_SOUND : IS_INCONCLUSIVE;
    attempt->detail = verdict.soundness == WF_SOUND ? NULL : verdict.reason;
    return;
  }
  wf_finding finding = {.program = work->program,
                        .target = work->target,
                        .origin = wf_backend_origin(
                            backend, work->arena, &work->target, work->program),
                        .threads = threads,
                        .fault = &verdict.faults.items[0]};
  attempt->result = work->signature ? HAS_OTHER_FAULT : HAS_FAULT;
  for (int i = 0; attempt->result != HAS_FAULT && i < verdict.faults.count;
       i++) {
    if (strcmp(verdict.faults.items[i].signature, work->signature) == 0) {
      finding.fault = &verdict.faults.items[i];
      attempt->result = HAS_FAULT;
    }
  }
  attempt->detail = finding.fault->signature;
  attempt->thread = finding.fault->place.thread;
  attempt->flags = finding.origin.llc_flags;
  if (attempt->result == HAS_FAULT)
    attempt->blame = wf_blame_pass(work->arena, wf_backend_llc(backend),
                                   work->judge, &finding);
}

static trial try_compiler(bisection *work, const char *path) {
  trial attempt = {.path = path};
  wf_error error;
  work->backend.llc = path;
  wf_backend *backend = wf_new_backend(&work->backend, &error);
  if (!backend) {
    wf_complain("%s", error.message);
    attempt.result = IS_NO_LLC;
    attempt.detail = wf_format(work->arena, "%s", error.message);
    return attempt;
  }
  attempt.version =
      wf_format(work->arena, "%s", wf_backend_llc(backend)->version);
  wf_lowered lowered =
      wf_lower_one(backend, work->arena, &work->target, work->program);
  attempt.result =
      lowered.status == WF_LOWER_UNSUPPORTED ? CANNOT_LOWER : IS_INCONCLUSIVE;
  attempt.detail = lowered.reason;
  if (lowered.status == WF_LOWERED)
    judge_lowered(work, backend, lowered.threads, &attempt);
  wf_free_backend(backend);
  return attempt;
}

static void print_table(wf_text *text, const bisection *work) {
  int path_width = 0, version_width = 0;
  for (int i = 0; i < work->trials.count; i++) {
    const trial *attempt = &work->trials.items[i];
    int path = (int)strlen(attempt->path);
    int version = attempt->version ? (int)strlen(attempt->version) : 0;
    path_width = path > path_width ? path : path_width;
    version_width = version > version_width ? version : version_width;
  }
  for (int i = 0; i < work->trials.count; i++) {
    const trial *attempt = &work->trials.items[i];
    wf_appendf(text, "  %-*s  %-*s  %s", path_width, attempt->path,
               version_width, attempt->version ? attempt->version : "",
               results[attempt->result].words);
    if (attempt->detail && (attempt->result != HAS_FAULT || !work->signature))
      wf_appendf(text, " (%s)", attempt->detail);
    if (attempt->blame.pass)
      wf_appendf(text, ", after %s", attempt->blame.pass);
    wf_append(text, "\n");
  }
}

// Where the fault comes and goes, among the compilers that gave an answer.
static void print_changes(wf_text *text, const bisection *work) {
  const trial *last = NULL;
  const char *gap = "\n";
  for (int i = 0; i < work->trials.count; i++) {
    const trial *attempt = &work->trials.items[i];
    if (attempt->result > IS_SOUND)
      continue;
    bool faulty = attempt->result == HAS_FAULT;
    if (last && faulty != (last->result == HAS_FAULT)) {
      wf_appendf(text, "%sThe fault %s between %s and %s.\n", gap,
                 faulty ? "appears" : "goes away", last->path, attempt->path);
      gap = "";
    }
    last = attempt;
  }
}

static void print_blame(wf_text *text, const trial *attempt) {
  const wf_blame *blame = &attempt->blame;
  if (blame->pass)
    wf_appendf(text, "\nIn %s, the likely pass is %s.\n", attempt->path,
               blame->pass);
  else
    wf_appendf(text, "\nIn %s, no pass can be named.\n", attempt->path);
  wf_append_wrapped(text, blame->evidence, 0, 0);
  if (blame->history.count)
    wf_appendf(text, "\nP%d's memory operations, up to the legalizer:\n",
               attempt->thread);
  for (int i = 0; i < blame->history.count; i++) {
    const wf_pass_state *state = &blame->history.items[i];
    wf_appendf(text, "  %s%s:\n    ", i ? "after " : "",
               i ? state->pass : "in the input");
    wf_append_wrapped(text, wf_joined(text->arena, &state->operations, "; "), 4,
                      4);
  }
  if (!blame->pass)
    return;
  wf_append(text, "\nTo see it, give the test's IR (repro.ll, or `lower --emit "
                  "ll`) to:\n  ");
  wf_append_shell_word(text, attempt->path);
  for (int i = 0; i < attempt->flags.count; i++) {
    wf_append(text, " ");
    wf_append_shell_word(text, attempt->flags.items[i]);
  }
  wf_appendf(text, " -stop-after=%s\n", blame->pass);
}

static void print_text(const bisection *work) {
  wf_text text = {.arena = work->arena};
  wf_appendf(&text, "%s on %s%s%s\n\n", work->program->name, work->target.name,
             work->signature ? ": " : "",
             work->signature ? work->signature : "");
  print_table(&text, work);
  print_changes(&text, work);
  for (int i = work->trials.count - 1; i >= 0; i--) {
    if (work->trials.items[i].result == HAS_FAULT) {
      print_blame(&text, &work->trials.items[i]);
      break;
    }
  }
  fputs(wf_printable(work->arena, wf_text_string(&text)), stdout);
}

static void print_json(const bisection *work) {
  json_t *compilers = json_array();
  for (int i = 0; i < work->trials.count; i++) {
    const trial *attempt = &work->trials.items[i];
    json_array_append_new(
        compilers, json_pack("{s:o, s:o, s:s, s:o, s:o, s:o}", "llc",
                             wf_json_text(attempt->path), "version",
                             wf_json_text(attempt->version), "result",
                             results[attempt->result].key, "detail",
                             wf_json_text(attempt->detail), "pass",
                             wf_json_text(attempt->blame.pass), "evidence",
                             wf_json_text(attempt->blame.evidence)));
  }
  wf_print_json(json_pack(
      "{s:i, s:o, s:s, s:o, s:o}", "format", 1, "test",
      wf_json_text(work->program->name), "mcpu", work->target.name, "signature",
      wf_json_text(work->signature), "compilers", compilers));
}

static wf_exit run(const wf_invocation *invocation) {
  if (invocation->files.count + (invocation->backend.llc != NULL) < 2 ||
      !invocation->files.count)
    return wf_complain("bisect needs a finding and at least one llc; see "
                       "'wavefence bisect --help'");
  bisection work = {.arena = invocation->arena,
                    .backend = invocation->backend,
                    .judging = invocation->judge};
  wf_error error;
  if (!read_subject(&work, invocation, &error))
    return wf_complain("%s", error.message);
  work.judging.seconds = invocation->seconds;
  work.judge = wf_new_judge(&work.judging);
  wf_exit code = WF_EXIT_SOUND;
  bool lowered = false;
  for (int i = 1; i <= invocation->files.count; i++) {
    const char *path = i < invocation->files.count ? invocation->files.items[i]
                                                   : invocation->backend.llc;
    if (!path)
      break;
    trial attempt = try_compiler(&work, path);
    *WF_PUSH(work.arena, &work.trials) = attempt;
    code = wf_worse_exit(code, results[attempt.result].exit);
    lowered |= attempt.result != CANNOT_LOWER;
  }
  wf_free_judge(work.judge);
  (invocation->json ? print_json : print_text)(&work);
  return lowered ? code
                 : wf_complain("none of the compilers can lower the test");
}

static const wf_option options[] = {
    {"--mcpu", "TARGET", "the target, in place of the finding's own"},
    {"--time", "SECONDS", "the time limit for judging one compiler's code"},
    {0},
};

const wf_command wf_command_bisect = {
    .name = "bisect",
    .operands = "FINDING LLC...",
    .summary = "Say which compilers have a fault, and after which pass",
    .description =
        "Lowers a finding's test with each llc, oldest first as you list them, "
        "and looks for a fault with the finding's signature. For those that "
        "have it, llc is stopped and restarted around its legalizer to name "
        "the "
        "likely pass. FINDING is a finding's folder, or a litmus test with "
        "--mcpu, in which any fault counts.",
    .options = options,
    .examples = "wavefence bisect corpus/litmus/release-in-loop.litmus --mcpu "
                "gfx900 llc-16 llc-19 llc-22\n",
    .ignores = WF_OPTIONS_DESIGN,
    .run = run,
};

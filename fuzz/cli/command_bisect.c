// wavefence bisect: which of several compilers have a finding's fault, and
// after which pass.
#include "cli/command.h"

#include "pipeline/explain.h"
#include "reduce/known.h"
#include "reports/blame_json.h"
#include "reports/finding_document.h"
#include "reports/prose.h"
#include "reports/record_json.h"
#include "reports/terminal.h"
#include "search/litmus_case.h"
#include "search/stored_case.h"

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

typedef struct judgement {
  const char *path, *version; // the version may be NULL
  result result;
  const char *detail; // a signature, a reason or NULL
  wf_blame blame;
  wf_strings flags;
} judgement;

typedef struct bisection {
  wf_arena *arena;
  wf_case subject;
  const char *name;
  wf_target target;
  const char *signature; // NULL for a test: any fault will do
  const char *fault;     // that the finding blames, or NULL
  wf_backend_options backend;
  wf_judge_options judging;
  wf_judge *judge;
  WF_LIST(judgement) judgements;
} bisection;

static bool read_subject(bisection *work, const wf_invocation *invocation,
                         wf_error *error) {
  const char *path = invocation->files.items[0];
  if (invocation->targets.count > 1)
    return wf_fail(error, "bisect takes one target");
  if (wf_names_finding(path)) {
    wf_replay replay;
    if (!wf_read_replay(work->arena, path, NULL, &replay, error))
      return false;
    work->subject = replay.subject;
    work->target = replay.target;
    work->signature = replay.cause.signature;
    work->fault = replay.cause.blame.fault;
    if (!wf_option_text(invocation, "--assume"))
      work->judging.assumptions = replay.assumptions;
    // A finding may come from anyone, so its flags are held to a test's rules.
    if (replay.origin.llc_args) {
      wf_program *program =
          wf_copy_program(work->arena, wf_case_program(work->subject));
      program->llc_args = wf_format(work->arena, "%s %s",
                                    program->llc_args ? program->llc_args : "",
                                    replay.origin.llc_args);
      work->subject = wf_litmus_case(program);
    }
  } else if (!wf_read_case(work->arena, path, NULL, &work->subject,
                           &work->target, error)) {
    return false;
  }
  bool is_kernel = wf_case_kernel(work->subject);
  work->name = is_kernel ? path : wf_case_program(work->subject)->name;
  if (invocation->targets.count)
    work->target = invocation->targets.items[0];
  return work->target.processor ||
         wf_fail(error, "%s names no target; give one with --mcpu",
                 is_kernel ? path : "a litmus test");
}

static wf_blame find_blame(bisection *work, wf_backend *backend,
                           const wf_faulty_case *faulty,
                           const wf_fault *fault) {
  wf_explained_faults explanation;
  wf_known shipped = wf_shipped_known(work->arena);
  if (wf_case_kernel(work->subject))
    work->subject.kind->explain(
        &(wf_reducer){backend, work->judge, .target = work->target},
        work->arena, faulty, 1, &explanation);
  else
    wf_explain_programs(
        &(wf_explainer){backend, work->judge, &work->target, false},
        work->arena,
        &(wf_faulty_code){wf_case_program(work->subject), faulty->threads,
                          faulty->verdict},
        1, &explanation);
  wf_cause cause = work->subject.kind->widest_cause(
      work->arena, (wf_alarm){work->subject, fault->signature,
                              .thread = fault->place.thread});
  cause.blame = wf_blame_of(&explanation, fault, work->fault);
  wf_name_cause(&shipped, &cause);
  return cause.blame;
}

static void judge_lowered(bisection *work, wf_backend *backend,
                          const wf_code *threads, judgement *judged) {
  wf_verdict verdict =
      work->subject.kind->judge(work->judge, work->arena, work->subject.body,
                                &work->target, threads, WF_DEPTH_FULL);
  if (verdict.soundness != WF_UNSOUND) {
    judged->result = verdict.soundness == WF_SOUND ? IS_SOUND : IS_INCONCLUSIVE;
    judged->detail = verdict.soundness == WF_SOUND ? NULL : verdict.reason;
    return;
  }
  const wf_fault *fault = &verdict.faults.items[0];
  judged->result = work->signature ? HAS_OTHER_FAULT : HAS_FAULT;
  for (int i = 0; judged->result != HAS_FAULT && i < verdict.faults.count;
       i++) {
    if (strcmp(verdict.faults.items[i].signature, work->signature) == 0) {
      fault = &verdict.faults.items[i];
      judged->result = HAS_FAULT;
    }
  }
  judged->detail = fault->signature;
  judged->flags = work->subject.kind
                      ->reproduce(&(wf_text){.arena = work->arena}, backend,
                                  &work->target, work->subject.body)
                      .llc_flags;
  if (judged->result == HAS_FAULT)
    judged->blame =
        find_blame(work, backend,
                   &(wf_faulty_case){work->subject, threads, &verdict}, fault);
}

static judgement try_compiler(bisection *work, const char *path) {
  judgement judged = {.path = path};
  wf_error error;
  work->backend.llc = path;
  wf_backend *backend = wf_new_backend(&work->backend, &error);
  if (!backend) {
    wf_complain("%s", error.message);
    judged.result = IS_NO_LLC;
    judged.detail = wf_format(work->arena, "%s", error.message);
    return judged;
  }
  judged.version =
      wf_format(work->arena, "%s", wf_backend_llc(backend)->version);
  wf_lowered lowered =
      wf_lower_case(backend, work->arena, &work->target, work->subject);
  judged.result =
      lowered.status == WF_LOWER_UNSUPPORTED ? CANNOT_LOWER : IS_INCONCLUSIVE;
  judged.detail = lowered.reason;
  if (lowered.status == WF_LOWERED)
    judge_lowered(work, backend, lowered.threads, &judged);
  wf_free_backend(backend);
  return judged;
}

static void add_table(wf_document *document, const bisection *work) {
  wf_document *table = wf_add_table(
      document, (const char *[]){"llc", "version", "result", NULL});
  for (int i = 0; i < work->judgements.count; i++) {
    const judgement *judged = &work->judgements.items[i];
    wf_document *row = wf_add_row(table);
    wf_add_cell(row, "%s", judged->path);
    wf_add_cell(row, "%s", judged->version ? judged->version : "");
    wf_document *cell = wf_add_cell(row, "%s", results[judged->result].words);
    if (judged->detail && (judged->result != HAS_FAULT || !work->signature))
      wf_add_words(cell, WF_STYLE_PLAIN, " (%s)", judged->detail);
    if (judged->blame.pass)
      wf_add_words(cell, WF_STYLE_PLAIN, ", after %s", judged->blame.pass);
  }
}

// Where the fault comes and goes, among the compilers that gave an answer.
static void add_changes(wf_document *document, const bisection *work) {
  const judgement *last = NULL;
  for (int i = 0; i < work->judgements.count; i++) {
    const judgement *judged = &work->judgements.items[i];
    if (judged->result > IS_SOUND)
      continue;
    bool faulty = judged->result == HAS_FAULT;
    if (last && faulty != (last->result == HAS_FAULT))
      wf_add_line(document, "The fault %s between %s and %s.",
                  faulty ? "appears" : "goes away", last->path, judged->path);
    last = judged;
  }
}

static void add_blame(wf_document *document, const judgement *judged) {
  const wf_blame *blame = &judged->blame;
  wf_document *part =
      blame->pass
          ? wf_add_part(document, "In %s, the pass is %s.", judged->path,
                        blame->pass)
          : wf_add_part(document, "In %s, no pass can be named.", judged->path);
  wf_add_blame(part, blame);
  if (!blame->pass)
    return;
  wf_text command = {.arena = document->arena};
  wf_append_shell_word(&command, judged->path);
  for (int i = 0; i < judged->flags.count; i++) {
    wf_append(&command, " ");
    wf_append_shell_word(&command, judged->flags.items[i]);
  }
  wf_appendf(&command, " -stop-after=%s", blame->pass);
  wf_add_code(wf_add_part(document,
                          "To see it, give the test's IR (repro.ll, or "
                          "`lower --emit ll`) to:"),
              "sh", command.data);
}

// The last that has the fault, or NULL.
static const judgement *last_faulty(const bisection *work) {
  for (int i = work->judgements.count - 1; i >= 0; i--)
    if (work->judgements.items[i].result == HAS_FAULT)
      return &work->judgements.items[i];
  return NULL;
}

static wf_document *describe(const bisection *work) {
  wf_document *document = wf_new_document(work->arena);
  wf_add_block(document, WF_BLOCK_TITLE, "%s on %s%s%s", work->name,
               work->target.name, work->signature ? ": " : "",
               work->signature ? work->signature : "");
  add_table(document, work);
  add_changes(document, work);
  if (last_faulty(work))
    add_blame(document, last_faulty(work));
  return document;
}

static void print_json(const bisection *work) {
  json_t *compilers = json_array();
  for (int i = 0; i < work->judgements.count; i++) {
    const judgement *judged = &work->judgements.items[i];
    json_t *json = json_pack(
        "{s:o, s:o, s:s, s:o}", "llc", wf_json_text(judged->path), "version",
        wf_json_text(judged->version), "result", results[judged->result].key,
        "detail", wf_json_text(judged->detail));
    wf_put_blame_in_json(json, &judged->blame);
    json_array_append_new(compilers, json);
  }
  json_t *json = json_pack("{s:i, s:o, s:s, s:o, s:o}", "format", 1, "test",
                           wf_json_text(work->name), "mcpu", work->target.name,
                           "signature", wf_json_text(work->signature),
                           "compilers", compilers);
  const judgement *last = last_faulty(work);
  wf_name_blame_in_json(json, last ? &last->blame : &(wf_blame){0});
  wf_print_json(json);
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
  work.judging.seconds = invocation->seconds;
  wf_kernel_judge *kernel_judge;
  if (!read_subject(&work, invocation, &error) ||
      !wf_equip_case(work.arena, &work.subject, &work.judging, &kernel_judge,
                     &error))
    return wf_complain("%s", error.message);
  work.judge = wf_new_judge(&work.judging);
  wf_exit code = WF_EXIT_SOUND;
  bool lowered = false;
  for (int i = 1; i <= invocation->files.count; i++) {
    const char *path = i < invocation->files.count ? invocation->files.items[i]
                                                   : invocation->backend.llc;
    if (!path)
      break;
    judgement judged = try_compiler(&work, path);
    *WF_PUSH(work.arena, &work.judgements) = judged;
    code = wf_worse_exit(code, results[judged.result].exit);
    lowered |= judged.result != CANNOT_LOWER;
  }
  wf_free_judge(work.judge);
  if (invocation->json)
    print_json(&work);
  else
    wf_print_document(describe(&work), invocation->colour);
  wf_free_kernel_judge(kernel_judge);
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
        "have it, it follows the operations through llc's dumps to name the "
        "pass, and switches that off where llc allows. FINDING is a finding's "
        "folder, of any command; or a litmus test with --mcpu, or a .ll or "
        ".mir file, in which any fault counts.",
    .options = options,
    .examples = "wavefence bisect corpus/litmus/release-in-loop.litmus --mcpu "
                "gfx900 llc-16 llc-19 llc-22\n",
    .ignores = WF_OPTIONS_DESIGN,
    .run = run,
};

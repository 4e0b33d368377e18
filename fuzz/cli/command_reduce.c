// wavefence reduce: minimizes a test or a finding, keeping its cause.
#include "cli/command.h"

#include "base/clock.h"
#include "pipeline/explain.h"
#include "reduce/complete.h"
#include "reduce/reduce.h"
#include "reports/escape.h"
#include "reports/finding_folder.h"
#include "reports/prose.h"
#include "reports/record_json.h"
#include "search/stored_case.h"

#include <stdio.h>
#include <string.h>

typedef struct job {
  const wf_invocation *invocation;
  const char *path, *out;
  wf_case subject;
  wf_kernel_judge *kernel_judge; // if it is IR or MIR
  const char *signature;         // of the fault to keep; NULL is each in turn
  const char *fault;             // that the finding blames, or NULL
  wf_targets targets;
  wf_backend_options backend;
  wf_judge_options judge;
  WF_LIST(wf_finding) findings;
  const char *doubt;   // why some target or fault gave no answer
  const char *refusal; // why some target cannot run it
  bool judged, partial;
} job;

// A finding is lowered as it was when it was found, unless options say
// otherwise.
static bool read_finding(job *work, wf_error *error) {
  const wf_invocation *invocation = work->invocation;
  wf_replay replay;
  if (!wf_read_replay(invocation->arena, work->path, NULL, &replay, error))
    return false;
  work->subject = replay.subject;
  work->signature = replay.cause.signature;
  work->fault = replay.cause.blame.fault;
  work->targets = wf_targets_or(invocation, replay.target.name);
  if (!wf_option_text(invocation, "--assume"))
    work->judge.assumptions = replay.assumptions;
  wf_backend_options *backend = &work->backend;
  if (!backend->llc && !backend->design) {
    if (replay.origin.kind == WF_ORIGIN_ASSEMBLY)
      return wf_fail_at(error, work->path, 0, 0,
                        "it was found in given assembly; name an --llc or a "
                        "--design to lower its test");
    *(replay.origin.kind == WF_ORIGIN_LLC ? &backend->llc : &backend->design) =
        replay.origin.name;
  }
  if (backend->llc && !backend->llc_args)
    backend->llc_args = replay.origin.llc_args;
  return true;
}

static bool read_input(job *work, wf_error *error) {
  const wf_invocation *invocation = work->invocation;
  if (invocation->files.count != 1)
    return wf_fail(
        error,
        "reduce takes one litmus test, .ll or .mir file, or finding; see "
        "'wavefence reduce --help'");
  work->path = invocation->files.items[0];
  if (wf_names_finding(work->path)) {
    if (!read_finding(work, error))
      return false;
  } else {
    wf_target named;
    if (!wf_read_case(invocation->arena, work->path, NULL, &work->subject,
                      &named, error))
      return false;
    work->targets =
        wf_targets_or(invocation, named.processor ? named.name : "all");
  }
  if (work->backend.llc && work->backend.design)
    return wf_fail(error, "either --llc or --design lowers the test, not both");
  if (work->backend.llc_args && !work->backend.llc)
    return wf_fail(error, "--llc-args needs --llc");
  if (wf_case_kernel(work->subject) && !work->backend.llc)
    return wf_fail_at(error, work->path, 0, 0,
                      "only an llc can lower IR or MIR; name one with --llc");
  return wf_equip_case(invocation->arena, &work->subject, &work->judge,
                       &work->kernel_judge, error) &&
         (!work->out ||
          wf_prepare_findings_folder(invocation->arena, work->out, error));
}

// Whether another fault has the cause's id, in this run or under --out.
static bool is_id_taken(const job *work, const wf_cause *cause) {
  wf_arena *arena = work->invocation->arena;
  const char *id = wf_cause_id(arena, cause);
  for (int i = 0; i < work->findings.count; i++)
    if (strcmp(work->findings.items[i].id, id) == 0)
      return !wf_is_same_fault(&work->findings.items[i].blame, &cause->blame);
  wf_record saved;
  wf_error absent;
  return work->out &&
         wf_read_record(arena,
                        wf_format(arena, "%s/findings/%s", work->out, id),
                        &saved, &absent) &&
         saved.blame.fault && !wf_is_same_fault(&saved.blame, &cause->blame);
}

static void reduce_fault(job *work, const wf_reducer *reducer,
                         const wf_explained_fault *explained) {
  wf_arena *arena = work->invocation->arena;
  wf_alarm alarm = {work->subject, explained->fault->signature,
                    explained->fault->place.thread, explained->blame, false};
  wf_cause cause;
  bool minimal = wf_shrink_blamed_alarm(reducer, arena, &alarm, &cause);
  cause.distinguished = is_id_taken(work, &cause);
  wf_finding finding;
  wf_error reason;
  if (alarm.subject.kind->confirm(reducer, arena, &alarm, &cause, &finding,
                                  &reason) != WF_REDUCED) {
    work->doubt = wf_format(arena, "%s", reason.message);
    return;
  }
  work->partial |= !minimal;
  for (int i = 0; i < work->findings.count; i++)
    if (strcmp(work->findings.items[i].id, finding.id) == 0)
      return;
  if (finding.program)
    (work->out ? wf_complete_finding : wf_blame_finding)(reducer, arena,
                                                         &finding);
  *WF_PUSH(arena, &work->findings) = finding;
}

static void reduce_faults(job *work, const wf_reducer *reducer,
                          const wf_faulty_case *code) {
  wf_arena *arena = work->invocation->arena;
  wf_explained_faults all;
  work->subject.kind->explain(reducer, arena, code, 1, &all);
  if (!all.count)
    work->doubt = "llc did not finish while the fault's pass was looked for";
  for (int i = 0; i < all.count; i++) {
    const wf_explained_fault *each = &all.items[i];
    wf_blame wanted = wf_blame_of(&all, each->fault, work->fault);
    if (!work->signature ||
        (strcmp(each->fault->signature, work->signature) == 0 &&
         wf_is_same_fault(&each->blame, &wanted)))
      reduce_fault(work, reducer, each);
  }
}

static void reduce_on_target(job *work, const wf_reducer *reducer) {
  wf_arena *arena = work->invocation->arena;
  wf_lowered lowered =
      wf_lower_case(reducer->backend, arena, &reducer->target, work->subject);
  if (lowered.status != WF_LOWERED) {
    *(lowered.status == WF_LOWER_UNSUPPORTED ? &work->refusal : &work->doubt) =
        lowered.reason;
    return;
  }
  wf_verdict verdict = work->subject.kind->judge(
      reducer->judge, arena, work->subject.body, &reducer->target,
      lowered.threads, WF_DEPTH_CAUSE);
  work->judged = true;
  if (verdict.soundness == WF_INCONCLUSIVE)
    work->doubt = verdict.reason;
  bool wanted_is_there =
      work->signature && wf_find_fault(&verdict, work->signature, -1);
  if (work->signature && !wanted_is_there && verdict.faults.count)
    work->doubt = wf_format(
        arena,
        "the finding's fault '%s' is gone on %s, but its test has '%s'; "
        "reduce its test to follow that one",
        work->signature, reducer->target.name, verdict.faults.items->signature);
  if (verdict.soundness == WF_UNSOUND)
    reduce_faults(work, reducer,
                  &(wf_faulty_case){work->subject, lowered.threads, &verdict});
}

static bool save(const job *work, wf_finding *finding, wf_error *error) {
  wf_arena *arena = work->invocation->arena;
  const char *folder =
      wf_format(arena, "%s/findings/%s", work->out, finding->id);
  finding->path =
      wf_format(arena, "%s/%s", folder,
                finding->told ? finding->told->test_file : "min.litmus");
  return wf_write_finding(folder, finding, error);
}

// Standard output is one test, so that it can be saved as a file.
static void print_findings(const job *work) {
  const wf_invocation *invocation = work->invocation;
  wf_arena *arena = invocation->arena;
  json_t *list = json_array();
  for (int i = 0; i < work->findings.count; i++) {
    const wf_finding *finding = &work->findings.items[i];
    json_array_append_new(list, wf_finding_json(finding));
    wf_record record = wf_record_finding(arena, finding);
    fprintf(stderr, "%s on %s: from %s to %d%s%s\n",
            wf_one_line(arena, finding->cause), finding->target.name,
            wf_counted(arena, wf_case_size(work->subject),
                       finding->told ? "instruction" : "statement"),
            record.statements, finding->path ? ", in " : "",
            finding->path ? wf_one_line(arena, finding->path) : "");
    if (!invocation->json)
      fputs(record.litmus, i ? stderr : stdout);
  }
  json_t *json = json_pack("{si sb so}", "format", 1, "minimal", !work->partial,
                           "findings", list);
  if (invocation->json)
    wf_print_json(json);
  else
    json_decref(json);
}

static wf_exit conclude(job *work) {
  wf_arena *arena = work->invocation->arena;
  if (!work->judged && !work->doubt)
    return wf_complain("%s: no target that was named can run it: %s",
                       work->path, work->refusal);
  wf_error error;
  for (int i = 0; work->out && i < work->findings.count; i++)
    if (!save(work, &work->findings.items[i], &error))
      wf_complain("%s", error.message);
  print_findings(work);
  if (work->partial)
    fputs("Time ran out, so the test may not be minimal.\n", stderr);
  if (work->findings.count)
    return WF_EXIT_FINDING;
  fprintf(stderr, "%s: %s%s\n", wf_one_line(arena, work->path),
          work->doubt ? "inconclusive: "
                      : "sound, so there is nothing to reduce",
          work->doubt ? wf_one_line(arena, work->doubt) : "");
  return work->doubt ? WF_EXIT_INCONCLUSIVE : WF_EXIT_SOUND;
}

static wf_exit run_reduce(const wf_invocation *invocation) {
  job work = {.invocation = invocation,
              .out = wf_option_text(invocation, "--out"),
              .backend = invocation->backend,
              .judge = invocation->judge};
  wf_error error;
  wf_reducer reducer = {.backend = read_input(&work, &error)
                                       ? wf_new_backend(&work.backend, &error)
                                       : NULL};
  if (!reducer.backend)
    return wf_complain("%s", error.message);
  reducer.judge = wf_new_judge(&work.judge);
  reducer.assumptions = work.judge.assumptions;
  if (invocation->seconds > 0)
    reducer.deadline = wf_wall_seconds() + invocation->seconds;
  for (int i = 0; i < work.targets.count && !work.findings.count; i++) {
    reducer.target = work.targets.items[i];
    reduce_on_target(&work, &reducer);
  }
  wf_exit code = conclude(&work);
  wf_free_judge(reducer.judge);
  wf_free_kernel_judge(work.kernel_judge);
  wf_free_backend(reducer.backend);
  return code;
}

static const wf_option options[] = {
    {"--out", "DIR", "write each finding's folder under DIR/findings"},
    {"--time", "SECONDS", "stop shrinking after this long"},
    {0},
};

const wf_command wf_command_reduce = {
    .name = "reduce",
    .operands = "PATH",
    .summary =
        "Minimize a litmus test, IR, MIR or a finding, keeping its cause",
    .description =
        "Removes threads, statements, locations, control flow and flags, and "
        "weakens orderings and scopes, until no single step keeps the fault. "
        "From IR and MIR it removes functions, instructions, branches, "
        "metadata and flags. "
        "The result goes to standard output; if the test has several causes, "
        "the tests of the others go to standard error. It uses the first "
        "target "
        "on which the test fails. A finding's folder gives the target and the "
        "compiler, unless options do. The exit code is 1 if there was a fault "
        "to keep, and 0 if the test is sound.",
    .options = options,
    .examples =
        "wavefence reduce big.litmus --llc llc-22 --mcpu gfx942 > min.litmus\n"
        "wavefence reduce big.litmus --design llvm-22 --out wavefence-out\n",
    .run = run_reduce,
};

// wavefence audit: checks the waits in any AMDGPU code.
#include "cli/command.h"

#include "audit/findings.h"
#include "audit/inputs.h"
#include "waits/waits.h"

typedef struct audit {
  wf_audit_log log;
  wf_assumptions assumptions;
} audit;

static void check_function(void *context, wf_arena *arena,
                           const wf_audit_source *source,
                           const wf_function *function) {
  audit *state = context;
  wf_device device = wf_describe_device(&source->target, state->assumptions);
  wf_wait_report report;
  wf_check_waits(arena, &device, function, &report);
  wf_note_unread_code(arena, source, function, &report);
  wf_leave_out_baseline(&state->log, arena, source, function, &report);
  wf_missing_waits findings =
      wf_find_missing_waits(arena, source->target.family, function, &report);
  wf_log_audited_function(&state->log, arena, source, function, &report,
                          &findings);
}

static void skip_object(void *context, const wf_audit_source *source,
                        const char *reason) {
  wf_log_audit_skip(&((audit *)context)->log, source, reason);
}

static wf_exit exit_of(const wf_audit_log *log) {
  if (log->totals.hazards || (log->strict && log->totals.possible))
    return WF_EXIT_FINDING;
  if (log->error_count)
    return WF_EXIT_BAD_INPUT;
  return log->totals.not_checked ? WF_EXIT_INCONCLUSIVE : WF_EXIT_SOUND;
}

static wf_exit run_audit(const wf_invocation *invocation) {
  const wf_backend_options *backend = &invocation->backend;
  bool sarif = wf_option_text(invocation, "--sarif");
  if (!invocation->files.count)
    return wf_complain("audit needs a file; see 'wavefence audit --help'");
  if (sarif && invocation->json)
    return wf_complain("either --json or --sarif is printed, not both");
  if (backend->llc_args && !backend->llc)
    return wf_complain("--llc-args needs --llc");
  wf_error error;
  wf_llc llc;
  if (backend->llc && !wf_open_llc(invocation->arena, backend->llc,
                                   backend->llc_seconds, &llc, &error))
    return wf_complain("%s", error.message);
  const char *earlier = wf_option_text(invocation, "--baseline");
  wf_audit_baseline baseline = {0};
  if (earlier &&
      !wf_read_audit_baseline(invocation->arena, earlier, WF_AUDIT_FORMAT,
                              &invocation->files, &baseline, &error))
    return wf_complain("%s", error.message);
  audit state = {.assumptions = invocation->judge.assumptions};
  state.log = wf_start_audit_log(sarif              ? WF_AUDIT_AS_SARIF
                                 : invocation->json ? WF_AUDIT_AS_JSON
                                                    : WF_AUDIT_AS_TEXT,
                                 invocation->colour,
                                 wf_option_text(invocation, "--strict"));
  state.log.baseline = baseline;
  wf_auditor auditor = {.targets = invocation->targets,
                        .llc = backend->llc ? &llc : NULL,
                        .llc_args = backend->llc_args,
                        .assembler_args =
                            wf_option_text(invocation, "--assembler-args"),
                        .objdump = wf_option_text(invocation, "--objdump"),
                        .visit = check_function,
                        .skip = skip_object,
                        .context = &state};
  for (int i = 0; i < invocation->files.count; i++)
    if (!wf_audit_file(&auditor, invocation->files.items[i], &error)) {
      wf_log_audit_error(&state.log, invocation->files.items[i], error.message);
      wf_complain("%s", error.message);
    }
  wf_exit exit = exit_of(&state.log);
  wf_finish_audit_log(&state.log);
  return exit;
}

static const wf_option options[] = {
    {"--strict", NULL, "fail on possible hazards too"},
    {"--sarif", NULL, "print a SARIF 2.1.0 log"},
    {"--baseline", "FILE",
     "leave out what this output of 'audit --json' reported"},
    {"--assembler-args", "ARGS",
     "for text with macros or includes: -I, -D and -U, and flags for llvm-mc"},
    {"--objdump", "PATH",
     "the llvm-objdump that lists code objects (default: the newest on PATH)"},
    {0},
};

const wf_command wf_command_audit = {
    .name = "audit",
    .operands = "FILE...",
    .summary = "Check the waits in assembly, IR, code objects or libraries",
    .description =
        "Proves, over all paths of each function, that no register is read or "
        "overwritten while an access to it is in flight, and that no LDS is "
        "touched before its DMA is complete. A file is assembly, a listing by "
        "llvm-objdump, IR (with --llc), a code object, an offload bundle or a "
        "host library; '-' is standard input. The target is read from the "
        "file. --mcpu overrides that of text, and chooses among code objects.",
    .options = options,
    .examples = "wavefence audit kernel.s\n"
                "wavefence audit kernel.ll --llc llc-22 --mcpu gfx942,gfx1200\n"
                "wavefence audit librocrand.so.1 --mcpu gfx90a --sarif\n",
    .ignores = WF_OPTIONS_DESIGN | WF_OPTIONS_TIME,
    .run = run_audit,
};

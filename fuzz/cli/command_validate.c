// wavefence validate: judges llc's code for any IR, MIR, HIP or OpenCL file.
#include "cli/command.h"

#include "base/clock.h"
#include "reports/finding_folder.h"
#include "reports/markdown.h"
#include "reports/terminal.h"
#include "reports/validation_document.h"
#include "reports/validation_json.h"
#include "search/options.h"
#include "validate/reproducer.h"
#include "validate/tools.h"
#include "validate/validate.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_REDUCE_SECONDS = 60 };

typedef enum format { TEXT, MARKDOWN, JSON, SARIF, FORMAT_COUNT } format;

static bool read_format(const wf_invocation *invocation, format *chosen,
                        wf_error *error) {
  static const char *const names[FORMAT_COUNT] = {"text", "markdown", "json",
                                                  "sarif"};
  const char *given = wf_option_text(invocation, "--format");
  bool sarif = wf_option_text(invocation, "--sarif");
  *chosen = sarif ? SARIF : invocation->json ? JSON : TEXT;
  if (sarif + invocation->json + (given != NULL) > 1)
    return wf_fail(error, "give only one of --json, --sarif and --format");
  for (format each = TEXT; given && each < FORMAT_COUNT; each++)
    if (strcmp(given, names[each]) == 0) {
      *chosen = each;
      return true;
    }
  return !given ||
         wf_fail(error, "--format is text, markdown, json or sarif, not '%s'%s",
                 given,
                 wf_suggestion(invocation->arena, given, names, FORMAT_COUNT));
}

static bool open_tools(const wf_invocation *invocation,
                       wf_validate_options *options, wf_error *error) {
  wf_arena *arena = invocation->arena;
  const wf_backend_options *backend = &invocation->backend;
  const char *old = wf_option_text(invocation, "--baseline"),
             *out = wf_option_text(invocation, "--out");
  wf_llc *baseline = old ? WF_NEW(arena, wf_llc, 1) : NULL;
  options->baseline = baseline;
  if (!invocation->files.count)
    return wf_fail(
        error,
        "validate needs a file or a folder; see 'wavefence validate --help'");
  if (backend->design)
    return wf_fail(error,
                   "validate judges llc's code, so --design has no effect");
  return (!out || wf_prepare_findings_folder(arena, out, error)) &&
         wf_choose_llc(arena, backend->llc, backend->llc_seconds, &options->llc,
                       error) &&
         (!old ||
          wf_open_llc(arena, old, backend->llc_seconds, baseline, error)) &&
         (options->llvm = wf_open_llvm(arena, error));
}

// A terminal gets one line that is rewritten, and a log a line now and then.
static void show_progress(void *context, const wf_compilation *finished,
                          int done, int total) {
  enum { LOG_SECONDS = 10 };
  double *shown_at = context;
  bool live = isatty(STDERR_FILENO);
  if (finished->error)
    fprintf(stderr, "%s%s\n", live ? "\r\033[K" : "", finished->error);
  if (live) {
    fprintf(stderr, done < total ? "\r\033[K%d of %d runs" : "\r\033[K", done,
            total);
  } else if (done < total && wf_wall_seconds() > *shown_at + LOG_SECONDS) {
    fprintf(stderr, "%d of %d runs\n", done, total);
    *shown_at = wf_wall_seconds();
  }
}

static const char *replay_options(const wf_invocation *invocation) {
  static const char *const kept[] = {"--mcpu",  "--llc",        "--llc-args",
                                     "--clang", "--clang-args", "--baseline",
                                     "--assume"};
  wf_text text = {.arena = invocation->arena};
  for (int i = 0; i < invocation->given.count; i += 2)
    for (int k = 0; k < WF_COUNT(kept); k++)
      if (strcmp(invocation->given.items[i], kept[k]) == 0) {
        wf_appendf(&text, " %s=", kept[k]);
        wf_append_shell_word(&text, invocation->given.items[i + 1]);
      }
  return wf_text_string(&text);
}

static wf_exit write_folders(const wf_invocation *invocation,
                             const wf_validate_options *options,
                             wf_validation *validation) {
  const char *out = wf_option_text(invocation, "--out");
  wf_reproducer_options reducing = {
      options, invocation->program_path,
      invocation->seconds > 0 ? invocation->seconds : DEFAULT_REDUCE_SECONDS};
  wf_exit exit = WF_EXIT_SOUND;
  for (int i = 0; out && i < validation->findings.count; i++) {
    wf_validation_finding *finding = &validation->findings.items[i];
    const char *folder =
        wf_format(invocation->arena, "%s/findings/%s", out, finding->id);
    wf_error error;
    if (finding->standing != WF_STANDING_NEW)
      continue;
    if (wf_write_validation_finding(folder, &reducing, validation, finding,
                                    &error))
      finding->folder = folder;
    else
      exit = wf_complain("%s", error.message);
  }
  return exit;
}

static void print(const wf_invocation *invocation, format chosen,
                  const wf_validation *validation) {
  wf_detail detail = wf_option_text(invocation, "--obligations")
                         ? WF_DETAIL_FULL
                     : wf_option_text(invocation, "--brief") ? WF_DETAIL_BRIEF
                                                             : WF_DETAIL_USUAL;
  if (chosen == JSON || chosen == SARIF)
    wf_print_json(chosen == JSON
                      ? wf_validation_json(validation, detail == WF_DETAIL_FULL)
                      : wf_validation_sarif(validation));
  else if (chosen == MARKDOWN)
    fputs(wf_render_markdown(
              wf_validation_document(invocation->arena, validation, detail), 3),
          stdout);
  else
    wf_print_document(
        wf_validation_document(invocation->arena, validation, detail),
        invocation->colour);
}

static wf_exit exit_of(const wf_validation *validation, const char *function) {
  wf_validation_tally total = wf_tally_validation(validation);
  if (wf_count_findings(validation, WF_STANDING_NEW))
    return WF_EXIT_FINDING;
  if (total.errors)
    return WF_EXIT_BAD_INPUT;
  if (total.failures || total.verdicts[WF_INCONCLUSIVE] ||
      wf_count_findings(validation, WF_STANDING_UNCOMPARED))
    return WF_EXIT_INCONCLUSIVE;
  if (total.functions)
    return WF_EXIT_SOUND;
  return function && !total.skipped
             ? wf_complain("there is no function '%s'", function)
             : wf_complain("nothing was judged: %s",
                           total.skipped ? "every run was skipped"
                                         : "no function is defined");
}

static wf_exit run_validate(const wf_invocation *invocation) {
  uint64_t jobs = (uint64_t)wf_available_cores();
  wf_validate_options options = {
      .paths = invocation->files,
      .targets = invocation->targets,
      .llc_args = invocation->backend.llc_args,
      .clang = wf_option_text(invocation, "--clang"),
      .clang_args = wf_option_text(invocation, "--clang-args"),
      .function = wf_option_text(invocation, "--function"),
      .judge = invocation->judge};
  format chosen;
  wf_error error;
  if (!wf_option_number(invocation, "--jobs", 1, WF_MAX_JOBS, &jobs))
    return WF_EXIT_BAD_INPUT;
  if (!read_format(invocation, &chosen, &error) ||
      !open_tools(invocation, &options, &error))
    return wf_complain("%s", error.message);
  options.jobs = (int)jobs;
  options.brief = wf_option_text(invocation, "--brief") && chosen <= MARKDOWN &&
                  !wf_option_text(invocation, "--out");
  double shown_at = wf_wall_seconds();
  wf_validator *validator =
      wf_validate(&options, (wf_validation_progress){show_progress, &shown_at});
  wf_validation *validation = wf_validation_of(validator);
  validation->replay_options = replay_options(invocation);
  wf_exit exit = write_folders(invocation, &options, validation);
  print(invocation, chosen, validation);
  exit = wf_worse_exit(exit, exit_of(validation, options.function));
  wf_free_validator(validator);
  return exit;
}

static const wf_option options[] = {
    {"--mcpu", "TARGETS",
     "as in gfx90a,gfx1030+cumode; by default those of each RUN line, or else "
     "the \"target-cpu\""},
    {"--llc", "PATH", "the llc to judge (the newest on PATH)"},
    {"--baseline", "LLC", "fail only on what this older llc gets right"},
    {"--clang", "PATH", "the clang for sources (the one beside llc)"},
    {"--clang-args", "FLAGS", "more flags for clang, as one quoted word"},
    {"--function", "NAME", "judge only this function"},
    {"--out", "DIR",
     "write each finding's folder, with a reduced reproducer, under "
     "DIR/findings"},
    {"--time", "SECONDS", "the time limit for reducing one finding (60)"},
    {"--format", "FORMAT", "text, markdown, json or sarif"},
    {"--sarif", NULL, "print a SARIF 2.1.0 log"},
    {"--brief", NULL, "print one line for each finding"},
    {"--obligations", NULL, "list each function and each of its obligations"},
    {"--jobs", "N", "workers (one for each core)"},
    {0},
};

const wf_command wf_command_validate = {
    .name = "validate",
    .operands = "PATH...",
    .summary = "Judge llc's code for any IR, MIR, HIP or OpenCL file",
    .description =
        "Compiles each .ll, .bc, .mir, .hip or .cl file, or each one under a "
        "folder, and judges the code of every "
        "function over all of its paths: its releases, acquires, barriers, "
        "scopes, DMAs, volatile accesses and waits. "
        "RUN lines are read for their targets and flags, and never run.",
    .options = options,
    .examples =
        "wavefence validate kernel.hip --mcpu gfx942\n"
        "wavefence validate llvm/test/CodeGen/AMDGPU --llc build/bin/llc "
        "--baseline llc-22\n"
        "wavefence validate kernel.ll --out wavefence-out --format markdown\n",
    .ignores = WF_OPTIONS_DESIGN,
    .run = run_validate,
};

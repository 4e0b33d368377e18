// wavefence verify: judges a design or an llc over a stated space, alone or
// against another.
#include "cli/command.h"

#include "cli/watch.h"
#include "reports/finding_folder.h"
#include "reports/markdown.h"
#include "reports/terminal.h"
#include "verify/describe.h"
#include "verify/describe_json.h"
#include "verify/verify.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_SECONDS = 60, SCREEN_BYTES = 2500 };

static bool choose_sides(const wf_invocation *invocation,
                         wf_verify_options *options, wf_error *error) {
  wf_backend_options given = invocation->backend;
  const char *baseline = wf_option_text(invocation, "--baseline");
  if (invocation->files.count + (given.design != NULL) > 1)
    return wf_fail(error,
                   "verify takes one design; give another as --baseline");
  const char *design =
      invocation->files.count ? invocation->files.items[0] : given.design;
  if (!design && !given.llc)
    return wf_fail(error, "verify needs a design or --llc; see 'wavefence "
                          "verify --help'");
  if (given.llc_args && !given.llc)
    return wf_fail(error, "--llc-args needs --llc");
  if (!wf_option_baseline(invocation, &given, &options->other, error))
    return false;
  options->slack = wf_option_text(invocation, "--slack") != NULL;
  options->prove = options->slack || wf_option_text(invocation, "--prove");
  if (options->prove && given.llc)
    return wf_fail(error, "only a design can be proved, and not an llc");
  if (options->prove && wf_option_text(invocation, "--bound"))
    return wf_fail(error, "a proof has its own bound, so it takes no --bound");
  if (design && given.llc && baseline)
    return wf_fail(error,
                   "a design with --llc is compared with that llc, so it "
                   "takes no --baseline");

  options->regressions = wf_option_text(invocation, "--regressions") != NULL;
  if (options->regressions && !baseline)
    return wf_fail(error, "--regressions needs --baseline");
  given.design = given.llc ? NULL : design;
  options->subject = given;
  if (design && given.llc) {
    options->mode = WF_VERIFY_PATCH;
    options->other.design = design;
  } else if (baseline) {
    options->mode = WF_VERIFY_AGAINST_BASELINE;
  }
  return true;
}

static void watch_search(void *context, wf_pool *pool, const char *progress) {
  wf_show_live_line(context, progress);
  if (pool)
    wf_heed_signals(context, pool, "Interrupted; summing up.");
  else
    wf_stop_holding_signals();
}

static bool choose_extent(const wf_invocation *invocation,
                          wf_verify_options *options) {
  uint64_t jobs = (uint64_t)wf_available_cores(),
           bound = WF_SPACE_DEFAULT_THREADS;
  options->seed = 1;
  if (!wf_option_number(invocation, "--jobs", 1, WF_MAX_JOBS, &jobs) ||
      !wf_option_number(invocation, "--bound", 1, WF_SPACE_MOST_THREADS,
                        &bound) ||
      !wf_option_number(invocation, "--runs", 1, INT64_MAX, &options->runs) ||
      !wf_option_number(invocation, "--seed", 0, INT64_MAX, &options->seed))
    return false;
  options->jobs = (int)jobs;
  options->bound = (int)bound;
  options->fuzz = !options->prove && !wf_option_text(invocation, "--no-fuzz");
  options->fail_fast = wf_option_text(invocation, "--fail-fast") != NULL;
  options->seconds = invocation->seconds;
  if (options->seconds <= 0 && !options->runs && options->fuzz)
    options->seconds = DEFAULT_SECONDS;
  options->targets = wf_targets_or(invocation, "all");
  options->judge = invocation->judge;
  return true;
}

static const char *command_line(const wf_invocation *invocation) {
  wf_text text = {.arena = invocation->arena};
  wf_append(&text, "wavefence verify");
  for (int i = 0; i < invocation->files.count; i++) {
    wf_append(&text, " ");
    wf_append_shell_word(&text, invocation->files.items[i]);
  }
  for (int i = 0; i + 1 < invocation->given.count; i += 2) {
    const char *name = invocation->given.items[i];
    const char *value = invocation->given.items[i + 1];
    wf_appendf(&text, " %s", name);
    if (*value || wf_ends_with(name, "-args")) {
      wf_append(&text, *value == '-' ? "=" : " ");
      wf_append_shell_word(&text, value);
    }
  }
  return wf_text_string(&text);
}

// A long report in a terminal ends with its verdict too, since the first line
// has scrolled away.
static const char *render(const wf_invocation *invocation,
                          const wf_verification *result, bool markdown) {
  wf_document *document = wf_verification_document(invocation->arena, result);
  if (markdown) {
    wf_add_code(document, "sh", command_line(invocation));
    return wf_render_markdown(document, 2);
  }
  if (strlen(wf_render_terminal(document, false)) > SCREEN_BYTES)
    wf_add_verdict_title(document, result);
  return wf_render_terminal(document, invocation->colour);
}

static wf_exit show(const wf_invocation *invocation,
                    const wf_verification *result, const char *format) {
  if (!strcmp(format, "json"))
    wf_print_json(wf_verification_json(invocation->arena, result));
  else
    fputs(render(invocation, result, !strcmp(format, "markdown")), stdout);
  if (result->fails)
    return WF_EXIT_FINDING;
  return result->doubt ? WF_EXIT_INCONCLUSIVE : WF_EXIT_SOUND;
}

static const char *choose_format(const wf_invocation *invocation,
                                 wf_error *error) {
  static const char *const formats[] = {"text", "markdown", "json"};
  const char *format = wf_option_text(invocation, "--format");
  if (!format)
    return invocation->json ? "json" : "text";
  for (int i = 0; i < WF_COUNT(formats); i++)
    if (!strcasecmp(format, formats[i])) {
      if (!invocation->json || !strcmp(formats[i], "json"))
        return formats[i];
      wf_fail(error, "give either --json or --format %s", formats[i]);
      return NULL;
    }
  wf_fail(error, "--format is text, markdown or json, not '%s'%s", format,
          wf_suggestion(invocation->arena, format, formats, WF_COUNT(formats)));
  return NULL;
}

static wf_exit run_verify(const wf_invocation *invocation) {
  wf_verify_options options = {0};
  wf_error error;
  const char *out = wf_option_text(invocation, "--out");
  const char *format = choose_format(invocation, &error);
  if (!format || !choose_sides(invocation, &options, &error))
    return wf_complain("%s", error.message);
  if (!choose_extent(invocation, &options))
    return WF_EXIT_BAD_INPUT;
  if (out && !wf_prepare_findings_folder(invocation->arena, out, &error))
    return wf_complain("%s", error.message);
  wf_watch watch = wf_start_watch();
  options.watch = watch_search;
  options.context = &watch;
  wf_verification *result = wf_verify(&options, &error);
  wf_show_live_line(&watch, "");
  if (!result)
    return wf_complain("%s", error.message);
  wf_exit exit = show(invocation, result, format);
  if (out && !wf_write_verification(result, out, &error))
    exit = wf_worse_exit(exit, wf_complain("%s", error.message));
  wf_free_verification(result);
  return exit;
}

static const wf_option options[] = {
    {"--baseline", "NAME_OR_FILE",
     "the design to compare with; with --llc, the llc to compare with"},
    {"--baseline-args", "ARGS", "for the baseline llc, in place of --llc-args"},
    {"--regressions", NULL,
     "fail only for what is sound under the baseline, as an llc does"},
    {"--prove", NULL,
     "judge a whole class of programs, with every statement in it, and no "
     "sample"},
    {"--slack", NULL,
     "prove, and list each step and bit that can go or be weakened"},
    {"--time", "SECONDS",
     "the budget of the whole run, shared among the targets (60, or none with "
     "--runs, --no-fuzz or --prove)"},
    {"--runs", "N", "after the corpus, stop at N programs on each target"},
    {"--bound", "THREADS", "enumerate cycles of up to 1 to 4 threads (3)"},
    {"--no-fuzz", NULL, "stop when the bound is complete"},
    {"--fail-fast", NULL, "stop at the first finding"},
    {"--seed", "N", "of the random programs (1)"},
    {"--jobs", "N", "workers (one for each core)"},
    {"--format", "FORMAT", "text, json, or markdown for a pull request"},
    {"--out", "DIR",
     "write a folder for each counterexample and each new crash"},
    {0},
};

const wf_command wf_command_verify = {
    .name = "verify",
    .operands = "[PROPOSAL.yaml]",
    .summary = "Judge a design or a patched llc before review",
    .description =
        "Judges the shipped corpus, then every small cycle and every pair of "
        "operations in one wave, then random programs for the time left. A "
        "design fails if it is unsound or breaks a promise. With --llc and "
        "--baseline, the run fails only for a program that is sound under the "
        "baseline and unsound under --llc, or on which --llc alone crashes or "
        "hangs. A design with --llc fails if that llc waits or uses the caches "
        "otherwise than the design says. Without --mcpu, each family is judged "
        "in each mode.",
    .options = options,
    .examples =
        "wavefence verify corpus/proposals/lds-direct.yaml --mcpu gfx942\n"
        "wavefence verify sound --prove --mcpu gfx942\n"
        "wavefence verify fence-soft --baseline lds-direct --mcpu gfx942\n"
        "wavefence verify --llc build/bin/llc --baseline llc-22 --format "
        "markdown\n"
        "wavefence verify mine.yaml --llc build/bin/llc --mcpu gfx942\n",
    .run = run_verify,
};

// wavefence why: says of each wait and cache action whether a test needs it.
#include "cli/code_source.h"

#include "program/litmus.h"
#include "reports/escape.h"
#include "reports/json.h"
#include "reports/markdown.h"
#include "reports/terminal.h"
#include "reports/wording.h"
#include "verify/why_print.h"

#include <stdio.h>
#include <string.h>

enum { WHY_FORMAT = 1 };

typedef enum format { TEXT, MARKDOWN, JSON, FORMAT_COUNT } format;

typedef struct explainer {
  const wf_invocation *invocation;
  format format;
  bool stories;
  wf_code_source source;
  wf_judge *judge;
  json_t *results, *skipped;
  int shown;
  wf_exit exit;
} explainer;

static bool read_format(explainer *why, wf_error *error) {
  static const char *const names[FORMAT_COUNT] = {"text", "markdown", "json"};
  const wf_invocation *invocation = why->invocation;
  const char *given = wf_option_text(invocation, "--format");
  why->format = invocation->json ? JSON : TEXT;
  if (!given)
    return true;
  for (format f = TEXT; f < FORMAT_COUNT; f++)
    if (strcmp(given, names[f]) == 0) {
      why->format = f;
      return f == JSON || !invocation->json ||
             wf_fail(error, "give either --json or --format %s", given);
    }
  return wf_fail(error, "--format is text, markdown or json, not '%s'%s", given,
                 wf_suggestion(invocation->arena, given, names, FORMAT_COUNT));
}

static wf_exit exit_for(const wf_explanation *explanation) {
  wf_soundness soundness = explanation->subject.verdict->soundness;
  if (soundness != WF_SOUND)
    return soundness == WF_UNSOUND ? WF_EXIT_FINDING : WF_EXIT_INCONCLUSIVE;
  for (int i = 0; i < explanation->code.guards.count; i++)
    if (explanation->code.guards.items[i].need == WF_NEED_UNKNOWN)
      return WF_EXIT_INCONCLUSIVE;
  return WF_EXIT_SOUND;
}

static void show(explainer *why, wf_arena *arena,
                 const wf_explanation *explanation) {
  why->exit = wf_worse_exit(why->exit, exit_for(explanation));
  if (why->format == JSON) {
    json_array_append_new(why->results,
                          wf_explanation_json(arena, explanation));
    return;
  }
  wf_document *document = wf_new_document(arena);
  wf_add_explanation(document, explanation);
  printf("%s%s", why->shown++ ? "\n" : "",
         why->format == MARKDOWN
             ? wf_render_markdown(document, 3)
             : wf_render_terminal(document, why->invocation->colour));
}

// Returns why the target was skipped, or NULL.
static const char *explain_target(explainer *why, wf_arena *arena,
                                  wf_finding subject) {
  wf_lowered lowered;
  wf_error error;
  if (!wf_obtain_code(&why->source, arena, &subject, &lowered, &error)) {
    why->exit = wf_worse_exit(why->exit, wf_complain("%s", error.message));
    return NULL;
  }
  if (lowered.status == WF_LOWER_UNSUPPORTED)
    return lowered.reason;
  wf_explanation explanation = {.subject = subject,
                                .code.verdict.reason = lowered.reason};
  if (lowered.status == WF_LOWERED) {
    explanation.code = wf_explain_guards(
        why->judge, arena,
        wf_launches_on(arena, subject.program, &subject.target),
        &subject.target, subject.threads, why->stories);
    explanation.subject.threads = explanation.code.threads;
  }
  explanation.subject.verdict = &explanation.code.verdict;
  show(why, arena, &explanation);
  return NULL;
}

static void note_skip(explainer *why, wf_arena *arena,
                      const wf_finding *subject, const char *reason) {
  if (why->format == JSON)
    json_array_append_new(
        why->skipped,
        json_pack("{so ss so}", "file", wf_json_text(subject->path), "mcpu",
                  subject->target.name, "reason", wf_json_text(reason)));
  else if (why->source.targets.count > 1)
    fprintf(stderr, "%s: skipped: %s\n", subject->target.name,
            wf_one_line(arena, reason));
}

static bool explain_file(explainer *why, wf_arena *arena, const char *path,
                         wf_error *error) {
  wf_finding subject = {.path = path,
                        .program = wf_read_litmus_file(arena, path, error)};
  if (!subject.program)
    return false;
  const char *reason = NULL;
  int skipped = 0;
  for (int i = 0; i < why->source.targets.count; i++) {
    subject.target = why->source.targets.items[i];
    reason = explain_target(why, arena, subject);
    if (reason)
      note_skip(why, arena, &subject, reason);
    skipped += reason != NULL;
  }
  return skipped < why->source.targets.count ||
         wf_fail_at(error, path, 0, 0,
                    "no target that was named can run it: %s", reason);
}

static wf_exit run_why(const wf_invocation *invocation) {
  explainer why = {.invocation = invocation,
                   .stories = !wf_option_text(invocation, "--brief")};
  wf_error error;
  if (!invocation->files.count)
    return wf_complain("why needs a litmus test; see 'wavefence why --help'");
  if (!read_format(&why, &error) ||
      !wf_open_code_source(invocation, "all", &why.source, &error))
    return wf_complain("%s", error.message);
  wf_judge_options judging = invocation->judge;
  judging.seconds = invocation->seconds;
  why.judge = wf_new_judge(&judging);
  json_t *report = json_pack("{si so so}", "format", WHY_FORMAT, "results",
                             why.results = json_array(), "skipped",
                             why.skipped = json_array());
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < invocation->files.count; i++) {
    if (!explain_file(&why, arena, invocation->files.items[i], &error))
      why.exit = wf_worse_exit(why.exit, wf_complain("%s", error.message));
    wf_arena_reset(arena);
  }
  if (why.format == JSON)
    wf_print_json(report);
  else
    json_decref(report);
  if (why.shown)
    puts("\n" WF_NO_GPU_NOTE);
  wf_arena_free(arena);
  wf_free_judge(why.judge);
  wf_close_code_source(&why.source);
  return why.exit;
}

static const wf_option options[] = {
    {"--asm", "FILE",
     "explain this assembly, in which thread N is the kernel PN"},
    {"--format", "FORMAT", "text (the default), markdown or json"},
    {"--brief", NULL, "leave out the story of each bad execution"},
    {"--time", "SECONDS", "the time limit for judging one variant of the code"},
    {0},
};

const wf_command wf_command_why = {
    .name = "why",
    .operands = "FILE...",
    .summary = "Say whether a test needs each wait and cache action",
    .description =
        "Lowers each litmus test, takes out each wait, invalidate, write-back "
        "and access's cache bits in turn, and judges the code again. It shows "
        "the bad execution without each, and the weakest form that is still "
        "safe. The answers hold for this program alone. It exits 1 if the code "
        "is unsound as it stands.",
    .options = options,
    .examples = "wavefence why test.litmus --mcpu gfx942\n"
                "wavefence why test.litmus --llc llc-22 --mcpu gfx1200 "
                "--format markdown\n",
    .run = run_why,
};

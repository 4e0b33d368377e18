// What `check` prints.
#include "reports/checks.h"

#include "reports/escape.h"
#include "reports/finding_document.h"
#include "reports/obligations.h"
#include "reports/prose.h"
#include "reports/record_json.h"
#include "reports/terminal.h"

#include <assert.h>
#include <stdio.h>
#include <unistd.h>

static const struct {
  const char *name;
  wf_style style;
} verdicts[] = {[WF_SOUND] = {"sound", WF_STYLE_GREEN},
                [WF_UNSOUND] = {"unsound", WF_STYLE_RED},
                [WF_INCONCLUSIVE] = {"inconclusive", WF_STYLE_YELLOW}};
static_assert(WF_COUNT(verdicts) == WF_SOUNDNESS_COUNT, "a row for each");

wf_check_log wf_start_check_log(bool json, bool colour, wf_detail detail) {
  return (wf_check_log){.arena = wf_arena_new(),
                        .colour = colour,
                        .detail = detail,
                        .results = json ? json_array() : NULL,
                        .errors = json ? json_array() : NULL,
                        .warnings = json ? json_array() : NULL};
}

// The answer of --condition, or NULL.
static const char *condition_answer(const wf_verdict *verdict) {
  static const char *const answers[] = {
      [WF_OPEN] = "open", [WF_HELD] = "unreachable", [WF_BROKEN] = "reachable"};
  for (int i = 0; i < verdict->checks.count; i++)
    if (verdict->checks.items[i].kind == WF_OBLIGATION_CONDITION)
      return answers[verdict->checks.items[i].state];
  return NULL;
}

// A state that the code reaches says nothing against the compiler, so that
// alone is not called unsound.
static void add_verdict_words(wf_document *line, const wf_finding *subject,
                              const char *verdict, wf_style style) {
  const wf_verdict *judged = subject->verdict;
  const char *answer = judged ? condition_answer(judged) : NULL;
  if (!answer || judged->soundness == WF_INCONCLUSIVE) {
    wf_add_words(line, style, "%s", verdict);
    return;
  }
  bool forall = subject->program->condition->quantifier == WF_FORALL;
  wf_add_words(line, style, "%s is %s",
               forall ? "a state that breaks the condition"
                      : "the condition's state",
               answer);
  bool faulty = false;
  for (int i = 0; i < judged->checks.count; i++)
    faulty |= judged->checks.items[i].state == WF_BROKEN &&
              judged->checks.items[i].kind != WF_OBLIGATION_CONDITION;
  if (faulty)
    wf_add_words(line, style, ", and the code is unsound");
}

static void log_result(wf_check_log *log, const wf_finding *subject,
                       const char *verdict, wf_style style, bool vacuous,
                       const char *reason) {
  const wf_verdict *judged =
      subject->verdict ? subject->verdict : &(wf_verdict){0};
  if (log->results) {
    json_array_append_new(
        log->results,
        json_pack("{s:o, s:o, s:s, s:s, s:b, s:s?, s:b, s:o, s:o, s:o, s:[]}",
                  "file", wf_json_text(subject->path), "name",
                  wf_json_text(subject->program->name), "target",
                  subject->target.name, "verdict", verdict, "vacuous", vacuous,
                  "condition", condition_answer(judged), "native_decided",
                  judged->native_decided, "reason", wf_json_text(reason),
                  "obligations", wf_obligations_json(&judged->checks),
                  "rests_on", wf_assumptions_json(judged->rests_on),
                  "findings"));
    return;
  }
  wf_document *document = wf_new_document(wf_arena_new());
  wf_document *line =
      wf_add_line(document, "%s: %s: ", subject->path, subject->target.name);
  add_verdict_words(line, subject, verdict, style);
  if (vacuous)
    wf_add_words(line, WF_STYLE_PLAIN, " (vacuous: %s)",
                 judged->endless ? "no run ends"
                                 : "the source forbids no outcome");
  if (judged->native_decided && !reason)
    wf_add_words(
        line, WF_STYLE_PLAIN,
        " (by the native solver: too large for Z3 to recheck in time)");
  if (reason)
    wf_add_words(line, WF_STYLE_PLAIN, ": %s", reason);
  // Scripts compare the output of a pass with its one line.
  bool one_line = log->detail == WF_DETAIL_USUAL &&
                  judged->soundness == WF_SOUND && !isatty(STDOUT_FILENO);
  if (log->detail != WF_DETAIL_BRIEF && !one_line) {
    wf_add_obligations(document, &judged->checks,
                       log->detail == WF_DETAIL_FULL);
    wf_add_needed_assumptions(document, judged->rests_on);
  }
  if (judged->undefined_control)
    wf_add_line(document, "  A branch tests a racy value, so the source allows "
                          "anything in some runs.");
  wf_print_document(document, log->colour);
  wf_arena_free(document->arena);
}

void wf_log_check_skip(wf_check_log *log, const wf_finding *subject,
                       const char *reason) {
  log->skipped++;
  log_result(log, subject, "skipped", WF_STYLE_PLAIN, false, reason);
}

void wf_log_check_verdict(wf_check_log *log, const wf_finding *subject) {
  const wf_verdict *verdict = subject->verdict;
  wf_soundness soundness = verdict->soundness;
  bool vacuous = soundness == WF_SOUND && verdict->vacuous;
  log->verdicts[soundness]++;
  log->vacuous += vacuous;
  log_result(log, subject, verdicts[soundness].name, verdicts[soundness].style,
             vacuous, soundness == WF_INCONCLUSIVE ? verdict->reason : NULL);
}

static const char *showing_key(const wf_check_log *log,
                               const wf_finding *finding) {
  return wf_format(log->arena, "%s\n%s", finding->path,
                   finding->fault->signature);
}

// As text, a fault that a test has on several targets is told in full once.
bool wf_will_tell_in_full(const wf_check_log *log, const wf_finding *finding) {
  return log->results || (log->detail != WF_DETAIL_BRIEF &&
                          !wf_has_word(&log->shown, showing_key(log, finding)));
}

void wf_log_check_finding(wf_check_log *log, const wf_finding *finding,
                          const char *folder) {
  assert(log->verdicts[WF_UNSOUND] > 0);
  if (log->results) {
    json_t *json = wf_finding_json(finding);
    json_object_set_new(json, "folder", wf_json_text(folder));
    json_t *result =
        json_array_get(log->results, json_array_size(log->results) - 1);
    json_array_append_new(json_object_get(result, "findings"), json);
    return;
  }
  wf_document *document = wf_new_document(wf_arena_new());
  bool in_full = wf_will_tell_in_full(log, finding);
  if (in_full) {
    *WF_PUSH(log->arena, &log->shown) = showing_key(log, finding);
    wf_add_whole_finding(document, finding);
  } else {
    wf_add_line(document, "  %s: %s", finding->fault->signature,
                finding->fault->summary);
  }
  if (folder)
    wf_add_line(document, "%sWritten to %s", in_full ? "" : "  ", folder);
  const char *gap = in_full ? "\n" : "";
  printf("%s%s%s", gap, wf_render_terminal(document, log->colour), gap);
  wf_arena_free(document->arena);
}

static void add_message(json_t *list, const char *path, const char *message) {
  if (list)
    json_array_append_new(list,
                          json_pack("{s:o, s:o}", "file", wf_json_text(path),
                                    "message", wf_json_text(message)));
}

void wf_log_check_warning(wf_check_log *log, const char *path,
                          const char *message) {
  fflush(stdout);
  fprintf(stderr, "%s\n", wf_one_line(log->arena, message));
  add_message(log->warnings, path, message);
}

void wf_log_check_error(wf_check_log *log, const char *path,
                        const char *message) {
  log->error_count++;
  add_message(log->errors, path, message);
}

static void print_totals(const wf_check_log *log) {
  const int *counts = log->verdicts;
  int judged = counts[WF_SOUND] + counts[WF_UNSOUND] + counts[WF_INCONCLUSIVE];
  if (judged + log->skipped + log->error_count < 2 || !judged)
    return;
  wf_document *document = wf_new_document(log->arena);
  wf_document *line = wf_add_line(
      document,
      "%d sound (%d vacuous), %d unsound, %d inconclusive, %d skipped",
      counts[WF_SOUND], log->vacuous, counts[WF_UNSOUND],
      counts[WF_INCONCLUSIVE], log->skipped);
  if (log->error_count)
    wf_add_words(line, WF_STYLE_PLAIN, ", %s",
                 wf_counted(log->arena, log->error_count, "error"));
  wf_print_document(document, log->colour);
}

void wf_finish_check_log(wf_check_log *log) {
  if (log->results)
    wf_print_json(json_pack(
        "{s:i, s:i, s:i, s:i, s:i, s:i, s:o, s:o, s:o}", "format",
        WF_CHECK_FORMAT, "sound", log->verdicts[WF_SOUND], "vacuous",
        log->vacuous, "unsound", log->verdicts[WF_UNSOUND], "inconclusive",
        log->verdicts[WF_INCONCLUSIVE], "skipped", log->skipped, "results",
        log->results, "errors", log->errors, "warnings", log->warnings));
  else
    print_totals(log);
  wf_arena_free(log->arena);
}

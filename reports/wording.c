// The sentences and commands that every view of a finding shares.
#include "reports/wording.h"

#include "reports/prose.h"

const char *wf_origin_words(wf_arena *arena, const wf_origin *origin) {
  if (origin->kind == WF_ORIGIN_LLC)
    return wf_format(arena, "llc %s",
                     origin->version ? origin->version : origin->name);
  return wf_format(arena,
                   origin->kind == WF_ORIGIN_ENGINE ? "the engine's design %s"
                                                    : "the assembly in %s",
                   origin->name);
}

const char *wf_blame_sentence(wf_arena *arena, const wf_origin *origin) {
  static const char *const denials[] = {
      [WF_ORIGIN_ENGINE] = "wavefence lowered the program, and llc was not run",
      [WF_ORIGIN_LLC] = "wavefence's own engine took no part",
      [WF_ORIGIN_ASSEMBLY] = "it was judged as given, and llc was not run"};
  return wf_format(arena, "This is about %s: %s.",
                   wf_origin_words(arena, origin), denials[origin->kind]);
}

const char *wf_upstream_words(wf_arena *arena, const wf_blame *blame) {
  return blame->upstream ? wf_format(arena, "#%d", blame->upstream)
         : blame->name   ? "none found"
                         : "new";
}

static const struct {
  const char *title, *contrast;
} kinds[] = {
    [WF_FAULT_FORBIDDEN_OUTCOME] = {"Forbidden outcome",
                                    "The code allows a result that LLVM's "
                                    "memory model forbids for this program."},
    [WF_FAULT_INVISIBLE_WRITE] = {"Invisible write",
                                  "The source makes an atomic write visible "
                                  "within its scope in the end; the code can "
                                  "keep it hidden for ever."},
    [WF_FAULT_WAIT_HAZARD] = {"Missing wait",
                              "In the source a value is complete when it is "
                              "used; the code can go on while the access is "
                              "still in flight."},
    [WF_FAULT_WRONG_CODE] = {"Wrong code",
                             "The code differs from the source even if memory "
                             "is sequentially consistent."},
    [WF_FAULT_REACHED_CONDITION] =
        {"Reachable state", "The code can reach what the test's condition asks "
                            "about, which the source may allow too."},
    [WF_FAULT_BROKEN_PROMISE] = {"Broken promise",
                                 "The design promises a property that this "
                                 "code does not have."},
};

const char *wf_fault_title(wf_fault_kind kind) {
  return kinds[kind].title;
}

const char *wf_finding_title(wf_arena *arena, const wf_record *record) {
  bool no_wait_helps =
      record->kind == WF_FAULT_WAIT_HAZARD && !record->repair.count;
  return wf_format(
      arena, "%s on %s, from %s",
      no_wait_helps ? "Register hazard" : wf_fault_title(record->kind),
      record->target.name, wf_origin_words(arena, &record->origin));
}

const char *wf_contrast_sentence(wf_arena *arena, const wf_record *record) {
  if (record->kind == WF_FAULT_FORBIDDEN_OUTCOME && record->outcome)
    return "No run of the source ends in this state, and a run of the code "
           "can:";
  if (record->outcome)
    return wf_format(arena, "%s The state:", kinds[record->kind].contrast);
  return kinds[record->kind].contrast;
}

const char *wf_recheck_sentence(wf_arena *arena, const wf_record *record) {
  if (!record->repair.count)
    return "No small edit of the assembly was found that repairs it.";
  if (!record->repair_rechecked)
    return "The repaired code was not shown to be sound as a whole.";
  if (record->other_faults)
    return wf_format(arena,
                     "With this repair and those of %s in the same code, it "
                     "was judged again and is sound.",
                     wf_counted(arena, record->other_faults, "other fault"));
  return "The repaired code was judged again and is sound.";
}

wf_strings wf_assumption_lines(wf_arena *arena, const wf_record *record) {
  wf_strings lines = {0};
  for (int i = 0; i < WF_ASSUMPTION_COUNT; i++) {
    wf_assumption assumption = (wf_assumption)i;
    if (!(record->rests_on >> i & 1))
      continue;
    // A hardware assumption only ever forbids executions, so a fault that
    // goes away with its opposite rests on its not holding.
    bool holds = !wf_is_about_hardware(assumption) &&
                 wf_assumes(record->assumptions, assumption);
    *WF_PUSH(arena, &lines) = wf_format(
        arena, "It goes away with `--assume %s%s`. It rests on %s that %s.",
        holds ? "no-" : "", wf_assumption_name(assumption),
        holds ? "assuming" : "not assuming", wf_assumption_summary(assumption));
  }
  if (!lines.count)
    *WF_PUSH(arena, &lines) =
        "It rests on none of the models' open assumptions: it remains when any "
        "one is reversed.";
  return lines;
}

static void append_option(wf_text *text, const char *name, const char *value) {
  if (!value || !*value)
    return;
  wf_appendf(text, " %s ", name);
  wf_append_shell_word(text, value);
}

const char *wf_replay_command(wf_arena *arena, const wf_record *record,
                              const char *path) {
  static const char *const options[] = {[WF_ORIGIN_ENGINE] = "--design",
                                        [WF_ORIGIN_LLC] = "--llc",
                                        [WF_ORIGIN_ASSEMBLY] = "--asm"};
  wf_text text = {.arena = arena};
  path = path ? path : wf_test_file(record);
  wf_appendf(&text, "wavefence %s %s", record->test_file ? "validate" : "check",
             path[0] == '-' ? "./" : "");
  wf_append_shell_word(&text, path);
  if (record->kind == WF_FAULT_REACHED_CONDITION)
    wf_append(&text, " --condition");
  // A RUN line has the target and the flags.
  append_option(&text, "--mcpu",
                record->test_file ? NULL : record->target.name);
  append_option(&text, options[record->origin.kind], record->origin.name);
  append_option(&text, "--llc-args",
                record->test_file ? NULL : record->origin.llc_args);
  append_option(&text, "--assume",
                wf_spell_assumptions(arena, record->assumptions));
  return text.data;
}

const char *wf_shell_words(wf_arena *arena, const wf_strings *flags) {
  wf_text text = {.arena = arena};
  for (int i = 0; i < flags->count; i++) {
    wf_append(&text, i ? " " : "");
    wf_append_shell_word(&text, flags->items[i]);
  }
  return wf_text_string(&text);
}

const char *wf_folder_commands(wf_arena *arena, const wf_record *record) {
  wf_text text = {.arena = arena};
  if (record->origin.kind == WF_ORIGIN_LLC) {
    wf_append_shell_word(&text, record->origin.name);
    wf_appendf(
        &text, " %s %s\n", wf_shell_words(arena, &record->origin.llc_flags),
        record->test_file ? wf_format(arena, "%s -o -", record->test_file)
                          : "< repro.ll");
  }
  wf_append(&text, wf_replay_command(arena, record, NULL));
  return text.data;
}

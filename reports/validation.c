// Counts and places that every view of a validation shares.
#include "reports/validation.h"

#include <string.h>

void wf_tally_compilation(const wf_compilation *compilation,
                          wf_validation_tally *tally) {
  tally->skipped += compilation->skipped != NULL;
  tally->errors += compilation->error != NULL;
  tally->failures += compilation->failure != NULL;
  for (int f = 0; f < compilation->functions.count; f++) {
    const wf_function_result *function = &compilation->functions.items[f];
    tally->functions++;
    tally->verdicts[function->soundness]++;
    tally->vacuous += function->vacuous;
    tally->padded += function->padded;
    if (function->outside_callee && !tally->outside_callers++)
      tally->outside_callee = function->outside_callee;
    for (int i = 0; i < function->checks.count; i++)
      tally->obligations[function->checks.items[i].state]++;
  }
}

wf_validation_tally wf_tally_validation(const wf_validation *validation) {
  wf_validation_tally tally = {0};
  for (int i = 0; i < validation->compilations.count; i++)
    wf_tally_compilation(&validation->compilations.items[i], &tally);
  return tally;
}

int wf_count_findings(const wf_validation *validation, wf_standing standing) {
  int count = 0;
  for (int i = 0; i < validation->findings.count; i++)
    count += validation->findings.items[i].standing == standing;
  return count;
}

wf_fault_end wf_offending_end(wf_fault_place place) {
  const wf_fault_end *ends = place.fault->ends;
  bool generated = place.compilation->is_generated;
  wf_fault_end end =
      ends[ends[1].what && (generated ? ends[1].source_line : ends[1].line)
               ? 1
               : 0];
  if (!end.source_file) {
    end.source_file = place.compilation->path;
    end.source_line = generated  ? 0
                      : end.line ? end.line
                                 : place.function->line;
  }
  return end;
}

const char *wf_validation_replay(wf_arena *arena,
                                 const wf_validation *validation,
                                 wf_fault_place place) {
  const char *path = place.compilation->path;
  wf_text text = {.arena = arena};
  wf_appendf(&text, "wavefence validate %s", *path == '-' ? "./" : "");
  wf_append_shell_word(&text, path);
  wf_append(&text, " --function=");
  wf_append_shell_word(&text, place.function->name);
  wf_append(&text, validation->replay_options);
  return text.data;
}

bool wf_show_alike(const wf_function_fault *a, const wf_function_fault *b) {
  return a->obligation.kind == b->obligation.kind &&
         !strcmp(a->signature, b->signature) &&
         !strcmp(a->pattern ? a->pattern : "", b->pattern ? b->pattern : "");
}

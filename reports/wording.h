// The sentences and commands that every view of a finding shares. They hold
// users' text as it is, for each view to escape.
#ifndef WF_REPORTS_WORDING_H
#define WF_REPORTS_WORDING_H

#include "reports/record.h"

#define WF_NO_GPU_NOTE                                                         \
  "Verdicts come from a model of the hardware; nothing was checked on a "      \
  "GPU."

// "llc 22.1.8", "the engine's design llvm-22", "the assembly in edited.s".
const char *wf_origin_words(wf_arena *arena, const wf_origin *origin);
// Whose fault it is, and whose it is not.
const char *wf_blame_sentence(wf_arena *arena, const wf_origin *origin);
// "#181708"; "none found" if the shipped list has the fault; or else "new".
const char *wf_upstream_words(wf_arena *arena, const wf_blame *blame);
// "Forbidden outcome".
const char *wf_fault_title(wf_fault_kind kind);
// "Forbidden outcome on gfx942, from llc 22.1.8".
const char *wf_finding_title(wf_arena *arena, const wf_record *record);
// What the source allows, and what the code also allows.
const char *wf_contrast_sentence(wf_arena *arena, const wf_record *record);
// Whether the repair was rechecked, or that there is none.
const char *wf_recheck_sentence(wf_arena *arena, const wf_record *record);
// A line for each assumption that it rests on, or one that says there is none.
wf_strings wf_assumption_lines(wf_arena *arena, const wf_record *record);

// The command that judges the test at `path` again; NULL is the folder's own.
const char *wf_replay_command(wf_arena *arena, const wf_record *record,
                              const char *path);
// Each is quoted for a shell, where it must be.
const char *wf_shell_words(wf_arena *arena, const wf_strings *flags);
// To run in its folder, one a line: the plain llc command that prints the
// faulty code, if it is llc's, and the replay.
const char *wf_folder_commands(wf_arena *arena, const wf_record *record);

#endif

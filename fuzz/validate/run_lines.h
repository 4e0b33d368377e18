// The RUN lines of a lit test. They are read, and never run.
#ifndef WF_VALIDATE_RUN_LINES_H
#define WF_VALIDATE_RUN_LINES_H

#include "base/file.h"

typedef struct wf_run_line {
  int line;
  const char *skipped; // why it is no plain run of llc on the file, or NULL
  // Those that decide the code, each as one word. None names a file.
  wf_strings flags;
} wf_run_line;

typedef WF_LIST(wf_run_line) wf_run_lines;

wf_run_lines wf_read_run_lines(wf_arena *arena, const char *text);
// Without the flags whose names match this fnmatch pattern.
wf_strings wf_flags_without(wf_arena *arena, const wf_strings *flags,
                            const char *pattern);

#endif

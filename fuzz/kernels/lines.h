// A kernel as lines that can be changed. Private to this room.
#ifndef WF_KERNELS_LINES_H
#define WF_KERNELS_LINES_H

#include "kernels/kernel.h"

// A line that is cut is "".
typedef struct wf_kernel_lines {
  wf_arena *arena;
  bool is_mir;
  const char **items;
  int count;
} wf_kernel_lines;

wf_kernel_lines wf_split_kernel(wf_arena *arena, const wf_kernel_text *kernel);
const char *wf_join_lines(const wf_kernel_lines *lines);

// The lines of the function of IR that line `at` is in: its `define` is the
// first, and its closing brace the last.
void wf_function_around(const wf_kernel_lines *lines, int at, int *first,
                        int *last);
// The first whole `name`, which has its sigil, in `text`; or NULL.
const char *wf_find_whole_name(const char *text, const char *name);
// "%v1" of "  %v1 = ...", or NULL.
const char *wf_defined_value(wf_arena *arena, const char *line);
// The word after that, or the first.
const char *wf_opcode_of_line(const char *line);
// Whether the instruction only computes its result.
bool wf_is_pure_line(const char *line);
// Throughout the function that line `at` is in. NULL is zero.
void wf_replace_value(wf_kernel_lines *lines, int at, const char *name,
                      const char *replacement);
bool wf_is_used_as_pointer(const wf_kernel_lines *lines, int at,
                           const char *name);

#endif

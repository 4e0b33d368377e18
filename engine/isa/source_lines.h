// Follows debug information: .file and .loc in assembly, and the comments of
// "llvm-objdump --line-numbers". Private to the reader.
#ifndef WF_ISA_SOURCE_LINES_H
#define WF_ISA_SOURCE_LINES_H

#include "isa/syntax.h"

typedef struct wf_source_lines {
  wf_map files;                 // paths, by the number of their .file
  wf_map paths;                 // each by itself
  wf_source_line current;       // line 0 is none
  const wf_source_line *shared; // its copy in the function's arena, or NULL
} wf_source_lines;

// `rest` follows the directive's name.
void wf_read_file_directive(wf_source_lines *lines, wf_syntax *syntax,
                            wf_isa_span rest);
void wf_read_loc_directive(wf_source_lines *lines, wf_isa_span rest);
// A comment such as "dir/kernel.hip:12". Any other changes nothing.
void wf_read_listed_line(wf_source_lines *lines, wf_syntax *syntax,
                         wf_isa_span comment);
// For the next instruction, or NULL.
const wf_source_line *wf_current_source_line(wf_source_lines *lines,
                                             wf_syntax *syntax);

#endif

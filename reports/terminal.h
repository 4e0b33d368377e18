// Colour for a terminal.
#ifndef WF_REPORTS_TERMINAL_H
#define WF_REPORTS_TERMINAL_H

#include "base/text.h"

// The values are ANSI's.
typedef enum wf_style {
  WF_STYLE_PLAIN = 0,
  WF_STYLE_BOLD = 1,
  WF_STYLE_RED = 31,
  WF_STYLE_GREEN = 32,
  WF_STYLE_YELLOW = 33,
} wf_style;

// Printable on one line, and in the style if there is `colour`.
const char *wf_styled(wf_arena *arena, const char *words, wf_style style,
                      bool colour);

#endif

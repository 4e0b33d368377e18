// Laying out plain text: wrapped paragraphs, indented blocks and counted nouns.
#ifndef WF_REPORTS_PROSE_H
#define WF_REPORTS_PROSE_H

#include "base/file.h"
#include "base/text.h"

// Fills lines to 80 columns, from `column` on the first and from `indent` on
// the others. Newlines are kept, and one ends the text.
void wf_append_wrapped(wf_text *text, const char *words, int column,
                       int indent);
// Each line of `block` after `prefix`.
void wf_append_indented(wf_text *text, const char *block, const char *prefix);
// "1 target", "2 targets".
const char *wf_counted(wf_arena *arena, long long count, const char *noun);
// "12,345".
const char *wf_grouped(wf_arena *arena, double count);
// "4.2 s", "12 min", "3.5 h".
const char *wf_duration(wf_arena *arena, double seconds);
const char *wf_joined(wf_arena *arena, const wf_strings *words,
                      const char *separator);

#endif

// Keeping users' text as text in terminals, pages and comments. For the shell,
// see wf_append_shell_word; for JSON, json.h.
#ifndef WF_REPORTS_ESCAPE_H
#define WF_REPORTS_ESCAPE_H

#include "base/text.h"

// Valid UTF-8, with U+FFFD for each stray byte.
const char *wf_valid_utf8(wf_arena *arena, const char *words);
// The same, and U+FFFD for each control character but newline and tab, and for
// those that reverse the direction of text. Safe for a terminal.
const char *wf_printable(wf_arena *arena, const char *words);
// Printable, with spaces for newlines and tabs.
const char *wf_one_line(wf_arena *arena, const char *words);

// For the content or a quoted attribute of HTML or SVG.
const char *wf_xml(wf_arena *arena, const char *words);
// After an @, so that GitHub notifies nobody.
#define WF_WORD_JOINER "&#8288;"
// For a Markdown paragraph, heading or table cell.
const char *wf_markdown(wf_arena *arena, const char *words);
// A code span, with its backticks. In a table, use wf_markdown_cell_code.
const char *wf_markdown_code(wf_arena *arena, const char *words);
const char *wf_markdown_cell_code(wf_arena *arena, const char *words);
// A fenced block, which no line of `block` can close.
void wf_append_markdown_block(wf_text *text, const char *language,
                              const char *block);
// One part of a path: letters of any script, digits, '+' and '-', and '_' for
// the rest. A name that is cut short ends with a hash of the whole.
const char *wf_file_name(wf_arena *arena, const char *words);
// A relative or absolute path as a URI reference.
const char *wf_uri_path(wf_arena *arena, const char *path);

#endif

// Headings, paragraphs, examples and tables, written once for a terminal or for
// Markdown. All the words that are given are plain text.
#ifndef WF_VERIFY_PAGE_H
#define WF_VERIFY_PAGE_H

#include "base/file.h"
#include "base/text.h"
#include "reports/terminal.h"

typedef struct wf_page {
  wf_text *text;
  bool markdown, colour;
} wf_page;

// Level 1 is the verdict.
void wf_page_heading(wf_page page, int level, wf_style style,
                     const char *words);
void wf_page_paragraph(wf_page page, const char *format, ...) WF_PRINTF(2, 3);
void wf_page_item(wf_page page, const char *words);
void wf_page_block(wf_page page, const char *language, const char *block);
// What comes between these two is folded away in Markdown.
void wf_page_open_example(wf_page page, const char *title, bool unfolded);
void wf_page_close_example(wf_page page);
// The first `columns` cells are the head. The first and last columns are words,
// and the others numbers.
void wf_page_table(wf_page page, const wf_strings *cells, int columns);

#endif

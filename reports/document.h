// A document: what a report says, apart from how it is shown. It is built once,
// and rendered for a terminal, as Markdown or as HTML.
//
// All the words that are given are plain text. Whatever they hold, no renderer
// takes them for markup.
#ifndef WF_REPORTS_DOCUMENT_H
#define WF_REPORTS_DOCUMENT_H

#include "base/text.h"

typedef enum wf_style {
  WF_STYLE_PLAIN,
  WF_STYLE_BOLD,
  WF_STYLE_FAINT,
  WF_STYLE_RED,
  WF_STYLE_GREEN,
  WF_STYLE_YELLOW,
  WF_STYLE_COUNT
} wf_style;

typedef struct wf_document_span {
  enum {
    WF_SPAN_WORDS,
    WF_SPAN_CODE,
    WF_SPAN_QUOTED_CODE, // in a sentence, so a terminal keeps its backticks
  } kind;
  wf_style style;
  const char *words;
} wf_document_span;

// A block has spans, or blocks under it, or both.
typedef enum wf_block_kind {
  WF_BLOCK_GROUP,   // only holds others; a whole document is one
  WF_BLOCK_TITLE,   // with what belongs to the title under it
  WF_BLOCK_HEADING, // of all that follows, up to the next
  WF_BLOCK_PART,    // a short label, and what it labels
  WF_BLOCK_PARAGRAPH,
  WF_BLOCK_LINE, // never wrapped, and not set apart from a line next to it
  WF_BLOCK_ITEM, // of a list. What is under it is folded away, unless it is
                 // open
  WF_BLOCK_STEP, // of a numbered list
  WF_BLOCK_CODE,
  WF_BLOCK_TABLE, // of rows, the first of which is the head
  WF_BLOCK_ROW,   // of cells, and then of any notes on the row
  WF_BLOCK_CELL,
  WF_BLOCK_PICTURE, // its spans describe it
  WF_BLOCK_CHART,   // only a page shows it
} wf_block_kind;

typedef struct wf_document {
  wf_arena *arena;
  wf_block_kind kind;
  WF_LIST(wf_document_span) spans;
  WF_LIST(struct wf_document *) blocks;
  const char *role; // classes of page.css, or NULL
  bool folded;  // a part that is shown only when asked for, where that can be
  bool open;    // an item
  bool numeric; // a cell, which is then set to the right
  // Of code, its text and its language. Of a picture, its SVG and its relative
  // path, either of which may be NULL. Of a chart, SVG that is our own, and so
  // is trusted.
  const char *body, *name;
} wf_document;

wf_document *wf_new_document(wf_arena *arena);

// Each of these adds a block at the end of `parent`, and returns it. The format
// gives its first span, and may be NULL.
wf_document *wf_add_block(wf_document *parent, wf_block_kind kind,
                          const char *format, ...) WF_PRINTF(3, 4);
#define wf_add_paragraph(parent, ...)                                          \
  wf_add_block(parent, WF_BLOCK_PARAGRAPH, __VA_ARGS__)
#define wf_add_line(parent, ...)                                               \
  wf_add_block(parent, WF_BLOCK_LINE, __VA_ARGS__)
#define wf_add_part(parent, ...)                                               \
  wf_add_block(parent, WF_BLOCK_PART, __VA_ARGS__)
#define wf_add_cell(row, ...) wf_add_block(row, WF_BLOCK_CELL, __VA_ARGS__)
wf_document *wf_add_group(wf_document *parent, const char *role);
// The lines of "diff" are coloured by their marks.
wf_document *wf_add_code(wf_document *parent, const char *language,
                         const char *text);
// `head` ends with NULL. If the rows have one cell fewer, they may have notes,
// and the last is the heading of those.
wf_document *wf_add_table(wf_document *parent, const char *const *head);
wf_document *wf_add_row(wf_document *table);
wf_document *wf_add_number(wf_document *row, uint64_t number); // "12,345"

// Each of these adds spans at the end of `block`, and returns it.
wf_document *wf_add_words(wf_document *block, wf_style style,
                          const char *format, ...) WF_PRINTF(3, 4);
wf_document *wf_add_code_words(wf_document *block, wf_style style,
                               const char *code);
// Backticks set off code in it.
wf_document *wf_add_sentence(wf_document *block, const char *sentence);
// Of all the spans that it has so far.
wf_document *wf_set_style(wf_document *block, wf_style style);

// ---- For the renderers

// In a diff, it ends the offending line.
#define WF_MARK "; <-- here"

wf_style wf_code_line_style(const wf_document *code, const char *line);
int wf_count_cells(const wf_document *row);
// Whether the table's last column is for the notes on its rows.
bool wf_has_notes(const wf_document *table);
bool wf_is_numeric_column(const wf_document *table, int column);

#endif

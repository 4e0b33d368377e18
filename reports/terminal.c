// Blocks are set apart by empty lines, but for those under a label, which are
// indented instead. Nothing is folded away.
#include "reports/terminal.h"

#include "reports/escape.h"
#include "reports/prose.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

typedef struct terminal {
  wf_text text;
  bool colour;
} terminal;

// The blocks under one block, as they go by.
typedef struct column {
  int indent;
  bool tight;
  const wf_document *last; // NULL before the first
  int steps;
} column;

const char *wf_styled(wf_arena *arena, const char *words, wf_style style,
                      bool colour) {
  static const int codes[] = {[WF_STYLE_PLAIN] = 0,  [WF_STYLE_BOLD] = 1,
                              [WF_STYLE_FAINT] = 2,  [WF_STYLE_RED] = 31,
                              [WF_STYLE_GREEN] = 32, [WF_STYLE_YELLOW] = 33};
  static_assert(WF_COUNT(codes) == WF_STYLE_COUNT,
                "ANSI's code for each style");
  words = wf_one_line(arena, words);
  if (!colour || style == WF_STYLE_PLAIN)
    return words;
  return wf_format(arena, "\033[%dm%s\033[0m", codes[style], words);
}

// `plain` is the style of the spans that have none.
static const char *spans_of(const wf_document *block, wf_style plain,
                            bool colour) {
  wf_text text = {.arena = block->arena};
  for (int i = 0; i < block->spans.count; i++) {
    const wf_document_span *span = &block->spans.items[i];
    const char *quote = span->kind == WF_SPAN_QUOTED_CODE ? "`" : "";
    wf_appendf(&text, "%s%s%s", quote,
               wf_styled(text.arena, span->words,
                         span->style ? span->style : plain, colour),
               quote);
  }
  return wf_text_string(&text);
}

static void print_line(terminal *out, int indent, const char *line) {
  wf_appendf(&out->text, "%*s%s\n", *line ? indent : 0, "", line);
}

static void print_wrapped(terminal *out, int indent, const char *mark,
                          const wf_document *block) {
  wf_appendf(&out->text, "%*s%s", indent, "", mark);
  indent += (int)strlen(mark);
  wf_append_wrapped(&out->text, spans_of(block, WF_STYLE_PLAIN, out->colour),
                    indent, indent);
}

static void print_code(terminal *out, int indent, const wf_document *code) {
  wf_arena *arena = code->arena;
  wf_strings lines = wf_split_lines(arena, wf_printable(arena, code->body));
  for (int i = 0; i < lines.count; i++) {
    wf_style style = wf_code_line_style(code, lines.items[i]);
    print_line(out, indent,
               style ? wf_styled(arena, lines.items[i], style, out->colour)
                     : lines.items[i]);
  }
}

static void print_blocks(terminal *out, column *in, const wf_document *parent,
                         int first);

// ---- Tables

static int width_of(const wf_document *cell) {
  int width = 0;
  for (const char *c = spans_of(cell, WF_STYLE_PLAIN, false); *c; c++)
    width += (*c & 0xc0) != 0x80;
  return width;
}

static void print_row(terminal *out, int indent, const wf_document *table,
                      const wf_document *row, const int *widths, int columns) {
  wf_style style =
      row == table->blocks.items[0] ? WF_STYLE_BOLD : WF_STYLE_PLAIN;
  int gap = indent;
  for (int i = 0; i < columns; i++) {
    const wf_document *cell = row->blocks.items[i];
    int width = width_of(cell), padding = widths[i] - width;
    int before = wf_is_numeric_column(table, i) ? padding : 0;
    assert(padding >= 0);
    if (width)
      wf_appendf(&out->text, "%*s%s", gap + before, "",
                 spans_of(cell, style, out->colour));
    gap = 2 + (width ? padding - before : gap + padding);
  }
  wf_append(&out->text, "\n");
  print_blocks(out, &(column){.indent = indent + widths[0] + 4, .tight = true},
               row, wf_count_cells(row));
}

static void print_table(terminal *out, int indent, const wf_document *table) {
  int columns = wf_count_cells(table->blocks.items[0]) - wf_has_notes(table);
  assert(columns > 0);
  int *widths = WF_NEW(table->arena, int, columns);
  for (int r = 0; r < table->blocks.count; r++)
    for (int i = 0; i < columns; i++) {
      int width = width_of(table->blocks.items[r]->blocks.items[i]);
      widths[i] = width > widths[i] ? width : widths[i];
    }
  for (int r = 0; r < table->blocks.count; r++)
    print_row(out, indent, table, table->blocks.items[r], widths, columns);
}

// ---- Blocks

static bool runs_on(const column *in, const wf_document *block) {
  const wf_document *last = in->last;
  if (!last || in->tight)
    return true;
  return last->kind == block->kind && !last->blocks.count &&
         (block->kind == WF_BLOCK_LINE || block->kind == WF_BLOCK_ITEM ||
          block->kind == WF_BLOCK_STEP);
}

static void print_labelled(terminal *out, const column *in,
                           const wf_document *block) {
  print_line(
      out, in->indent,
      spans_of(block, in->tight ? WF_STYLE_PLAIN : WF_STYLE_BOLD, out->colour));
  print_blocks(out, &(column){.indent = in->indent + 2, .tight = true}, block,
               0);
}

static void print_block(terminal *out, column *in, const wf_document *block) {
  if (!runs_on(in, block))
    wf_append(&out->text, "\n");
  in->last = block;
  in->steps = block->kind == WF_BLOCK_STEP ? in->steps + 1 : 0;
  int inset = in->tight ? 0 : 2;
  switch (block->kind) {
  case WF_BLOCK_TITLE:
  case WF_BLOCK_PART:
    print_labelled(out, in, block);
    break;
  case WF_BLOCK_HEADING:
    wf_appendf(&out->text, "%*s== %s\n", in->indent, "",
               spans_of(block, WF_STYLE_BOLD, out->colour));
    break;
  case WF_BLOCK_PARAGRAPH:
    print_wrapped(out, in->indent, "", block);
    break;
  case WF_BLOCK_LINE:
    print_line(out, in->indent, spans_of(block, WF_STYLE_PLAIN, out->colour));
    break;
  case WF_BLOCK_ITEM:
    print_wrapped(out, in->indent, "- ", block);
    print_blocks(out, &(column){.indent = in->indent + 2, .last = block}, block,
                 0);
    break;
  case WF_BLOCK_STEP:
    print_wrapped(out, in->indent, wf_format(block->arena, "%d. ", in->steps),
                  block);
    break;
  case WF_BLOCK_CODE:
    print_code(out, in->indent + inset, block);
    break;
  case WF_BLOCK_TABLE:
    print_table(out, in->indent + inset, block);
    break;
  case WF_BLOCK_GROUP:
  case WF_BLOCK_ROW:
  case WF_BLOCK_CELL:
  case WF_BLOCK_PICTURE:
  case WF_BLOCK_CHART:
    assert(false); // a block that is not printed alone
  }
}

static void print_blocks(terminal *out, column *in, const wf_document *parent,
                         int first) {
  for (int i = first; i < parent->blocks.count; i++) {
    const wf_document *block = parent->blocks.items[i];
    if (block->kind == WF_BLOCK_GROUP)
      print_blocks(out, in, block, 0);
    else if (block->kind != WF_BLOCK_PICTURE && block->kind != WF_BLOCK_CHART)
      print_block(out, in, block);
  }
}

const char *wf_render_terminal(const wf_document *document, bool colour) {
  assert(document->kind == WF_BLOCK_GROUP);
  terminal out = {.text.arena = document->arena, .colour = colour};
  print_blocks(&out, &(column){0}, document, 0);
  return wf_text_string(&out.text);
}

void wf_print_document(const wf_document *document, bool colour) {
  fputs(wf_render_terminal(document, colour), stdout);
  fflush(stdout);
}

// What is folded becomes a <details> element. A part's label starts its first
// paragraph, and its paragraphs run together. Colours and charts are left out.
#include "reports/markdown.h"

#include "reports/escape.h"
#include "reports/html.h"

#include <assert.h>
#include <string.h>

typedef struct markdown {
  wf_text text;
  int level;
} markdown;

// The blocks under one block, as they go by.
typedef struct column {
  bool tight;
  const wf_document *last; // NULL before the first
  int steps;
} column;

static void print_spans(markdown *out, const wf_document *block,
                        bool in_table) {
  wf_arena *arena = block->arena;
  for (int i = 0; i < block->spans.count; i++) {
    const wf_document_span *span = &block->spans.items[i];
    const char *words = span->kind == WF_SPAN_WORDS
                            ? wf_markdown(arena, span->words)
                        : in_table ? wf_markdown_cell_code(arena, span->words)
                                   : wf_markdown_code(arena, span->words);
    bool bold =
        span->style == WF_STYLE_BOLD && *words && !wf_ends_with(words, " ");
    bool space = i && span->kind == WF_SPAN_WORDS && span->words[0] == ' ';
    wf_appendf(&out->text, "%s%s%s%s", space ? " " : "", bold ? "**" : "",
               words, bold ? "**" : "");
  }
}

static void print_line(markdown *out, const char *mark,
                       const wf_document *block) {
  wf_append(&out->text, mark);
  print_spans(out, block, false);
  wf_append(&out->text, "\n");
}

static void print_blocks(markdown *out, column *in, const wf_document *parent);
static void print_block(markdown *out, column *in, const wf_document *block);

static bool is_fold(const wf_document *block) {
  return block->folded || (block->kind == WF_BLOCK_ITEM && block->blocks.count);
}

// The summary is HTML, in which GitHub still takes a name after @ as a mention.
static void print_fold(markdown *out, const wf_document *block) {
  wf_appendf(&out->text, "<details%s><summary>", block->open ? " open" : "");
  for (const char *c = wf_html_spans(block); *c; c++)
    wf_appendf(&out->text, "%c%s", *c, *c == '@' ? WF_WORD_JOINER : "");
  wf_append(&out->text, "</summary>\n");
  print_blocks(out, &(column){.last = block}, block);
  wf_append(&out->text, "\n</details>\n");
}

static void print_part(markdown *out, const wf_document *part) {
  wf_append(&out->text, "**");
  print_spans(out, part, false);
  bool runs_in =
      part->blocks.count && part->blocks.items[0]->kind == WF_BLOCK_PARAGRAPH;
  wf_append(&out->text, runs_in ? ".** " : "**\n");
  print_blocks(out, &(column){.tight = true, .last = runs_in ? NULL : part},
               part);
}

static void print_row(markdown *out, const wf_document *row, int columns) {
  int cells = wf_count_cells(row);
  wf_append(&out->text, "|");
  for (int i = 0; i < row->blocks.count; i++) {
    const wf_document *block = row->blocks.items[i];
    if (i >= cells && block->kind != WF_BLOCK_PARAGRAPH)
      continue;
    wf_append(&out->text, " ");
    print_spans(out, block, true);
    wf_append(&out->text, i < cells ? " |" : "");
  }
  wf_append(&out->text, cells < columns ? " |\n" : "\n");
}

// A cell holds only one line, so notes other than paragraphs follow the table.
static void print_table(markdown *out, column *in, const wf_document *table) {
  int columns = wf_count_cells(table->blocks.items[0]);
  bool notes = wf_has_notes(table);
  print_row(out, table->blocks.items[0], columns);
  for (int i = 0; i < columns; i++)
    wf_append(&out->text, wf_is_numeric_column(table, i) ? "|--:" : "|---");
  wf_append(&out->text, "|\n");
  for (int r = 1; r < table->blocks.count; r++)
    print_row(out, table->blocks.items[r], columns);
  for (int r = 1; notes && r < table->blocks.count; r++) {
    const wf_document *row = table->blocks.items[r];
    for (int i = columns - 1; i < row->blocks.count; i++)
      if (row->blocks.items[i]->kind != WF_BLOCK_PARAGRAPH)
        print_block(out, in, row->blocks.items[i]);
  }
}

static bool runs_on(const column *in, const wf_document *block) {
  const wf_document *last = in->last;
  if (!last)
    return true;
  if (last->kind != block->kind || is_fold(last) || is_fold(block))
    return false;
  return block->kind == WF_BLOCK_ITEM || block->kind == WF_BLOCK_STEP ||
         block->kind == WF_BLOCK_LINE ||
         (block->kind == WF_BLOCK_PARAGRAPH && in->tight);
}

static void print_heading(markdown *out, int level, const wf_document *block) {
  assert(1 <= level && level <= 6);
  print_line(out, wf_format(block->arena, "%.*s ", level, "######"), block);
  print_blocks(out, &(column){.tight = true, .last = block}, block);
}

static void print_block(markdown *out, column *in, const wf_document *block) {
  wf_arena *arena = block->arena;
  if (!runs_on(in, block))
    wf_append(&out->text, "\n");
  else if (in->last && block->kind == WF_BLOCK_LINE)
    wf_append(&out->text, "<br>");
  in->last = block;
  in->steps = block->kind == WF_BLOCK_STEP ? in->steps + 1 : 0;
  if (is_fold(block)) {
    print_fold(out, block);
    return;
  }
  switch (block->kind) {
  case WF_BLOCK_TITLE:
  case WF_BLOCK_HEADING:
    print_heading(out, out->level + (block->kind == WF_BLOCK_HEADING), block);
    break;
  case WF_BLOCK_PART:
    print_part(out, block);
    break;
  case WF_BLOCK_PARAGRAPH:
  case WF_BLOCK_LINE:
    print_line(out, "", block);
    break;
  case WF_BLOCK_ITEM:
    print_line(out, "- ", block);
    break;
  case WF_BLOCK_STEP:
    print_line(out, wf_format(arena, "%d. ", in->steps), block);
    break;
  case WF_BLOCK_CODE:
    wf_append_markdown_block(&out->text, block->name, block->body);
    break;
  case WF_BLOCK_TABLE:
    print_table(out, in, block);
    break;
  case WF_BLOCK_PICTURE:
    wf_append(&out->text, "![");
    print_spans(out, block, false);
    wf_appendf(&out->text, "](%s)\n", wf_uri_path(arena, block->name));
    break;
  case WF_BLOCK_GROUP:
  case WF_BLOCK_ROW:
  case WF_BLOCK_CELL:
  case WF_BLOCK_CHART:
    assert(false); // a block that is not printed alone
  }
}

static void print_blocks(markdown *out, column *in, const wf_document *parent) {
  for (int i = 0; i < parent->blocks.count; i++) {
    const wf_document *block = parent->blocks.items[i];
    if (block->kind == WF_BLOCK_GROUP)
      print_blocks(out, in, block);
    else if (block->kind == WF_BLOCK_PICTURE ? block->name != NULL
                                             : block->kind != WF_BLOCK_CHART)
      print_block(out, in, block);
  }
}

const char *wf_render_markdown(const wf_document *document, int level) {
  assert(document->kind == WF_BLOCK_GROUP);
  markdown out = {.text.arena = document->arena, .level = level};
  print_blocks(&out, &(column){0}, document);
  return wf_text_string(&out.text);
}

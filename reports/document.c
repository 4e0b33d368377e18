// Building a document, and what its renderers all ask of it.
#include "reports/document.h"

#include "reports/prose.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

wf_document *wf_new_document(wf_arena *arena) {
  wf_document *document = WF_NEW(arena, wf_document, 1);
  *document = (wf_document){.arena = arena, .kind = WF_BLOCK_GROUP};
  return document;
}

static wf_document *add_span(wf_document *block, wf_document_span span) {
  assert(block->kind != WF_BLOCK_GROUP && block->kind != WF_BLOCK_CODE &&
         block->kind != WF_BLOCK_TABLE && block->kind != WF_BLOCK_ROW);
  assert(span.words && span.style < WF_STYLE_COUNT);
  *WF_PUSH(block->arena, &block->spans) = span;
  return block;
}

WF_PRINTF(3, 0)
static void add_formatted(wf_document *block, wf_style style,
                          const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  char *words = WF_NEW(block->arena, char, size);
  vsnprintf(words, size, format, again);
  va_end(again);
  add_span(block, (wf_document_span){WF_SPAN_WORDS, style, words});
}

static bool may_hold(const wf_document *parent, wf_block_kind kind) {
  if (parent->kind == WF_BLOCK_TABLE || kind == WF_BLOCK_ROW)
    return parent->kind == WF_BLOCK_TABLE && kind == WF_BLOCK_ROW;
  if (kind == WF_BLOCK_CELL)
    return parent->kind == WF_BLOCK_ROW &&
           wf_count_cells(parent) == parent->blocks.count;
  return parent->kind == WF_BLOCK_GROUP || parent->kind == WF_BLOCK_TITLE ||
         parent->kind == WF_BLOCK_PART || parent->kind == WF_BLOCK_ITEM ||
         parent->kind == WF_BLOCK_ROW;
}

wf_document *wf_add_block(wf_document *parent, wf_block_kind kind,
                          const char *format, ...) {
  assert(may_hold(parent, kind));
  wf_document *block = wf_new_document(parent->arena);
  block->kind = kind;
  if (format) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(block, WF_STYLE_PLAIN, format, arguments);
    va_end(arguments);
  }
  return *WF_PUSH(parent->arena, &parent->blocks) = block;
}

wf_document *wf_add_group(wf_document *parent, const char *role) {
  wf_document *group = wf_add_block(parent, WF_BLOCK_GROUP, NULL);
  group->role = role;
  return group;
}

wf_document *wf_add_code(wf_document *parent, const char *language,
                         const char *text) {
  assert(text && !language[strspn(language, "abcdefghijklmnopqrstuvwxyz")]);
  wf_document *code = wf_add_block(parent, WF_BLOCK_CODE, NULL);
  code->name = language;
  code->body = text;
  return code;
}

wf_document *wf_add_table(wf_document *parent, const char *const *head) {
  wf_document *table = wf_add_block(parent, WF_BLOCK_TABLE, NULL);
  for (wf_document *row = wf_add_row(table); *head; head++)
    wf_add_cell(row, "%s", *head);
  return table;
}

wf_document *wf_add_row(wf_document *table) {
  return wf_add_block(table, WF_BLOCK_ROW, NULL);
}

wf_document *wf_add_number(wf_document *row, uint64_t number) {
  wf_document *cell =
      wf_add_cell(row, "%s", wf_grouped(row->arena, (double)number));
  cell->numeric = true;
  return cell;
}

wf_document *wf_add_words(wf_document *block, wf_style style,
                          const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_formatted(block, style, format, arguments);
  va_end(arguments);
  return block;
}

wf_document *wf_add_code_words(wf_document *block, wf_style style,
                               const char *code) {
  return add_span(block, (wf_document_span){WF_SPAN_CODE, style, code});
}

wf_document *wf_add_sentence(wf_document *block, const char *sentence) {
  for (bool in_code = false; *sentence; in_code = !in_code) {
    size_t length = strcspn(sentence, "`");
    if (length)
      add_span(block, (wf_document_span){
                          in_code ? WF_SPAN_QUOTED_CODE : WF_SPAN_WORDS,
                          WF_STYLE_PLAIN,
                          wf_copy_text(block->arena, sentence, length)});
    sentence += length + (sentence[length] == '`');
  }
  return block;
}

wf_document *wf_set_style(wf_document *block, wf_style style) {
  assert(style < WF_STYLE_COUNT);
  for (int i = 0; i < block->spans.count; i++)
    block->spans.items[i].style = style;
  return block;
}

wf_style wf_code_line_style(const wf_document *code, const char *line) {
  assert(code->kind == WF_BLOCK_CODE);
  if (strcmp(code->name, "diff") != 0)
    return WF_STYLE_PLAIN;
  return line[0] == '+'                ? WF_STYLE_GREEN
         : line[0] == '-'              ? WF_STYLE_RED
         : wf_ends_with(line, WF_MARK) ? WF_STYLE_YELLOW
                                       : WF_STYLE_PLAIN;
}

int wf_count_cells(const wf_document *row) {
  assert(row->kind == WF_BLOCK_ROW);
  int count = 0;
  while (count < row->blocks.count &&
         row->blocks.items[count]->kind == WF_BLOCK_CELL)
    count++;
  return count;
}

bool wf_has_notes(const wf_document *table) {
  assert(table->kind == WF_BLOCK_TABLE && table->blocks.count);
  const wf_document *head = table->blocks.items[0];
  const wf_document *last = table->blocks.items[table->blocks.count - 1];
  bool notes = wf_count_cells(last) < wf_count_cells(head);
  for (int i = 1; i < table->blocks.count; i++) {
    const wf_document *row = table->blocks.items[i];
    assert(wf_count_cells(row) == wf_count_cells(head) - notes);
    assert(notes || wf_count_cells(row) == row->blocks.count);
  }
  return notes;
}

bool wf_is_numeric_column(const wf_document *table, int column) {
  for (int i = 1; i < table->blocks.count; i++) {
    const wf_document *row = table->blocks.items[i];
    if (column < row->blocks.count && row->blocks.items[column]->numeric)
      return true;
  }
  return false;
}

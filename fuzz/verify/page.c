// The two renderings of a page.
#include "verify/page.h"

#include "reports/escape.h"
#include "reports/prose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void part(wf_page page) {
  if (page.text->length)
    wf_append(page.text, "\n");
}

void wf_page_heading(wf_page page, int level, wf_style style,
                     const char *words) {
  wf_arena *arena = page.text->arena;
  part(page);
  if (page.markdown)
    wf_appendf(page.text, "%s %s\n", level == 1 ? "##" : "###",
               wf_markdown(arena, words));
  else
    wf_appendf(page.text, "%s%s\n", level == 1 ? "" : "== ",
               wf_styled(arena, words, style, page.colour));
}

void wf_page_paragraph(wf_page page, const char *format, ...) {
  wf_arena *arena = page.text->arena;
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *words = WF_NEW(arena, char, size);
  va_start(arguments, format);
  vsnprintf(words, size, format, arguments);
  va_end(arguments);
  part(page);
  if (page.markdown)
    wf_appendf(page.text, "%s\n", wf_markdown(arena, words));
  else
    wf_append_wrapped(page.text, wf_one_line(arena, words), 0, 0);
}

void wf_page_item(wf_page page, const char *words) {
  wf_arena *arena = page.text->arena;
  wf_append(page.text, "- ");
  if (page.markdown)
    wf_appendf(page.text, "%s\n", wf_markdown(arena, words));
  else
    wf_append_wrapped(page.text, wf_one_line(arena, words), 2, 2);
}

void wf_page_block(wf_page page, const char *language, const char *block) {
  part(page);
  if (page.markdown)
    wf_append_markdown_block(page.text, language, block);
  else
    wf_append_indented(page.text, wf_printable(page.text->arena, block),
                       "    ");
}

void wf_page_open_example(wf_page page, const char *title, bool unfolded) {
  part(page);
  if (page.markdown)
    wf_appendf(page.text, "<details%s><summary>%s</summary>\n",
               unfolded ? " open" : "",
               wf_xml(page.text->arena, wf_one_line(page.text->arena, title)));
  else
    wf_page_item(page, title);
}

void wf_page_close_example(wf_page page) {
  if (page.markdown)
    wf_append(page.text, "\n</details>\n");
}

static int column_width(const wf_strings *cells, int column, int columns) {
  size_t width = 0;
  for (int i = column; i < cells->count; i += columns)
    if (strlen(cells->items[i]) > width)
      width = strlen(cells->items[i]);
  return (int)width;
}

void wf_page_table(wf_page page, const wf_strings *cells, int columns) {
  wf_arena *arena = page.text->arena;
  part(page);
  for (int i = 0; i < cells->count; i++) {
    int column = i % columns, width = column_width(cells, column, columns);
    bool last = column == columns - 1;
    if (page.markdown)
      wf_appendf(page.text, "| %s %s", wf_markdown(arena, cells->items[i]),
                 last ? "|\n" : "");
    else
      wf_appendf(page.text, "  %*s%s",
                 last     ? 0
                 : column ? width
                          : -width,
                 wf_one_line(arena, cells->items[i]), last ? "\n" : "");
    if (!page.markdown || i != columns - 1)
      continue;
    for (int each = 0; each < columns; each++)
      wf_append(page.text, each && each < columns - 1 ? "|--:" : "|---");
    wf_append(page.text, "|\n");
  }
}

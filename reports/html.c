// The page has no script and loads nothing, and its policy forbids both. A
// picture is an image, so that not even a doctored SVG can act.
#include "reports/html.h"

#include "reports/escape.h"
#include "reports/prose.h"

#include <assert.h>

extern const char wf_page_style[]; // page.css

static const char *const style_tags[][2] = {
    [WF_STYLE_PLAIN] = {"", ""},
    [WF_STYLE_BOLD] = {"<b>", "</b>"},
    [WF_STYLE_FAINT] = {"<span class=faint>", "</span>"},
    [WF_STYLE_RED] = {"<span class=red>", "</span>"},
    [WF_STYLE_GREEN] = {"<span class=green>", "</span>"},
    [WF_STYLE_YELLOW] = {"<span class=yellow>", "</span>"}};
static_assert(WF_COUNT(style_tags) == WF_STYLE_COUNT, "tags for each style");

static const char *escaped(wf_arena *arena, const char *words) {
  return wf_xml(arena, wf_one_line(arena, words));
}

const char *wf_html_spans(const wf_document *block) {
  wf_text text = {.arena = block->arena};
  for (int i = 0; i < block->spans.count; i++) {
    const wf_document_span *span = &block->spans.items[i];
    bool code = span->kind != WF_SPAN_WORDS;
    wf_appendf(&text, "%s%s%s%s%s", style_tags[span->style][0],
               code ? "<code>" : "", escaped(text.arena, span->words),
               code ? "</code>" : "", style_tags[span->style][1]);
  }
  return wf_text_string(&text);
}

// Without any tag, for an attribute or the page's title.
static const char *bare_words(const wf_document *block) {
  wf_text text = {.arena = block->arena};
  for (int i = 0; i < block->spans.count; i++)
    wf_append(&text, escaped(text.arena, block->spans.items[i].words));
  return wf_text_string(&text);
}

// With the block's role as its class, after `base`.
static void open_tag(wf_text *text, const char *tag, const char *base,
                     const wf_document *block) {
  const char *role = block->role ? block->role : "";
  wf_appendf(text, "<%s", tag);
  if (*base || *role)
    wf_appendf(text, " class=\"%s%s%s\"", base, *base && *role ? " " : "",
               escaped(text->arena, role));
  wf_append(text, block->open && block->blocks.count ? " open>" : ">");
}

static void print_element(wf_text *text, const char *tag, const char *base,
                          const wf_document *block) {
  open_tag(text, tag, base, block);
  wf_appendf(text, "%s</%s>\n", wf_html_spans(block), tag);
}

static void print_blocks(wf_text *text, const wf_document *parent, int first);

// The block's own words are in `label`, unless that is NULL.
static void print_container(wf_text *text, const char *tag, const char *base,
                            const char *label, const wf_document *block) {
  open_tag(text, tag, base, block);
  if (label)
    wf_appendf(text, "<%s>%s</%s>", label, wf_html_spans(block), label);
  wf_append(text, "\n");
  print_blocks(text, block, 0);
  wf_appendf(text, "</%s>\n", tag);
}

static void print_code(wf_text *text, const wf_document *code) {
  wf_strings lines = wf_split_lines(text->arena, code->body);
  wf_append(text, "<pre>\n");
  for (int i = 0; i < lines.count; i++) {
    const char *const *tags =
        style_tags[wf_code_line_style(code, lines.items[i])];
    wf_appendf(text, "%s%s\n%s", tags[0], wf_xml(text->arena, lines.items[i]),
               tags[1]);
  }
  wf_append(text, "</pre>\n");
}

static void print_table(wf_text *text, const wf_document *table) {
  bool notes = wf_has_notes(table);
  wf_append(text, "<div class=scroll>");
  open_tag(text, "table", "", table);
  for (int r = 0; r < table->blocks.count; r++) {
    const wf_document *row = table->blocks.items[r];
    int cells = wf_count_cells(row);
    wf_append(text, r == 0 ? "<thead>" : r == 1 ? "<tbody>" : "");
    open_tag(text, "tr", "", row);
    for (int i = 0; i < cells; i++)
      print_element(text, r && i ? "td" : "th",
                    wf_is_numeric_column(table, i) ? "number" : "",
                    row->blocks.items[i]);
    wf_append(text, r && notes ? "<td>" : "");
    print_blocks(text, row, cells);
  }
  wf_append(text, "</table></div>\n");
}

static void print_block(wf_text *text, const wf_document *block) {
  switch (block->kind) {
  case WF_BLOCK_GROUP:
    print_container(text, "div", "", NULL, block);
    break;
  case WF_BLOCK_TITLE:
    print_container(text, "header", "", "h1", block);
    break;
  case WF_BLOCK_HEADING:
    print_element(text, "h2", "", block);
    break;
  case WF_BLOCK_PART:
    print_container(text, block->folded ? "details" : "section", "part",
                    block->folded ? "summary" : "h3", block);
    break;
  case WF_BLOCK_PARAGRAPH:
  case WF_BLOCK_LINE:
    print_element(text, "p", "", block);
    break;
  case WF_BLOCK_ITEM:
    if (block->blocks.count)
      print_container(text, "details", "item", "summary", block);
    else
      print_element(text, "p", "item", block);
    break;
  case WF_BLOCK_STEP:
    print_element(text, "li", "", block);
    break;
  case WF_BLOCK_CODE:
    print_code(text, block);
    break;
  case WF_BLOCK_TABLE:
    print_table(text, block);
    break;
  case WF_BLOCK_PICTURE:
    if (block->body)
      wf_appendf(text, "<img alt=\"%s\" src=\"data:image/svg+xml,%s\">\n",
                 bare_words(block), wf_uri_path(text->arena, block->body));
    break;
  case WF_BLOCK_CHART:
    wf_appendf(text, "<figure><figcaption>%s</figcaption>%s</figure>\n",
               wf_html_spans(block), block->body);
    break;
  case WF_BLOCK_ROW:
  case WF_BLOCK_CELL:
    assert(false); // a block that is not printed alone
  }
}

static void print_blocks(wf_text *text, const wf_document *parent, int first) {
  bool in_steps = false;
  for (int i = first; i < parent->blocks.count; i++) {
    const wf_document *block = parent->blocks.items[i];
    bool step = block->kind == WF_BLOCK_STEP;
    wf_append(text, step == in_steps ? "" : step ? "<ol>\n" : "</ol>\n");
    in_steps = step;
    print_block(text, block);
  }
  wf_append(text, in_steps ? "</ol>\n" : "");
}

const char *wf_render_html(const wf_document *document) {
  assert(document->blocks.count &&
         document->blocks.items[0]->kind == WF_BLOCK_TITLE);
  wf_text text = {.arena = document->arena};
  wf_appendf(&text,
             "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
             "<meta http-equiv=Content-Security-Policy content=\"default-src "
             "'none'; style-src 'unsafe-inline'; img-src data:\">\n"
             "<meta name=viewport content=\"width=device-width\">\n"
             "<title>%s</title>\n<style>\n%s</style>\n",
             bare_words(document->blocks.items[0]), wf_page_style);
  print_blocks(&text, document, 0);
  wf_append(&text, "</html>\n");
  return wf_text_string(&text);
}

// One document under its three renderers, and users' text in every block.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "reports/html.h"
#include "reports/markdown.h"
#include "reports/prose.h"
#include "reports/terminal.h"

#include <string.h>

// Every kind of block and span, with `words` wherever a user's text can stand.
static wf_document *sample(wf_arena *arena, const char *words) {
  wf_document *document = wf_new_document(arena);
  wf_add_paragraph(wf_add_block(document, WF_BLOCK_TITLE, "%s", words), "%s",
                   words);
  wf_set_style(wf_add_block(document, WF_BLOCK_HEADING, "%s", words),
               WF_STYLE_RED);
  wf_document *part = wf_add_part(wf_add_group(document, "pair"), "%s", words);
  wf_add_sentence(wf_add_paragraph(part, NULL), "Put `a[0]` by *.");
  wf_add_code_words(wf_add_paragraph(part, NULL), WF_STYLE_PLAIN, words);
  wf_add_line(document, "%s", words);
  wf_add_words(wf_add_line(document, NULL), WF_STYLE_BOLD, "%s", words);
  wf_add_block(document, WF_BLOCK_ITEM, "%s", words);
  wf_document *item = wf_add_block(document, WF_BLOCK_ITEM, "%s", words);
  item->open = true;
  wf_add_code(item, "diff", wf_format(arena, "+ %s\n", words));
  wf_document *table =
      wf_add_table(document, (const char *[]){words, "n", "why", NULL});
  wf_document *row = wf_add_row(table);
  wf_add_code_words(wf_add_cell(row, NULL), WF_STYLE_PLAIN, words);
  wf_add_number(row, 1234);
  wf_add_paragraph(row, "%s", words);
  wf_document *fold = wf_add_part(row, "%s", words);
  fold->folded = true;
  wf_add_block(fold, WF_BLOCK_STEP, "%s", words);
  wf_add_block(fold, WF_BLOCK_STEP, "%s", words);
  wf_document *picture = wf_add_block(document, WF_BLOCK_PICTURE, "%s", words);
  picture->name = picture->body = words;
  return document;
}

static void a_terminal_gets_every_block_unfolded(void **state) {
  assert_string_equal(wf_render_terminal(sample(*state, "w"), false),
                      "w\n  w\n\n"
                      "== w\n\n"
                      "w\n  Put `a[0]` by *.\n  w\n\n"
                      "w\nw\n\n"
                      "- w\n- w\n\n    + w\n\n"
                      "  w      n\n"
                      "  w  1,234\n"
                      "       w\n       w\n         1. w\n         2. w\n");
  assert_non_null(strstr(wf_render_terminal(sample(*state, "w"), true),
                         "\033[32m+ w\033[0m"));
}

static void markdown_gets_folds_and_puts_them_after_a_table(void **state) {
  assert_string_equal(
      wf_render_markdown(sample(*state, "w"), 2),
      "## w\n\nw\n\n"
      "### w\n\n"
      "**w.** Put `a[0]` by \\*.\n`w`\n\n"
      "w\n<br>**w**\n\n"
      "- w\n\n"
      "<details open><summary>w</summary>\n\n"
      "```diff\n+ w\n```\n\n</details>\n\n"
      "| w | n | why |\n|---|--:|---|\n| `w` | 1,234 | w |\n\n"
      "<details><summary>w</summary>\n\n1. w\n2. w\n\n</details>\n\n"
      "![w](w)\n");
}

static int count(const char *text, const char *part) {
  int found = 0;
  for (; (text = strstr(text, part)); text++)
    found++;
  return found;
}

#define HOSTILE                                                                \
  "\033[2J</pre></summary><script>\"'\n\n# x | ``` [a](b) @all \xff"

static void users_text_adds_no_markup(void **state) {
  const wf_document *plain = sample(*state, "w\n\nw"),
                    *hostile = sample(*state, HOSTILE);
  assert_null(strchr(wf_render_terminal(hostile, false), '\033'));
  assert_null(strchr(wf_render_terminal(hostile, false), '\xff'));
  for (const char *c = "<>\"'"; *c; c++) {
    const char mark[] = {*c, '\0'};
    assert_int_equal(count(wf_render_html(hostile), mark),
                     count(wf_render_html(plain), mark));
  }
  // Outside a fence, it adds no line and no cell, and is only ever seen escaped
  // or as code.
  const char *markdown = wf_render_markdown(hostile, 1);
  assert_int_equal(count(markdown, "\n"),
                   count(wf_render_markdown(plain, 1), "\n"));
  wf_strings lines = wf_split_lines(*state, markdown);
  bool fenced = false;
  for (int i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    fenced ^= !strcmp(line, "````diff") || !strcmp(line, "````");
    if (line[0] == '|')
      assert_int_equal(count(line, "|") - count(line, "\\|"), 4);
    if (!fenced && !strstr(line, "```` "))
      assert_false(strstr(line, "<script>") || strstr(line, "@all"));
  }
  assert_false(fenced);
}

static int open_arena(void **state) {
  *state = wf_arena_new();
  return 0;
}

static int close_arena(void **state) {
  wf_arena_free(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_terminal_gets_every_block_unfolded),
      cmocka_unit_test(markdown_gets_folds_and_puts_them_after_a_table),
      cmocka_unit_test(users_text_adds_no_markup),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}

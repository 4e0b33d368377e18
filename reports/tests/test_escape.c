// Users' text stays text in each format, and prose is laid out as promised.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/sarif.h"

static int make_arena(void **state) {
  *state = wf_arena_new();
  return 0;
}

static int free_arena(void **state) {
  wf_arena_free(*state);
  return 0;
}

static void escapes_words(void **state) {
  static const struct {
    const char *(*escape)(wf_arena *, const char *);
    const char *given, *expected;
  } cases[] = {
      {wf_printable, "caf\u00E9 \U0001F600\n\t", "caf\u00E9 \U0001F600\n\t"},
      {wf_printable, "\033[2J\r", "\uFFFD[2J\uFFFD"},
      {wf_printable, "\xc2\x9b", "\uFFFD"},
      {wf_valid_utf8, "\xe9 \xc0\x80 \xe2\x82",
       "\uFFFD \uFFFD\uFFFD \uFFFD\uFFFD"},
      {wf_valid_utf8, "\xed\xa0\x80", "\uFFFD\uFFFD\uFFFD"},
      {wf_one_line, "a\nb\tc", "a b c"},
      {wf_xml, "<a b=\"'&\">", "&#60;a b=&#34;&#39;&#38;&#34;&#62;"},
      {wf_markdown, "s_waitcnt vmcnt(0): done.", "s_waitcnt vmcnt(0): done."},
      {wf_markdown, "![x](y) <b> *a* _b_ a|b",
       "!\\[x\\](y) \\<b\\> \\*a\\* \\_b\\_ a\\|b"},
      {wf_markdown, "    - a\n# b", "\\- a \\# b"},
      {wf_markdown, "1. a", "1\\. a"},
      {wf_markdown, "http://a www.b @c", "http\\://a www\\.b \\@&#8288;c"},
      {wf_markdown_code, "a<b", "`a<b`"},
      {wf_markdown_code, "`a``\nb", "``` `a`` b ```"},
      {wf_markdown_cell_code, "a|b", "`a\\|b`"},
      {wf_uri_path, "a b/#c:\u00E9", "a%20b/%23c%3A%C3%A9"},
      {wf_uri_path, "/a", "file:///a"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++)
    assert_string_equal(cases[i].escape(*state, cases[i].given),
                        cases[i].expected);
}

static void no_line_closes_a_block(void **state) {
  wf_text text = {.arena = *state};
  wf_append_markdown_block(&text, "sh", "a\n````\nb");
  assert_string_equal(text.data, "`````sh\na\n````\nb\n`````\n");
}

static void json_takes_any_bytes(void **state) {
  json_t *object = json_pack("{s:o}", "a", wf_json_text("\xff\"\n"));
  assert_string_equal(wf_json_dump(*state, object),
                      "{\n  \"a\": \"\uFFFD\\\"\\n\"\n}\n");
}

static void sarif_lists_a_rule_once_and_makes_no_link(void **state) {
  (void)state;
  json_t *log = wf_new_sarif(), *rules, *results;
  wf_sarif_result result = {.rule = "r",
                            .rule_summary = "s",
                            .level = "error",
                            .message = "[a](b)",
                            .place.path = "a b.s"};
  wf_add_sarif_result(log, &result);
  wf_add_sarif_result(log, &result);
  assert_int_equal(json_unpack(log, "{s:[{s:{s:{s:o}}, s:o}]}", "runs", "tool",
                               "driver", "rules", &rules, "results", &results),
                   0);
  assert_int_equal(json_array_size(rules), 1);
  assert_int_equal(json_array_size(results), 2);
  const char *message;
  assert_int_equal(
      json_unpack(results, "[{s:{s:s}}]", "message", "text", &message), 0);
  assert_string_equal(message, "\\[a\\](b)");
  json_decref(log);
}

static void lays_out_prose(void **state) {
  wf_text text = {.arena = *state};
  wf_append_wrapped(&text, "one two three\nfour", 73, 2);
  wf_append_indented(&text, "a\n\nb\n", "; ");
  assert_string_equal(text.data, "one two\n  three\n  four\n; a\n;\n; b\n");
  assert_string_equal(wf_grouped(*state, 999), "999");
  assert_string_equal(wf_grouped(*state, 1234567), "1,234,567");
  assert_string_equal(wf_counted(*state, 1, "cause"), "1 cause");
  assert_string_equal(wf_duration(*state, 600), "10 min");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(escapes_words),
      cmocka_unit_test(no_line_closes_a_block),
      cmocka_unit_test(json_takes_any_bytes),
      cmocka_unit_test(sarif_lists_a_rule_once_and_makes_no_link),
      cmocka_unit_test(lays_out_prose),
  };
  return cmocka_run_group_tests(tests, make_arena, free_arena);
}

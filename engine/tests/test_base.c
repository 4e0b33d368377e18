// Text, files and processes.
#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "base/random.h"
#include "base/text.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static int set_up(void **state) {
  *state = wf_arena_new();
  return 0;
}

static int tear_down(void **state) {
  wf_arena_free(*state);
  return 0;
}

#define BYTES(text) text, sizeof(text) - 1

static void saved_forms_read_like_the_clean_one(void **state) {
  static const struct {
    const char *bytes;
    size_t length;
  } forms[] = {
      {BYTES("a \xc3\xa9\nb\n")},
      {BYTES("a \xc3\xa9\nb")},
      {BYTES("a \xc3\xa9\r\nb\r\n")},
      {BYTES("a \xc3\xa9\rb\r")},
      {BYTES("a \xe9\nb\n")},
      {BYTES("a\xc2\xa0\xc3\xa9\nb\n")},
      {BYTES("\xef\xbb\xbf\x61 \xc3\xa9\nb\n")},
      {BYTES("\xff\xfe\x61\0 \0\xe9\0\r\0\n\0b\0")},
      {BYTES("\xfe\xff\0a\0 \0\xe9\0\n\0b")},
      {BYTES("a\0 \0\xe9\0\n\0b\0")},
      {BYTES("\0a\0 \0\xe9\0\n\0b")},
      {BYTES("a\xa0\xe9\r\nb\r\n\x1a")},
      {BYTES("a\xe2\x80\x8b \xc3\xa9\n\xef\xbb\xbf\x62\n")},
      {BYTES("a\0\0\0 \0\0\0\xe9\0\0\0\n\0\0\0b\0\0\0")},
  };
  for (int i = 0; i < WF_COUNT(forms); i++) {
    wf_error error;
    assert_string_equal(
        wf_clean_text(*state, "f", forms[i].bytes, forms[i].length, &error),
        "a \xc3\xa9\nb\n");
  }
}

// By its letters alone, ICU takes such prose for Latin-1, and such code for
// UTF-16 or for an Asian encoding.
static void one_accent_is_read_in_prose_and_in_code(void **state) {
  static const char *const texts[] = {
      "the store and the load that the other thread has to wait for in the end",
      "\tv_mov_b32 v0, 0x1\n\ts_wait_xcnt 0x0", "{}"};
  for (int i = 0; i < WF_COUNT(texts); i++) {
    wf_error error;
    const char *utf8 = wf_format(*state, "%s ; \xc3\xa9x\n", texts[i]);
    const char *latin1 = wf_format(*state, "%s ;\xa0\xe9x\n", texts[i]);
    assert_string_equal(wf_clean_text(*state, "f", utf8, strlen(utf8), &error),
                        utf8);
    assert_string_equal(
        wf_clean_text(*state, "f", latin1, strlen(latin1), &error), utf8);
    const char *mixed = wf_format(*state, "%s\xc2\xa0; \xe9x\n", texts[i]);
    assert_string_equal(
        wf_clean_text(*state, "f", mixed, strlen(mixed), &error), utf8);
  }
}

static void a_stray_byte_does_not_undo_a_byte_order_mark(void **state) {
  wf_error error;
  assert_string_equal(
      wf_clean_text(*state, "f", BYTES("\xef\xbb\xbfx\xc2\xa0;\xe9\n"), &error),
      "x ;\xc3\xa9\n");
}

static void a_nul_byte_is_refused_with_its_line(void **state) {
  wf_error error;
  assert_null(wf_clean_text(*state, "f", BYTES("one\ntwo\0"), &error));
  assert_true(wf_starts_with(error.message, "f:2: error: a NUL byte"));
}

static void cleaning_twice_changes_nothing(void **state) {
  wf_random random = {1};
  for (int run = 0; run < 2000; run++) {
    unsigned char bytes[12];
    for (int i = 0; i < WF_COUNT(bytes); i++)
      bytes[i] = (unsigned char)(1 + wf_random_below(&random, 255));
    wf_error error;
    const char *once = wf_clean_text(*state, "f", bytes, sizeof bytes, &error);
    assert_string_equal(wf_clean_text(*state, "f", once, strlen(once), &error),
                        once);
  }
}

static void files_are_written_whole_and_read_within_a_limit(void **state) {
  wf_error error;
  const char *folder = wf_make_temporary_folder(*state, &error);
  const char *path = wf_format(*state, "%s/file", folder);
  assert_true(wf_write_text(path, "12345", &error));
  assert_int_equal(wf_list_folder(*state, folder).count, 1);
  assert_string_equal(wf_read_text(*state, path, 5, &error), "12345\n");
  assert_null(wf_read_text(*state, path, 4, &error));
  assert_non_null(strstr(error.message, "size limit of 4 bytes"));
  assert_false(wf_make_folders(wf_format(*state, "%s/sub", path), &error));
  wf_remove_tree(folder);
  assert_null(wf_read_text(*state, path, 5, &error));
}

static void near_words_are_suggested(void **state) {
  (void)state;
  static const char *const words[] = {"acquire", "release", "workgroup"};
  assert_string_equal(wf_nearest_word("aquire", words, 3), "acquire");
  assert_string_equal(wf_nearest_word("RELAESE", words, 3), "release");
  assert_string_equal(wf_nearest_word("work", words, 3), "workgroup");
  assert_null(wf_nearest_word("banana", words, 3));
}

static void a_map_keeps_its_values_in_place_and_in_order(void **state) {
  enum { COUNT = 5000 };
  wf_map map = {0};
  assert_null(wf_map_next(&map, NULL));
  int *first = WF_MAP_ADD(*state, &map, "", 0, int);
  for (int key = 1; key < COUNT; key++)
    *WF_MAP_GET(*state, &map, &key, sizeof key, int) += key;
  assert_ptr_equal(WF_MAP_GET(*state, &map, "", 0, int), first);
  assert_int_equal(wf_map_count(&map), COUNT);
  int key = 0;
  for (int *value = NULL; (value = wf_map_next(&map, value)); key++) {
    assert_int_equal(*value, key);
    assert_ptr_equal(wf_map_find(&map, &key, key ? sizeof key : 0), value);
  }
  assert_int_equal(key, COUNT);
  assert_null(wf_map_find(&map, &key, sizeof key));
}

static wf_process_result run_shell(wf_arena *arena, const char *script,
                                   const char *input, double seconds) {
  wf_process_result result;
  wf_error error;
  assert_true(wf_run_process(arena, (const char *[]){"sh", "-c", script, NULL},
                             input, seconds, &result, &error));
  return result;
}

static void a_quoted_word_reaches_the_program_unchanged(void **state) {
  const char *word = "it's $HOME `x` \"y\" *";
  wf_text script = {.arena = *state};
  wf_append(&script, "printf %s ");
  wf_append_shell_word(&script, word);
  assert_string_equal(run_shell(*state, script.data, NULL, 60).output, word);
}

static void each_end_of_a_process_is_told_apart(void **state) {
  wf_process_result result =
      run_shell(*state, "cat; echo oops >&2; exit 7", "input", 60);
  assert_int_equal(result.end, WF_PROCESS_EXITED);
  assert_int_equal(result.code, 7);
  assert_string_equal(result.output, "input");
  assert_string_equal(result.errors, "oops\n");
  result = run_shell(*state, "kill -TERM $$", NULL, 60);
  assert_int_equal(result.end, WF_PROCESS_SIGNALLED);
  assert_int_equal(result.code, SIGTERM);
  assert_int_equal(run_shell(*state, "sleep 60", NULL, 0.05).end,
                   WF_PROCESS_TIMED_OUT);
  assert_int_equal(run_shell(*state, "exec sleep 60 >&- 2>&-", NULL, 0.05).end,
                   WF_PROCESS_TIMED_OUT);
  wf_error error;
  assert_false(wf_run_process(*state, (const char *[]){"no-such-program", NULL},
                              NULL, 1, &result, &error));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(saved_forms_read_like_the_clean_one),
      cmocka_unit_test(one_accent_is_read_in_prose_and_in_code),
      cmocka_unit_test(a_stray_byte_does_not_undo_a_byte_order_mark),
      cmocka_unit_test(a_nul_byte_is_refused_with_its_line),
      cmocka_unit_test(cleaning_twice_changes_nothing),
      cmocka_unit_test(files_are_written_whole_and_read_within_a_limit),
      cmocka_unit_test(near_words_are_suggested),
      cmocka_unit_test(a_map_keeps_its_values_in_place_and_in_order),
      cmocka_unit_test(a_quoted_word_reaches_the_program_unchanged),
      cmocka_unit_test(each_end_of_a_process_is_told_apart),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}

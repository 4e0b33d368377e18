// Moving between jansson's values and ours.
#include "reports/json.h"

#include "reports/escape.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { LAYOUT = JSON_INDENT(2) | JSON_REAL_PRECISION(10) };

json_t *wf_json_text(const char *words) {
  if (!words)
    return json_null();
  json_t *value = json_string(words);
  if (!value) {
    wf_arena *arena = wf_arena_new();
    value = json_string(wf_valid_utf8(arena, words));
    wf_arena_free(arena);
  }
  return value;
}

json_t *wf_json_strings(const wf_strings *strings) {
  json_t *array = json_array();
  for (int i = 0; i < strings->count; i++)
    json_array_append_new(array, wf_json_text(strings->items[i]));
  return array;
}

static int append_piece(const char *piece, size_t length, void *text) {
  wf_append_bytes(text, piece, length);
  return 0;
}

const char *wf_json_dump(wf_arena *arena, json_t *value) {
  wf_text text = {.arena = arena};
  json_dump_callback(value, append_piece, &text, LAYOUT);
  json_decref(value);
  wf_append(&text, "\n");
  return text.data;
}

void wf_print_json(json_t *value) {
  json_dumpf(value, stdout, LAYOUT);
  json_decref(value);
  putchar('\n');
}

bool wf_write_json(const char *path, json_t *value, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  bool written = wf_write_text(path, wf_json_dump(arena, value), error);
  wf_arena_free(arena);
  return written;
}

static json_t *parse_file(const char *path, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  const char *text = wf_read_text(arena, path, WF_JSON_SIZE_LIMIT, error);
  json_error_t cause;
  json_t *value = text ? json_loads(text, 0, &cause) : NULL;
  if (text && !value)
    wf_fail_at(error, path, cause.line, cause.column, "not JSON: %s",
               wf_one_line(arena, cause.text));
  wf_arena_free(arena);
  return value;
}

json_t *wf_read_json(const char *path, int format, wf_error *error) {
  json_t *value = parse_file(path, error);
  if (!value)
    return NULL;
  int found = wf_int_member(value, "format");
  if (found >= 1 && found <= format)
    return value;
  json_decref(value);
  if (found > format)
    wf_fail_at(error, path, 0, 0,
               "its format is %d, and this wavefence reads up to %d", found,
               format);
  else
    wf_fail_at(error, path, 0, 0, "it has no \"format\" version");
  return NULL;
}

static const char *copy_string(wf_arena *arena, const json_t *string) {
  return wf_copy_text(arena, json_string_value(string),
                      json_string_length(string));
}

const char *wf_text_member(wf_arena *arena, const json_t *object,
                           const char *key, const char *fallback) {
  const json_t *member = json_object_get(object, key);
  return json_is_string(member) ? copy_string(arena, member) : fallback;
}

wf_strings wf_strings_member(wf_arena *arena, const json_t *object,
                             const char *key) {
  wf_strings strings = {0};
  const json_t *array = json_object_get(object, key);
  for (size_t i = 0; i < json_array_size(array); i++)
    if (json_is_string(json_array_get(array, i)))
      *WF_PUSH(arena, &strings) = copy_string(arena, json_array_get(array, i));
  return strings;
}

double wf_number_member(const json_t *object, const char *key) {
  return fmax(-1e15,
              fmin(json_number_value(json_object_get(object, key)), 1e15));
}

int wf_int_member(const json_t *object, const char *key) {
  double number = wf_number_member(object, key);
  return number > INT_MAX ? INT_MAX : number < INT_MIN ? INT_MIN : (int)number;
}

uint64_t wf_count_member(const json_t *object, const char *key) {
  return (uint64_t)fmax(0, wf_number_member(object, key));
}

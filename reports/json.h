// Moving between jansson's values and ours.
#ifndef WF_REPORTS_JSON_H
#define WF_REPORTS_JSON_H

#include "base/file.h"

#include <jansson.h>

enum { WF_JSON_SIZE_LIMIT = 64 << 20 };

// null for NULL. Unlike json_string, it never fails on a path or a name that is
// not UTF-8; give it to json_pack as "o".
json_t *wf_json_text(const char *words);
json_t *wf_json_strings(const wf_strings *strings);

// These release `value`. The text is indented, and ends with a newline.
const char *wf_json_dump(wf_arena *arena, json_t *value);
void wf_print_json(json_t *value); // on standard output
bool wf_write_json(const char *path, json_t *value, wf_error *error);

// An object whose "format" is from 1 to `format`, or NULL. The caller releases
// it.
json_t *wf_read_json(const char *path, int format, wf_error *error);
// A copy of the member, or `fallback` if it is absent or no string.
const char *wf_text_member(wf_arena *arena, const json_t *object,
                           const char *key, const char *fallback);
wf_strings wf_strings_member(wf_arena *arena, const json_t *object,
                             const char *key);
// 0 if it is absent or no number, and never beyond 1e15 either way.
double wf_number_member(const json_t *object, const char *key);
int wf_int_member(const json_t *object, const char *key);
uint64_t wf_count_member(const json_t *object,
                         const char *key); // never negative

#endif

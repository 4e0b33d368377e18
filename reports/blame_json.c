// Writing a blame's members, and reading them back.
#include "reports/blame_json.h"

#include <assert.h>
#include <string.h>

static const char *const kinds[] = {[WF_BLAME_UNEXPLAINED] = NULL,
                                    [WF_BLAME_DIFFERENCE] = "difference",
                                    [WF_BLAME_STEP] = "step",
                                    [WF_BLAME_DEED] = "deed",
                                    [WF_BLAME_PATTERN] = "pattern"};
static_assert(WF_COUNT(kinds) == WF_BLAME_PATTERN + 1, "a word for each kind");

static void set_text(json_t *object, const char *key, const char *words) {
  json_object_set_new(object, key, wf_json_text(words));
}

void wf_name_blame_in_json(json_t *object, const wf_blame *blame) {
  set_text(object, "pass", blame->pass);
  set_text(object, "fault", blame->fault);
  set_text(object, "title", wf_blame_title(blame));
  json_object_set_new(object, "upstream",
                      blame->upstream ? json_integer(blame->upstream)
                                      : json_null());
}

void wf_put_blame_in_json(json_t *object, const wf_blame *blame) {
  wf_name_blame_in_json(object, blame);
  set_text(object, "explained_by", kinds[blame->kind]);
  set_text(object, "evidence", blame->evidence);
  set_text(object, "rule", blame->rule);
  set_text(object, "releases", blame->releases);
}

wf_blame wf_read_blame(wf_arena *arena, const json_t *object) {
  wf_blame blame = {.pass = wf_text_member(arena, object, "pass", NULL),
                    .fault = wf_text_member(arena, object, "fault", NULL),
                    .evidence = wf_text_member(arena, object, "evidence", NULL),
                    .rule = wf_text_member(arena, object, "rule", NULL),
                    .name = wf_text_member(arena, object, "title", NULL),
                    .releases = wf_text_member(arena, object, "releases", NULL),
                    .upstream = wf_int_member(object, "upstream")};
  if (blame.name && blame.fault && strcmp(blame.name, blame.fault) == 0)
    blame.name = NULL;
  const char *kind = wf_text_member(arena, object, "explained_by", "");
  for (int i = 0; i < WF_COUNT(kinds); i++)
    if (kinds[i] && strcmp(kinds[i], kind) == 0)
      blame.kind = (wf_blame_kind)i;
  return blame;
}

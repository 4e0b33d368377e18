// SARIF 2.1.0 logs, for code-scanning services and editors.
#include "reports/sarif.h"

#include "reports/escape.h"

#include <string.h>

json_t *wf_new_sarif(void) {
  return json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:s, s:[]}}, s:[]}]}", "$schema",
                   "https://json.schemastore.org/sarif-2.1.0.json", "version",
                   "2.1.0", "runs", "tool", "driver", "name", "wavefence",
                   "version", WAVEFENCE_VERSION, "rules", "results");
}

// In a SARIF message, "[text](target)" is a link.
static json_t *message(wf_arena *arena, const char *words) {
  wf_text text = {.arena = arena};
  bool has_link = strstr(words, "](") != NULL;
  for (const char *c = words; *c; c++)
    wf_appendf(&text, "%s%c", has_link && strchr("[]\\", *c) ? "\\" : "", *c);
  return json_pack("{s:o}", "text", wf_json_text(wf_text_string(&text)));
}

static json_t *location(wf_arena *arena, const wf_sarif_place *place) {
  return json_pack(
      "{s:{s:{s:s}, s:o*}, s:o*}", "physicalLocation", "artifactLocation",
      "uri", wf_uri_path(arena, place->path), "region",
      place->line > 0 ? json_pack("{s:i}", "startLine", place->line) : NULL,
      "message", place->message ? message(arena, place->message) : NULL);
}

static json_t *code_flows(wf_arena *arena, const wf_sarif_result *result) {
  if (!result->flow_count)
    return NULL;
  json_t *steps = json_array();
  for (int i = 0; i < result->flow_count; i++)
    json_array_append_new(steps, json_pack("{s:o}", "location",
                                           location(arena, &result->flow[i])));
  return json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", steps);
}

static int rule_index(wf_arena *arena, json_t *run,
                      const wf_sarif_result *result) {
  json_t *rules = json_object_get(
      json_object_get(json_object_get(run, "tool"), "driver"), "rules");
  size_t index = 0;
  for (; index < json_array_size(rules); index++) {
    const json_t *rule = json_array_get(rules, index);
    if (strcmp(wf_text_member(arena, rule, "id", ""), result->rule) == 0)
      return (int)index;
  }
  json_array_append_new(rules, json_pack("{s:o, s:o}", "id",
                                         wf_json_text(result->rule),
                                         "shortDescription",
                                         message(arena, result->rule_summary)));
  return (int)index;
}

void wf_add_sarif_result(json_t *log, const wf_sarif_result *result) {
  wf_arena *arena = wf_arena_new();
  json_t *run = json_array_get(json_object_get(log, "runs"), 0);
  json_t *entry = json_pack(
      "{s:o, s:i, s:s, s:o, s:[o], s:o*}", "ruleId", wf_json_text(result->rule),
      "ruleIndex", rule_index(arena, run, result), "level", result->level,
      "message", message(arena, result->message), "locations",
      location(arena, &result->place), "codeFlows", code_flows(arena, result));
  // In SARIF an empty list says "not suppressed", and a missing one "unknown".
  json_object_set_new(entry, "suppressions", json_array());
  if (result->fingerprint)
    json_object_set_new(
        entry, "partialFingerprints",
        json_pack("{s:o}", "cause/v1", wf_json_text(result->fingerprint)));
  json_array_append_new(json_object_get(run, "results"), entry);
  wf_arena_free(arena);
}

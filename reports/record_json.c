// The members of finding.json.
#include "reports/record_json.h"

#include "reports/blame_json.h"
#include "reports/folder.h"
#include "reports/obligations.h"
#include "reports/wording.h"

#include <stdlib.h>
#include <string.h>

static const char *const origin_names[] = {[WF_ORIGIN_ENGINE] = "engine",
                                           [WF_ORIGIN_LLC] = "llc",
                                           [WF_ORIGIN_ASSEMBLY] = "assembly"};
static const char *const edge_names[] = {[WF_EDGE_PROGRAM_ORDER] =
                                             "program-order",
                                         [WF_EDGE_READS_FROM] = "reads-from",
                                         [WF_EDGE_COHERENCE] = "coherence",
                                         [WF_EDGE_FROM_READ] = "from-read",
                                         [WF_EDGE_BARRIER] = "barrier"};

static void set_text(json_t *object, const char *key, const char *words) {
  json_object_set_new(object, key, wf_json_text(words));
}

static json_t *origin_json(const wf_origin *origin) {
  return json_pack(
      "{s:s, s:o, s:o, s:i, s:o, s:o}", "kind", origin_names[origin->kind],
      "name", wf_json_text(origin->name), "version",
      wf_json_text(origin->version), "llvm_major", origin->llvm_major,
      "llc_flags", wf_json_strings(&origin->llc_flags), "llc_args",
      wf_json_text(origin->llc_args));
}

static json_t *witness_json(const wf_record *record) {
  json_t *events = json_array(), *edges = json_array();
  for (int i = 0; i < record->events.count; i++) {
    const wf_record_event *event = &record->events.items[i];
    json_array_append_new(
        events,
        json_pack("{s:i, s:o, s:o, s:o, s:b}", "thread", event->thread, "label",
                  wf_json_text(event->label), "instruction",
                  wf_json_text(event->instruction), "cache",
                  wf_json_text(event->cache), "offends", event->offends));
  }
  for (int i = 0; i < record->edges.count; i++) {
    const wf_witness_edge *edge = &record->edges.items[i];
    json_array_append_new(edges, json_pack("{s:s, s:i, s:i, s:b}", "kind",
                                           edge_names[edge->kind], "from",
                                           edge->from, "to", edge->to,
                                           "in_cycle", edge->in_cycle));
  }
  return json_pack("{s:o, s:o, s:o, s:o}", "placement",
                   wf_json_text(record->placement), "story",
                   wf_json_strings(&record->story), "events", events, "edges",
                   edges);
}

json_t *wf_record_json(const wf_record *record) {
  wf_arena *arena = wf_arena_new();
  json_t *json = json_pack("{s:i, s:s}", "format", WF_FINDING_FORMAT,
                           "wavefence", WAVEFENCE_VERSION);
  set_text(json, "id", record->id);
  set_text(json, "cause", record->cause);
  json_object_set_new(json, "features", wf_json_strings(&record->features));
  set_text(json, "kind", wf_fault_kind_name(record->kind));
  set_text(json, "signature", record->signature);
  set_text(json, "summary", record->summary);
  wf_put_blame_in_json(json, &record->blame);
  set_text(json, "outcome", record->outcome);
  set_text(json, "name", record->name);
  set_text(json, "litmus", record->test_file ? NULL : record->litmus);
  set_text(json, "test_file", wf_test_file(record));
  json_object_set_new(json, "statements", json_integer(record->statements));
  set_text(json, "mcpu", record->target.name);
  json_object_set_new(json, "origin", origin_json(&record->origin));
  set_text(json, "assume", wf_spell_assumptions(arena, record->assumptions));
  json_object_set_new(json, "rests_on", wf_assumptions_json(record->rests_on));
  json_object_set_new(json, "checked_on_gpu", json_false());
  json_object_set_new(json, "listing", wf_json_strings(&record->listing));
  json_object_set_new(json, "repair", wf_json_strings(&record->repair));
  json_object_set_new(json, "repair_rechecked",
                      json_boolean(record->repair_rechecked));
  json_object_set_new(json, "other_faults", json_integer(record->other_faults));
  json_object_set_new(json, "witness", witness_json(record));
  json_object_set_new(json, "found_after", json_real(record->found_after));
  wf_arena_free(arena);
  return json;
}

json_t *wf_finding_json(const wf_finding *finding) {
  wf_arena *arena = wf_arena_new();
  wf_record record = wf_record_finding(arena, finding);
  json_t *json = wf_record_json(&record);
  set_text(json, "replay", wf_replay_command(arena, &record, finding->path));
  wf_arena_free(arena);
  return json;
}

// The index of the object's "kind" among `names`, or -1.
static int kind_of(const json_t *object, const char *const *names, int count) {
  const char *kind = json_string_value(json_object_get(object, "kind"));
  for (int i = 0; kind && i < count; i++)
    if (strcmp(kind, names[i]) == 0)
      return i;
  return -1;
}

static bool read_origin(wf_arena *arena, const json_t *json, wf_origin *origin,
                        wf_error *error) {
  int kind = kind_of(json, origin_names, WF_COUNT(origin_names));
  if (kind < 0)
    return wf_fail(error, "\"origin\" is not engine, llc or assembly");
  *origin = (wf_origin){
      .kind = (unsigned)kind,
      .name = wf_text_member(arena, json, "name", NULL),
      .version = wf_text_member(arena, json, "version", NULL),
      .llvm_major = wf_int_member(json, "llvm_major"),
      .llc_flags = wf_strings_member(arena, json, "llc_flags"),
      .llc_args = wf_text_member(arena, json, "llc_args", NULL),
  };
  return origin->name || wf_fail(error, "\"origin\" has no \"name\"");
}

static bool read_witness(wf_arena *arena, const json_t *json, wf_record *record,
                         wf_error *error) {
  record->placement = wf_text_member(arena, json, "placement", NULL);
  record->story = wf_strings_member(arena, json, "story");
  const json_t *events = json_object_get(json, "events");
  const json_t *edges = json_object_get(json, "edges");
  for (size_t i = 0; i < json_array_size(events); i++) {
    const json_t *item = json_array_get(events, i);
    wf_record_event event = {
        .thread = wf_int_member(item, "thread"),
        .label = wf_text_member(arena, item, "label", ""),
        .instruction = wf_text_member(arena, item, "instruction", ""),
        .cache = wf_text_member(arena, item, "cache", NULL),
        .offends = json_is_true(json_object_get(item, "offends"))};
    if (event.thread < 0 || event.thread >= WF_MAX_THREADS)
      return wf_fail(error, "event %zu of the witness has no such thread", i);
    *WF_PUSH(arena, &record->events) = event;
  }
  for (size_t i = 0; i < json_array_size(edges); i++) {
    const json_t *item = json_array_get(edges, i);
    int kind = kind_of(item, edge_names, WF_COUNT(edge_names));
    int from = wf_int_member(item, "from"), to = wf_int_member(item, "to");
    if (kind < 0 || from < 0 || to < 0 || from >= record->events.count ||
        to >= record->events.count)
      return wf_fail(error, "edge %zu of the witness is malformed", i);
    *WF_PUSH(arena, &record->edges) =
        (wf_witness_edge){(unsigned)kind, from, to,
                          json_is_true(json_object_get(item, "in_cycle"))};
  }
  return true;
}

static bool read_fault(wf_arena *arena, const json_t *json, wf_record *record,
                       wf_error *error) {
  const char *kinds[WF_FAULT_BROKEN_PROMISE + 1];
  for (int i = 0; i < WF_COUNT(kinds); i++)
    kinds[i] = wf_fault_kind_name((wf_fault_kind)i);
  int kind = kind_of(json, kinds, WF_COUNT(kinds));
  if (kind < 0)
    return wf_fail(error, "\"kind\" is no kind of fault");
  record->kind = (wf_fault_kind)kind;
  wf_strings rests_on = wf_strings_member(arena, json, "rests_on");
  for (int i = 0; i < rests_on.count; i++)
    for (int a = 0; a < WF_ASSUMPTION_COUNT; a++)
      if (strcmp(rests_on.items[i], wf_assumption_name((wf_assumption)a)) == 0)
        record->rests_on |= wf_assumption_bit((wf_assumption)a);
  return true;
}

static bool is_of_validate(const json_t *json) {
  const char *command = json_string_value(json_object_get(json, "command"));
  return command && strcmp(command, "validate") == 0;
}

static bool is_of_kernel(const json_t *json) {
  const char *file = json_string_value(json_object_get(json, "test_file"));
  return is_of_validate(json) || (file && wf_starts_with(file, "repro."));
}

static bool read_validated_origin(wf_arena *arena, const json_t *json,
                                  wf_origin *origin) {
  const char *version = wf_text_member(arena, json, "llc_version", NULL);
  int major = version ? (int)strtol(version, NULL, 10) : 0;
  *origin =
      (wf_origin){.kind = WF_ORIGIN_LLC,
                  .name = wf_text_member(arena, json, "llc",
                                         wf_format(arena, "llc-%d", major)),
                  .version = version,
                  .llvm_major = major,
                  .llc_flags = wf_strings_member(arena, json, "llc_flags")};
  return true;
}

static bool read_members(wf_arena *arena, const json_t *json, wf_record *record,
                         wf_error *error) {
  enum { OF_ANY_FINDING = 3 };
  static const char *const needed[] = {"signature", "summary", "mcpu", "name",
                                       "litmus"};
  for (int i = 0; i < (is_of_kernel(json) ? OF_ANY_FINDING : WF_COUNT(needed));
       i++)
    if (!json_is_string(json_object_get(json, needed[i])))
      return wf_fail(error, "it is no finding: \"%s\" is missing", needed[i]);
  *record = (wf_record){
      .id = wf_text_member(arena, json, "id", NULL),
      .cause = wf_text_member(arena, json, "cause", NULL),
      .features = wf_strings_member(arena, json, "features"),
      .signature = wf_text_member(arena, json, "signature", NULL),
      .summary = wf_text_member(arena, json, "summary", NULL),
      .outcome = wf_text_member(arena, json, "outcome", NULL),
      .name =
          wf_text_member(arena, json, is_of_validate(json) ? "id" : "name", ""),
      .litmus = wf_text_member(arena, json, "litmus", NULL),
      .statements = wf_int_member(json, "statements"),
      .listing = wf_strings_member(arena, json, "listing"),
      .repair = wf_strings_member(arena, json, "repair"),
      .repair_rechecked =
          json_is_true(json_object_get(json, "repair_rechecked")),
      .other_faults = wf_int_member(json, "other_faults"),
      .blame = wf_read_blame(arena, json),
      .found_after = wf_number_member(json, "found_after"),
  };
  return read_fault(arena, json, record, error) &&
         wf_parse_target(wf_text_member(arena, json, "mcpu", NULL),
                         &record->target, error) &&
         wf_parse_assumptions(wf_text_member(arena, json, "assume", ""),
                              &record->assumptions, error) &&
         (is_of_validate(json)
              ? read_validated_origin(arena, json, &record->origin)
              : read_origin(arena, json_object_get(json, "origin"),
                            &record->origin, error)) &&
         read_witness(arena, json_object_get(json, "witness"), record, error);
}

bool wf_names_finding(const char *path) {
  return wf_is_folder(path) || wf_ends_with(path, ".json");
}

const char *wf_beside_record(wf_arena *arena, const char *path,
                             const char *name) {
  const char *slash = strrchr(path, '/');
  if (wf_is_folder(path))
    return wf_format(arena, "%s%s%s", path, wf_ends_with(path, "/") ? "" : "/",
                     name);
  return wf_format(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path,
                   name);
}

const char *wf_test_in_folder(wf_arena *arena, const char *folder) {
  static const char *const names[] = {"min.litmus", "repro.mir", "repro.ll"};
  for (int i = 0; i < WF_COUNT(names); i++)
    if (wf_path_exists(wf_format(arena, "%s/%s", folder, names[i])))
      return names[i];
  return names[0];
}

static bool read_kernel(wf_arena *arena, const char *path, wf_record *record,
                        wf_error *error) {
  bool is_mir = wf_path_exists(wf_beside_record(arena, path, "repro.mir"));
  record->test_file = is_mir ? "repro.mir" : "repro.ll";
  record->litmus =
      wf_read_text(arena, wf_beside_record(arena, path, record->test_file),
                   WF_JSON_SIZE_LIMIT, error);
  return record->litmus != NULL;
}

bool wf_read_record(wf_arena *arena, const char *path, wf_record *record,
                    wf_error *error) {
  if (wf_is_folder(path))
    path = wf_beside_record(arena, path, "finding.json");
  json_t *json = wf_read_json(path, WF_FINDING_FORMAT, error);
  if (!json)
    return false;
  wf_error cause;
  bool whole =
      read_members(arena, json, record, &cause) &&
      (!is_of_kernel(json) || read_kernel(arena, path, record, &cause));
  json_decref(json);
  return whole || wf_fail_at(error, path, 0, 0, "%s", cause.message);
}

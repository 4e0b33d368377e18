// A hazard is known by its function, target, kind and two instructions, and not
// by lines or addresses, which every edit moves.
#include "reports/audit_baseline.h"

#include "reports/code.h"

#include <string.h>

#define ANY_FILE ""

static const char *key_of(wf_arena *arena, const char *file, const char *target,
                          const char *function, const char *what) {
  return wf_format(arena, "%s\n%s\n%s\n%s", file, target, function, what);
}

static const char *hazard_words(wf_arena *arena, const char *kind,
                                bool possible, const char *producer,
                                const char *consumer) {
  return wf_format(arena, "%s\n%d\n%s\n%s", kind, possible, producer, consumer);
}

static void add_mention(wf_arena *arena, wf_audit_baseline *baseline,
                        const wf_map *files, const json_t *entry,
                        const char *what) {
  const char *file = wf_text_member(arena, entry, "file", ANY_FILE);
  const char *key =
      key_of(arena, wf_map_find(files, file, strlen(file)) ? file : ANY_FILE,
             wf_text_member(arena, entry, "target", ""),
             wf_text_member(arena, entry, "function", ""), what);
  ++*WF_MAP_GET(arena, &baseline->counts, key, strlen(key), int);
}

static const char *pair_words(wf_arena *arena, const json_t *finding,
                              const json_t *pair) {
  return hazard_words(arena, wf_text_member(arena, pair, "kind", ""),
                      json_is_true(json_object_get(finding, "possible")),
                      wf_text_member(arena, json_object_get(pair, "producer"),
                                     "instruction", ""),
                      wf_text_member(arena, json_object_get(pair, "consumer"),
                                     "instruction", ""));
}

bool wf_read_audit_baseline(wf_arena *arena, const char *path, int format,
                            const wf_strings *files,
                            wf_audit_baseline *baseline, wf_error *error) {
  json_t *document = wf_read_json(path, format, error);
  if (!document)
    return false;
  const json_t *findings = json_object_get(document, "findings");
  const json_t *unchecked = json_object_get(document, "not_checked");
  bool is_audit = json_is_array(findings) && json_is_array(unchecked);
  wf_map audited = {0};
  for (int i = 0; i < files->count; i++)
    wf_map_get(arena, &audited, files->items[i], strlen(files->items[i]), 1);
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const json_t *finding = json_array_get(findings, i);
    const json_t *pairs = json_object_get(finding, "pairs");
    if (!pairs) // Once a finding was a single pair.
      add_mention(arena, baseline, &audited, finding,
                  pair_words(arena, finding, finding));
    for (size_t p = 0; p < json_array_size(pairs); p++)
      add_mention(arena, baseline, &audited, finding,
                  pair_words(arena, finding, json_array_get(pairs, p)));
  }
  for (size_t i = 0; i < json_array_size(unchecked); i++) {
    const json_t *entry = json_array_get(unchecked, i);
    add_mention(arena, baseline, &audited, entry,
                wf_text_member(arena, entry, "message", ""));
  }
  json_decref(document);
  return is_audit || wf_fail_at(error, path, 0, 0,
                                "this is not the output of 'audit --json'");
}

static bool use_mention(wf_arena *arena, wf_audit_baseline *baseline,
                        const wf_audit_source *source,
                        const wf_function *function, const char *what) {
  const char *files[] = {source->path, ANY_FILE};
  for (int i = 0; i < WF_COUNT(files); i++) {
    const char *key = key_of(
        arena, files[i], source->target.processor ? source->target.name : "",
        function ? function->name : "", what);
    int *count = wf_map_find(&baseline->counts, key, strlen(key));
    if (count && *count) {
      --*count;
      return true;
    }
  }
  return false;
}

bool wf_baseline_has_hazard(wf_arena *arena, wf_audit_baseline *baseline,
                            const wf_audit_source *source,
                            const wf_function *function,
                            const wf_hazard *hazard) {
  const wf_instruction *code = function->instructions.items;
  return wf_map_count(&baseline->counts) &&
         use_mention(
             arena, baseline, source, function,
             hazard_words(
                 arena, wf_hazard_kind_name(hazard->kind), hazard->possible,
                 hazard->producer < 0
                     ? ""
                     : wf_instruction_text(arena, &code[hazard->producer]),
                 wf_instruction_text(arena, &code[hazard->consumer])));
}

bool wf_baseline_has_unchecked(wf_arena *arena, wf_audit_baseline *baseline,
                               const wf_audit_diagnostic *diagnostic) {
  return use_mention(arena, baseline, diagnostic->source, diagnostic->function,
                     diagnostic->message);
}

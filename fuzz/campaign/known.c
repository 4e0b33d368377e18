// Reading and writing lists of known causes.
#include "campaign/known.h"

#include "program/litmus.h"
#include "rules/tree.h"

#include <string.h>
#include <strings.h>

#define ELLIPSIS "..."

typedef struct reader {
  wf_arena *arena;
  const char *path;
  wf_error *error;
} reader;

static bool refuse(const reader *in, const wf_yaml *node, const char *message) {
  return wf_fail_at(in->error, in->path, node->site.line, node->site.column,
                    "%s", message);
}

// The first `required` of the keys must be there, and no others may.
static bool check_keys(const reader *in, const wf_yaml *node, const char *what,
                       const char *const *keys, int count, int required) {
  if (node->kind != WF_YAML_MAPPING)
    return refuse(in, node,
                  wf_format(in->arena, "%s is a mapping with '%s' and '%s'",
                            what, keys[0], keys[1]));
  for (int i = 0; i < node->children.count; i += 2) {
    const wf_yaml *key = node->children.items[i];
    int found = 0;
    while (found < count && strcasecmp(keys[found], key->text) != 0)
      found++;
    if (found == count)
      return refuse(
          in, key,
          wf_format(in->arena, "%s has no key '%s'%s", what, key->text,
                    wf_suggestion(in->arena, key->text, keys, count)));
  }
  for (int i = 0; i < required; i++)
    if (!wf_yaml_value(node, keys[i]))
      return refuse(in, node,
                    wf_format(in->arena, "%s needs '%s'", what, keys[i]));
  return true;
}

static const char *text_of(const reader *in, const wf_yaml *node) {
  if (node->kind == WF_YAML_SCALAR && *node->text)
    return node->text;
  refuse(in, node, "expected some text here");
  return NULL;
}

static bool read_targets(const reader *in, const wf_yaml *node,
                         wf_targets *targets) {
  if (!wf_yaml_count(node))
    return refuse(in, node, "expected a list of targets, or 'all'");
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    wf_targets named = {0};
    wf_error why;
    if (!text_of(in, item))
      return false;
    if (!wf_parse_targets(in->arena, item->text, &named, &why))
      return refuse(in, item, why.message);
    for (int t = 0; t < named.count; t++)
      *WF_PUSH(in->arena, targets) = named.items[t];
  }
  return true;
}

// A listed cause covers those with more features only if it ends with "...".
static bool read_cause(const reader *in, const wf_yaml *node, wf_cause *cause) {
  const char *text = text_of(in, node);
  if (!text)
    return false;
  bool open = wf_ends_with(text, " " ELLIPSIS);
  size_t length = strlen(text) - (open ? strlen(ELLIPSIS) : 0);
  wf_error why;
  if (!wf_parse_cause(in->arena, wf_copy_text(in->arena, text, length), cause,
                      &why))
    return refuse(in, node, why.message);
  cause->open = open;
  return true;
}

// Gives one entry for each of its causes.
static bool read_entry(const reader *in, const wf_yaml *node, wf_known *known) {
  static const char *const keys[] = {"cause", "targets", "test", "note"};
  if (!check_keys(in, node, "an entry", keys, WF_COUNT(keys), 3))
    return false;
  const wf_yaml *causes = wf_yaml_value(node, "cause");
  const wf_yaml *test = wf_yaml_value(node, "test");
  const wf_yaml *note = wf_yaml_value(node, "note");
  if (!wf_yaml_count(causes))
    return refuse(in, causes, "expected a cause, or a list of them");
  if (!text_of(in, test) || (note && !text_of(in, note)))
    return false;
  wf_known_entry entry = {.test = test->text,
                          .note = note ? note->text : NULL,
                          .line = test->site.line};
  if (!read_targets(in, wf_yaml_value(node, "targets"), &entry.targets))
    return false;
  for (int i = 0; i < wf_yaml_count(causes); i++) {
    if (!read_cause(in, wf_yaml_item(causes, i), &entry.cause))
      return false;
    entry.tested = i ? entry.tested : entry.cause.signature;
    *WF_PUSH(in->arena, known) = entry;
  }
  return true;
}

bool wf_parse_known(wf_arena *arena, const char *path, const char *text,
                    wf_known *known, wf_error *error) {
  static const char *const keys[] = {"format", "known"};
  const reader in = {arena, path, error};
  const wf_yaml *root = wf_read_yaml(arena, path, text, error);
  if (!root)
    return false;
  const wf_yaml *format =
      root->kind == WF_YAML_MAPPING ? wf_yaml_value(root, "format") : NULL;
  if (format &&
      (format->kind != WF_YAML_SCALAR ||
       strcmp(format->text, wf_format(arena, "%d", WF_KNOWN_FORMAT)) != 0))
    return refuse(&in, format,
                  wf_format(arena, "this wavefence reads only format %d",
                            WF_KNOWN_FORMAT));
  if (!check_keys(&in, root, "a list of known causes", keys, 2, 2))
    return false;
  const wf_yaml *entries = wf_yaml_value(root, "known");
  for (int i = 0; i < wf_yaml_count(entries); i++)
    if (!read_entry(&in, wf_yaml_item(entries, i), known))
      return false;
  return true;
}

bool wf_read_known(wf_arena *arena, const char *path, wf_known *known,
                   wf_error *error) {
  const char *text = wf_read_text(arena, path, WF_KNOWN_SIZE_LIMIT, error);
  if (!text || !wf_parse_known(arena, path, text, known, error))
    return false;
  const char *slash = strrchr(path, '/');
  for (int i = 0; i < known->count; i++) {
    wf_known_entry *entry = &known->items[i];
    if (slash && entry->test[0] != '/')
      entry->test =
          wf_format(arena, "%.*s/%s", (int)(slash - path), path, entry->test);
    wf_error why;
    entry->program = wf_read_litmus_file(arena, entry->test, &why);
    if (!entry->program)
      return wf_fail_at(error, path, entry->line, 0,
                        "its test is unusable:\n%s", why.message);
  }
  return true;
}

static void print_quoted(wf_text *text, const char *words) {
  wf_append(text, "'");
  for (; *words; words++)
    wf_appendf(text, *words == '\'' ? "'%c" : "%c", *words);
  wf_append(text, "'");
}

void wf_print_known(wf_text *text, const wf_known *known) {
  wf_appendf(text, "format: %d\nknown:%s\n", WF_KNOWN_FORMAT,
             known->count ? "" : " []");
  for (int i = 0; i < known->count; i++) {
    const wf_known_entry *entry = &known->items[i];
    wf_append(text, "  - cause: ");
    const char *cause = wf_spell_cause(text->arena, &entry->cause);
    print_quoted(text, entry->cause.open
                           ? wf_format(text->arena, "%s, " ELLIPSIS, cause)
                           : cause);
    wf_append(text, "\n    targets: [");
    for (int t = 0; t < entry->targets.count; t++)
      wf_appendf(text, "%s%s", t ? ", " : "", entry->targets.items[t].name);
    wf_append(text, "]\n    test: ");
    print_quoted(text, entry->test);
    wf_append(text, "\n");
  }
}

bool wf_known_on(const wf_known_entry *entry, const wf_target *target) {
  for (int i = 0; i < entry->targets.count; i++) {
    const wf_target *listed = &entry->targets.items[i];
    if (listed->family == target->family && listed->cumode == target->cumode &&
        listed->tgsplit == target->tgsplit &&
        listed->precise_memory == target->precise_memory)
      return true;
  }
  return false;
}

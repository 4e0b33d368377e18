// Reading and writing lists of known causes.
#include "reduce/known.h"

#include "base/language.h"
#include "program/ir.h"
#include "program/litmus.h"
#include "reports/folder.h"
#include "rules/tree.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ELLIPSIS "..."

typedef struct reader {
  wf_arena *arena;
  const char *path;
  wf_error *error;
  int format;
} reader;

extern const char wf_shipped_faults[];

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

// What a list of format 2 may say of a fault.
static bool read_remarks(const reader *in, const wf_yaml *node,
                         wf_blame *blame) {
  const struct {
    const char *key, **words;
  } remarks[] = {{"note", &blame->name},
                 {"releases", &blame->releases},
                 {"rule", &blame->rule}};
  for (int i = 0; i < WF_COUNT(remarks); i++) {
    const wf_yaml *value = wf_yaml_value(node, remarks[i].key);
    if (!value)
      continue;
    *remarks[i].words = text_of(in, value);
    if (!*remarks[i].words)
      return false;
  }
  const wf_yaml *upstream = wf_yaml_value(node, "upstream");
  if (!upstream)
    return true;
  char *end = NULL;
  long number =
      upstream->kind == WF_YAML_SCALAR
          ? strtol(upstream->text + (*upstream->text == '#'), &end, 10)
          : 0;
  if (number <= 0 || number > INT32_MAX || *end)
    return refuse(in, upstream,
                  "expected the number of an issue or a pull request");
  blame->upstream = (int)number;
  return true;
}

static bool add_faults(const reader *in, const wf_yaml *node,
                       wf_known_entry entry, wf_known *known) {
  const wf_yaml *faults = wf_yaml_value(node, "fault");
  const wf_yaml *causes = wf_yaml_value(node, "cause");
  if (!wf_yaml_count(faults))
    return refuse(in, faults, "expected a fault, or a list of them");
  if (wf_yaml_count(causes) > 1)
    return refuse(in, causes,
                  "an entry with a fault has one cause: that of its test");
  for (int i = 0; i < wf_yaml_count(faults); i++) {
    entry.cause.blame.fault = text_of(in, wf_yaml_item(faults, i));
    if (!entry.cause.blame.fault)
      return false;
    entry.cause.distinguished = true;
    entry.follows = i > 0;
    *WF_PUSH(in->arena, known) = entry;
  }
  return true;
}

static bool read_entry(const reader *in, const wf_yaml *node, wf_known *known) {
  enum { FORMAT_1_KEYS = 4 };
  static const char *const keys[] = {"cause", "targets",  "test",     "note",
                                     "fault", "upstream", "releases", "rule"};
  wf_blame remarks = {0};
  if (!check_keys(in, node, "an entry", keys,
                  in->format == 1 ? FORMAT_1_KEYS : WF_COUNT(keys), 3) ||
      !read_remarks(in, node, &remarks))
    return false;
  const wf_yaml *causes = wf_yaml_value(node, "cause");
  const wf_yaml *test = wf_yaml_value(node, "test");
  if (!wf_yaml_count(causes))
    return refuse(in, causes, "expected a cause, or a list of them");
  if (!text_of(in, test))
    return false;
  wf_known_entry entry = {
      .test = test->text, .note = remarks.name, .line = test->site.line};
  if (!read_targets(in, wf_yaml_value(node, "targets"), &entry.targets))
    return false;
  for (int i = 0; i < wf_yaml_count(causes); i++) {
    if (!read_cause(in, wf_yaml_item(causes, i), &entry.cause))
      return false;
    entry.cause.blame = remarks;
    entry.cause.any_fault = in->format == 1;
    entry.tested = i ? entry.tested : entry.cause.signature;
    if (wf_yaml_value(node, "fault"))
      return add_faults(in, node, entry, known);
    *WF_PUSH(in->arena, known) = entry;
  }
  return true;
}

bool wf_parse_known(wf_arena *arena, const char *path, const char *text,
                    wf_known *known, wf_error *error) {
  static const char *const keys[] = {"format", "known"};
  reader in = {arena, path, error, 0};
  const wf_yaml *root = wf_read_yaml(arena, path, text, error);
  if (!root)
    return false;
  const wf_yaml *format =
      root->kind == WF_YAML_MAPPING ? wf_yaml_value(root, "format") : NULL;
  for (int i = 1; format && i <= WF_KNOWN_FORMAT; i++)
    if (format->kind == WF_YAML_SCALAR &&
        strcmp(format->text, wf_format(arena, "%d", i)) == 0)
      in.format = i;
  if (format && !in.format)
    return refuse(&in, format,
                  wf_format(arena, "this wavefence reads up to format %d",
                            WF_KNOWN_FORMAT));
  if (!check_keys(&in, root, "a list of known causes", keys, 2, 2))
    return false;
  const wf_yaml *entries = wf_yaml_value(root, "known");
  for (int i = 0; i < wf_yaml_count(entries); i++)
    if (!read_entry(&in, wf_yaml_item(entries, i), known))
      return false;
  return true;
}

wf_known wf_shipped_known(wf_arena *arena) {
  wf_known known = {0};
  wf_error error;
  bool read =
      wf_parse_known(arena, "known.yaml", wf_shipped_faults, &known, &error);
  assert(read);
  (void)read;
  return known;
}

void wf_name_fault(const wf_known *known, wf_blame *blame) {
  for (int i = 0; blame->fault && i < known->count; i++) {
    const wf_blame *listed = &known->items[i].cause.blame;
    if (!wf_is_same_fault(listed, blame))
      continue;
    blame->name = listed->name;
    blame->releases = listed->releases;
    blame->upstream = listed->upstream;
    blame->rule = listed->rule ? listed->rule : blame->rule;
    return;
  }
}

const char *wf_listed_releases(wf_arena *arena, const wf_blame *blame) {
  return blame->releases
             ? wf_format(arena, "Of the releases from %d on, it is in %s.",
                         WF_OLDEST_LLVM, blame->releases)
             : NULL;
}

void wf_name_cause(const wf_known *known, wf_cause *cause) {
  for (int i = known->count - 1; i >= 0; i--)
    if (wf_cause_accounts_for(&known->items[i].cause, cause))
      wf_name_fault(&(wf_known){&known->items[i], 1, 1}, &cause->blame);
}

// A campaign moves a finding from shelf to shelf, and a list may name the old
// one.
static const char *on_any_shelf(wf_arena *arena, const char *path) {
  static const char *const shelves[] = {"findings", "merged", "gone"};
  const char *file = strrchr(path, '/');
  const char *id = file ? memrchr(path, '/', (size_t)(file - path)) : NULL;
  if (!id || wf_path_exists(path))
    return path;
  const char *shelf = memrchr(path, '/', (size_t)(id - path));
  int length = shelf ? (int)(shelf + 1 - path) : 0;
  for (int i = 0; i < WF_COUNT(shelves); i++) {
    const char *moved =
        wf_format(arena, "%.*s%s%s", length, path, shelves[i], id);
    if (wf_path_exists(moved))
      return moved;
  }
  return path;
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
    entry->test = on_any_shelf(arena, entry->test);
    if (wf_language_of(entry->test))
      continue;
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
    const wf_blame *blame = &entry->cause.blame;
    print_quoted(text, entry->cause.open && !blame->fault
                           ? wf_format(text->arena, "%s, " ELLIPSIS, cause)
                           : cause);
    if (blame->fault) {
      wf_append(text, "\n    fault: ");
      print_quoted(text, blame->fault);
    }
    if (blame->name) {
      wf_append(text, "\n    note: ");
      print_quoted(text, blame->name);
    }
    if (blame->upstream)
      wf_appendf(text, "\n    upstream: %d", blame->upstream);
    wf_append(text, "\n    targets: [");
    for (int t = 0; t < entry->targets.count; t++)
      wf_appendf(text, "%s%s", t ? ", " : "", entry->targets.items[t].name);
    wf_append(text, "]\n    test: ");
    print_quoted(text, entry->test);
    wf_append(text, "\n");
  }
}

void wf_add_known_target(wf_arena *arena, wf_known_entry *entry,
                         const wf_target *target) {
  for (int i = 0; i < entry->targets.count; i++)
    if (strcmp(entry->targets.items[i].name, target->name) == 0)
      return;
  *WF_PUSH(arena, &entry->targets) = *target;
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

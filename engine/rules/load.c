// Finds a design and the ones that it extends, and reads their top levels.
#include "base/file.h"
#include "rules/reader.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool read_soft_waits(wf_design_reader *reader, const wf_yaml *node) {
  static const char *const keys[] = {"consumed", "retire", "kept", NULL};
  wf_design *design = reader->design;
  const wf_yaml *consumed = wf_yaml_value(node, "consumed");
  const wf_yaml *retire = wf_yaml_value(node, "retire");
  const wf_yaml *kept = wf_yaml_value(node, "kept");
  int time = (int)design->soft_waits_consumed;
  if (!wf_expect_filled(reader, node, "'soft-waits'", keys) ||
      (consumed &&
       !wf_read_choice(reader->arena, consumed, "value of 'consumed'",
                       wf_consumed_words, &time, reader->error)) ||
      (kept && !wf_read_when(reader, kept, WF_BLOCK_FACTS, "a soft wait",
                             &design->soft_waits_kept)))
    return false;
  design->soft_waits_consumed = (wf_consumed)time;
  if (retire)
    design->soft_waits_retire = 0;
  return !retire ||
         wf_read_traffic_list(reader, retire, &design->soft_waits_retire);
}

static bool read_counters(wf_design_reader *reader, const wf_yaml *node) {
  const char *keys[WF_BOOKED_COUNT + 1] = {0};
  for (int booked = 0; booked < WF_BOOKED_COUNT; booked++)
    keys[booked] = wf_booked_name(booked);
  if (!wf_expect_filled(reader, node, "'counters'", keys))
    return false;
  const char *names[WF_COUNTER_COUNT + 2] = {[WF_COUNTER_COUNT] = "none"};
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
    names[counter] = wf_counter_name((wf_counter)counter);
  for (int booked = 0; booked < WF_BOOKED_COUNT; booked++) {
    const wf_yaml *value = wf_yaml_value(node, keys[booked]);
    unsigned counters = 0;
    if (value && !wf_read_choices(reader->arena, value, "counter", names,
                                  &counters, reader->error))
      return false;
    if (value)
      reader->design->counters[booked] = counters & ~(1U << WF_COUNTER_COUNT);
  }
  return true;
}

static bool read_awaiting_loads(wf_design_reader *reader, const wf_yaml *node) {
  const char *names[WF_CACHE_ACTION_COUNT + 1] = {0};
  for (int action = 0; action < WF_CACHE_ACTION_COUNT; action++)
    names[action] = wf_cache_actions[action].name;
  reader->design->awaiting_loads = 0;
  return wf_read_choices(reader->arena, node, "cache action", names,
                         &reader->design->awaiting_loads, reader->error);
}

static bool read_truth(wf_design_reader *reader, const wf_yaml *node,
                       bool *truth) {
  static const char *const truths[] = {"false", "true", NULL};
  int choice = 0;
  bool read = wf_read_choice(reader->arena, node, "truth value", truths,
                             &choice, reader->error);
  *truth = choice;
  return read;
}

static bool read_switches(wf_design_reader *reader, const wf_yaml *node) {
  for (int i = 0; i < WF_SWITCH_COUNT; i++) {
    const wf_yaml *value = wf_yaml_value(node, wf_switch_words[i]);
    if (value && !read_truth(reader, value, &reader->design->switches[i]))
      return false;
  }
  for (int i = 0; i < WF_SHORTHAND_COUNT; i++) {
    const wf_yaml *value = wf_yaml_value(node, wf_shorthand_words[i]);
    bool on = false;
    if (value && !read_truth(reader, value, &on))
      return false;
    if (value)
      wf_set_shorthand(reader->arena, reader->design, i, on, value->site);
  }
  return true;
}

static bool read_waitcnt(wf_design_reader *reader, const wf_yaml *node) {
  enum { OWN_KEYS = 4 };
  const char *keys[OWN_KEYS + WF_SWITCH_COUNT + WF_SHORTHAND_COUNT + 1] = {
      "soft-waits", "counters", "wait-for-loads-before", "rules"};
  for (int i = 0; i < WF_SWITCH_COUNT; i++)
    keys[OWN_KEYS + i] = wf_switch_words[i];
  for (int i = 0; i < WF_SHORTHAND_COUNT; i++)
    keys[OWN_KEYS + WF_SWITCH_COUNT + i] = wf_shorthand_words[i];
  const wf_yaml *soft_waits = wf_yaml_value(node, "soft-waits");
  const wf_yaml *counters = wf_yaml_value(node, "counters");
  const wf_yaml *awaiting = wf_yaml_value(node, "wait-for-loads-before");
  const wf_yaml *rules = wf_yaml_value(node, "rules");
  return wf_expect_mapping(reader->arena, node, "'waitcnt'", keys,
                           reader->error) &&
         read_switches(reader, node) &&
         (!soft_waits || read_soft_waits(reader, soft_waits)) &&
         (!awaiting || read_awaiting_loads(reader, awaiting)) &&
         (!counters || read_counters(reader, counters)) &&
         (!rules || wf_read_rules(reader, rules, WF_TABLE_WAITCNT));
}

static bool read_heading(wf_design_reader *reader, const wf_yaml *root) {
  wf_design *design = reader->design;
  const wf_yaml *name = wf_yaml_value(root, "name");
  const wf_yaml *description = wf_yaml_value(root, "description");
  const wf_yaml *promised = wf_yaml_value(root, "promises");
  if ((name && !wf_expect_scalar(name, "a name", reader->error)) ||
      (description &&
       !wf_expect_scalar(description, "a description", reader->error)))
    return false;
  const char *slash = strrchr(root->site.file, '/');
  const char *file = slash ? slash + 1 : root->site.file;
  const char *dot = strrchr(file, '.');
  size_t stem = dot && dot > file ? (size_t)(dot - file) : strlen(file);
  design->name = name ? name->text : wf_copy_text(reader->arena, file, stem);
  design->description = description ? description->text : NULL;
  if (promised)
    design->promises = 0;
  return !promised ||
         wf_read_choices(reader->arena, promised, "promise", wf_promise_words,
                         &design->promises, reader->error);
}

static bool read_body(wf_design_reader *reader, const wf_yaml *root) {
  const wf_yaml *removed = wf_yaml_value(root, "remove");
  const wf_yaml *pseudos = wf_yaml_value(root, "pseudos");
  const wf_yaml *select = wf_yaml_value(root, "select");
  const wf_yaml *legalizer = wf_yaml_value(root, "legalizer");
  const wf_yaml *waitcnt = wf_yaml_value(root, "waitcnt");
  return read_heading(reader, root) &&
         (!removed || wf_read_removals(reader, removed)) &&
         (!pseudos || wf_read_pseudos(reader, pseudos)) &&
         (!select || wf_read_rules(reader, select, WF_TABLE_SELECT)) &&
         (!legalizer || wf_read_rules(reader, legalizer, WF_TABLE_LEGALIZER)) &&
         (!waitcnt || read_waitcnt(reader, waitcnt)) && wf_link_design(reader);
}

// The version comes first: another format may well have other keys.
static bool check_format(wf_design_reader *reader, const wf_yaml *root) {
  static const char *const keys[] = {
      "format",  "name",   "description", "extends", "promises", "remove",
      "pseudos", "select", "legalizer",   "waitcnt", NULL};
  const wf_yaml *format = wf_yaml_value(root, "format");
  if (format && !wf_expect_scalar(format, "a format version", reader->error))
    return false;
  if (format && strcmp(format->text,
                       wf_format(reader->arena, "%d", WF_DESIGN_FORMAT)) != 0)
    return WF_FAIL_AT_SITE(reader->error, format->site,
                           "the design is in format %s, but this wavefence "
                           "reads format %d",
                           format->text, WF_DESIGN_FORMAT);
  return wf_expect_mapping(reader->arena, root, "a design", keys,
                           reader->error) &&
         (format || WF_FAIL_AT_SITE(reader->error, root->site,
                                    "a design needs the line 'format: %d'",
                                    WF_DESIGN_FORMAT));
}

// The files that are being read, the latest first.
typedef struct chain {
  const char *path;
  const struct chain *extended_by;
  int depth;
} chain;

static const wf_design *load(wf_arena *arena, const char *name,
                             const wf_site *site, const chain *extended_by,
                             wf_error *error);

static const wf_design *read_text(wf_arena *arena, const chain *file,
                                  const char *text, wf_error *error) {
  if (strlen(text) > WF_DESIGN_SIZE_LIMIT) {
    wf_fail_at(error, file->path, 0, 0, "past the limit of %d bytes",
               WF_DESIGN_SIZE_LIMIT);
    return NULL;
  }
  wf_design_reader reader = {
      .arena = arena, .error = error, .design = WF_NEW(arena, wf_design, 1)};
  const wf_yaml *root = wf_read_yaml(arena, file->path, text, error);
  if (!root || !check_format(&reader, root))
    return NULL;
  const wf_yaml *extends = wf_yaml_value(root, "extends");
  if (extends) {
    if (!wf_expect_scalar(extends, "a design's name or file", error))
      return NULL;
    const wf_design *base =
        load(arena, extends->text, &extends->site, file, error);
    if (!base)
      return NULL;
    reader.design = wf_copy_design(arena, base);
    reader.adds = !file->extended_by;
  }
  reader.design->text = text;
  return read_body(&reader, root) ? reader.design : NULL;
}

// A complaint about the `extends` at `site`, or about the command line.
static const wf_design *refuse(wf_error *error, const wf_site *site,
                               const char *cause) {
  if (site)
    WF_FAIL_AT_SITE(error, *site, "%s", cause);
  else
    wf_fail(error, "%s", cause);
  return NULL;
}

static const char *unknown_design(wf_arena *arena, const char *name) {
  const char **names = WF_NEW(arena, const char *, wf_builtin_design_count);
  for (int i = 0; i < wf_builtin_design_count; i++)
    names[i] = wf_builtin_designs[i].name;
  const char *suggestion =
      wf_suggestion(arena, name, names, wf_builtin_design_count);
  return wf_format(
      arena, "'%s' is neither a built-in design nor a file%s", name,
      *suggestion ? suggestion
                  : "; 'wavefence design' lists the built-in ones");
}

static bool is_among(const chain *files, const struct stat *file) {
  for (struct stat other; files; files = files->extended_by)
    if (!stat(files->path, &other) && other.st_dev == file->st_dev &&
        other.st_ino == file->st_ino)
      return true;
  return false;
}

static const wf_design *load(wf_arena *arena, const char *name,
                             const wf_site *site, const chain *extended_by,
                             wf_error *error) {
  chain file = {name, extended_by, extended_by ? extended_by->depth + 1 : 0};
  if (file.depth > WF_DESIGN_EXTENDS_LIMIT)
    return refuse(error, site,
                  wf_format(arena, "past the limit of %d levels of 'extends'",
                            WF_DESIGN_EXTENDS_LIMIT));
  for (int i = 0; i < wf_builtin_design_count; i++)
    if (!strcasecmp(name, wf_builtin_designs[i].name)) {
      file.path = wf_builtin_designs[i].path;
      return read_text(arena, &file, wf_builtin_designs[i].text, error);
    }
  const char *slash = site ? strrchr(site->file, '/') : NULL;
  file.path = slash && name[0] != '/'
                  ? wf_format(arena, "%.*s/%s", (int)(slash - site->file),
                              site->file, name)
                  : wf_format(arena, "%s", name);
  struct stat status;
  if (stat(file.path, &status) || (site && !S_ISREG(status.st_mode)))
    return refuse(error, site, unknown_design(arena, name));
  if (is_among(extended_by, &status))
    return refuse(error, site, wf_format(arena, "'%s' extends itself", name));
  const char *text =
      wf_read_text(arena, file.path, WF_DESIGN_SIZE_LIMIT, error);
  return text ? read_text(arena, &file, text, error) : NULL;
}

const wf_design *wf_load_design(wf_arena *arena, const char *name_or_path,
                                wf_error *error) {
  return load(arena, name_or_path, NULL, NULL, error);
}

const wf_design *wf_read_design(wf_arena *arena, const char *path,
                                const char *text, wf_error *error) {
  chain file = {.path = wf_format(arena, "%s", path)};
  return read_text(arena, &file, wf_copy_text(arena, text, strlen(text)),
                   error);
}

// What families and processors have, and the reading of "gfx1030+cumode".
#include "isa/target.h"

#include "base/text.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const struct processor {
  const char *name;
  wf_family family;
  unsigned elf_machine, capabilities;
  const char *aliases[4];
} processors[] = {
#define WF_PROCESSOR(name, family, machine, capabilities, ...)                 \
  {name, family, machine, capabilities, {__VA_ARGS__}},
#include "isa/families.inc"
};

static const struct {
  const char *name;
  unsigned elf_machine;
} unmodelled[] = {
#define WF_UNMODELLED(name, machine) {name, machine},
#include "isa/families.inc"
};

static const struct family {
  const char *name, *processor;
  unsigned capabilities;
} families[] = {
#define WF_FAMILY(enumerator, name, processor, samples, widths, capabilities)  \
  {name, processor, capabilities},
#include "isa/families.inc"
};
static_assert(WF_COUNT(families) == WF_FAMILY_COUNT, "a row for each");

enum { CUMODE, TGSPLIT, PRECISE_MEMORY };
static const char *const features[] = {"cumode", "tgsplit", "precise-memory",
                                       "xnack", "sramecc"};

const char *wf_family_name(wf_family family) {
  assert(family < WF_FAMILY_COUNT);
  return families[family].name;
}

void wf_name_target(wf_target *target) {
  snprintf(target->name, sizeof target->name, "%s%s%s%s", target->processor,
           target->cumode ? "+cumode" : "", target->tgsplit ? "+tgsplit" : "",
           target->precise_memory ? "+precise-memory" : "");
}

wf_target wf_family_target(wf_family family) {
  assert(family < WF_FAMILY_COUNT);
  wf_target target = {.processor = families[family].processor,
                      .family = family};
  wf_name_target(&target);
  return target;
}

bool wf_family_has(wf_family family, unsigned capabilities) {
  assert(family < WF_FAMILY_COUNT);
  return !(capabilities & ~families[family].capabilities);
}

bool wf_processor_has(const wf_target *target, unsigned capabilities) {
  assert(target->family < WF_FAMILY_COUNT);
  unsigned lacking = capabilities & ~families[target->family].capabilities;
  for (int i = 0; lacking && i < WF_COUNT(processors); i++)
    if (processors[i].family == target->family &&
        processors[i].capabilities & lacking &&
        strcmp(processors[i].name, target->processor) == 0)
      lacking &= ~processors[i].capabilities;
  return !lacking;
}

unsigned wf_families_with(unsigned capabilities) {
  unsigned set = 0;
  for (wf_family family = 0; family < WF_FAMILY_COUNT; family++)
    set |= (unsigned)wf_family_has(family, capabilities) << family;
  return set;
}

bool wf_family_has_cumode(wf_family family) {
  return wf_family_has(family, WF_HAS_CUMODE);
}

bool wf_family_has_tgsplit(wf_family family) {
  return wf_family_has(family, WF_HAS_TGSPLIT);
}

static const struct processor *processor_named(const char *name) {
  for (int i = 0; i < WF_COUNT(processors); i++) {
    if (strcmp(name, processors[i].name) == 0)
      return &processors[i];
    for (const char *const *alias = processors[i].aliases; *alias; alias++)
      if (strcmp(name, *alias) == 0)
        return &processors[i];
  }
  return NULL;
}

bool wf_target_of_elf_machine(unsigned machine, wf_target *target) {
  for (int i = 0; i < WF_COUNT(processors); i++)
    if (processors[i].elf_machine == machine) {
      *target = (wf_target){.processor = processors[i].name,
                            .family = processors[i].family};
      wf_name_target(target);
      return true;
    }
  return false;
}

const char *wf_unmodelled_processor(unsigned machine) {
  for (int i = 0; i < WF_COUNT(unmodelled); i++)
    if (unmodelled[i].elf_machine == machine)
      return unmodelled[i].name;
  return NULL;
}

static bool refuse_processor(const char *name, wf_error *error) {
  for (int i = 0; i < WF_COUNT(unmodelled); i++)
    if (strcmp(name, unmodelled[i].name) == 0)
      return wf_fail(
          error, "%s cannot be judged: AMD has not documented its memory model",
          name);
  const char *names[WF_COUNT(processors)];
  for (int i = 0; i < WF_COUNT(processors); i++)
    names[i] = processors[i].name;
  const char *nearest = wf_nearest_word(name, names, WF_COUNT(names));
  for (int i = 0; i < WF_FAMILY_COUNT; i++)
    if (strcmp(name, families[i].name) == 0)
      nearest = families[i].processor;
  if (nearest)
    return wf_fail(error, "unknown processor '%s'; did you mean '%s'?", name,
                   nearest);
  return wf_fail(error, "unknown processor '%s'; expected one such as gfx90a",
                 name);
}

// `word` may end in the '-' of a target ID's "xnack-".
static bool apply_feature(char *word, wf_target *target, wf_error *error) {
  size_t length = strlen(word);
  bool on = length == 0 || word[length - 1] != '-';
  if (!on)
    word[length - 1] = 0;
  int feature = 0;
  while (feature < WF_COUNT(features) && strcmp(word, features[feature]) != 0)
    feature++;
  if (feature == WF_COUNT(features)) {
    const char *nearest = wf_nearest_word(word, features, WF_COUNT(features));
    if (nearest)
      return wf_fail(error, "unknown feature '%s'; did you mean '%s'?", word,
                     nearest);
    return wf_fail(error,
                   "unknown feature '%s'; expected cumode, tgsplit or "
                   "precise-memory",
                   word);
  }
  if (on && feature == CUMODE && !wf_family_has_cumode(target->family))
    return wf_fail(error, "%s has no cumode: gfx10, gfx11 and gfx120x do",
                   target->processor);
  if (on && feature == TGSPLIT && !wf_family_has_tgsplit(target->family))
    return wf_fail(error, "%s has no tgsplit: gfx90a, gfx942 and gfx950 do",
                   target->processor);
  if (feature == CUMODE)
    target->cumode = on;
  else if (feature == TGSPLIT)
    target->tgsplit = on;
  else if (feature == PRECISE_MEMORY)
    target->precise_memory = on;
  return true;
}

// Features follow a '+', or a ':' as in the target ID "gfx90a:xnack+".
bool wf_parse_target(const char *text, wf_target *target, wf_error *error) {
  char copy[128];
  size_t length = 0;
  for (const char *at = text; *at; at++) {
    if (length == sizeof copy - 1)
      return wf_fail(error, "the target '%.40s...' is too long", text);
    if (!isspace((unsigned char)*at))
      copy[length++] = (char)tolower((unsigned char)*at);
  }
  copy[length] = 0;
  char *rest = NULL;
  const char *name = strtok_r(copy, "+:", &rest);
  if (!name)
    return wf_fail(error, "expected a processor, such as gfx90a");
  const struct processor *processor = processor_named(name);
  if (!processor)
    return refuse_processor(name, error);
  *target =
      (wf_target){.processor = processor->name, .family = processor->family};
  for (char *word = strtok_r(NULL, "+:", &rest); word;
       word = strtok_r(NULL, "+:", &rest))
    if (!apply_feature(word, target, error))
      return false;
  wf_name_target(target);
  return true;
}

// "9.42" is gfx942. "9.4" and "9" are generic processors, or before gfx9, the
// first of a generation.
bool wf_processor_of_triple(const char *triple, wf_processor_name name) {
  char major[3], minor[3] = "";
  if (sscanf(triple, "amdgpu%2[0-9].%2[0-9a-f]", major, minor) < 1)
    return false;
  size_t size = sizeof(wf_processor_name);
  if (strlen(minor) == 2)
    snprintf(name, size, "gfx%s%s", major, minor);
  else if (!major[1] && *major < '9')
    snprintf(name, size, "gfx%s0%d", major, *major == '8');
  else
    snprintf(name, size, "gfx%s%s%s-generic", major, *minor ? "-" : "", minor);
  return true;
}

bool wf_parse_target_id(const char *id, wf_target *target, wf_error *error) {
  // The processor follows the architecture, vendor, system and environment.
  const char *processor = strstr(id, "-gfx"), *gap = strstr(id, "--");
  const char *architecture = strstr(id, "amdgpu");
  wf_processor_name implied;
  if (processor)
    return wf_parse_target(processor + 1, target, error);
  if (architecture && wf_processor_of_triple(architecture, implied))
    return wf_parse_target(implied, target, error);
  return wf_parse_target(gap ? gap + 2 : id, target, error);
}

static void add_target(wf_arena *arena, wf_targets *targets, wf_target target) {
  wf_name_target(&target);
  for (int i = 0; i < targets->count; i++)
    if (strcmp(targets->items[i].name, target.name) == 0)
      return;
  *WF_PUSH(arena, targets) = target;
}

static void add_all_targets(wf_arena *arena, wf_targets *targets) {
  for (wf_family family = 0; family < WF_FAMILY_COUNT; family++) {
    wf_target target = wf_family_target(family);
    add_target(arena, targets, target);
    target.cumode = wf_family_has_cumode(family);
    target.tgsplit = wf_family_has_tgsplit(family);
    add_target(arena, targets, target);
  }
}

bool wf_parse_targets(wf_arena *arena, const char *text, wf_targets *targets,
                      wf_error *error) {
  *targets = (wf_targets){0};
  char *copy = wf_copy_text(arena, text, strlen(text));
  char *rest = NULL;
  for (char *word = strtok_r(copy, ", \t", &rest); word;
       word = strtok_r(NULL, ", \t", &rest)) {
    wf_target target;
    if (strcasecmp(word, "all") == 0)
      add_all_targets(arena, targets);
    else if (wf_parse_target(word, &target, error))
      add_target(arena, targets, target);
    else
      return false;
  }
  return targets->count > 0 ||
         wf_fail(error, "expected a processor, such as gfx90a, or 'all'");
}

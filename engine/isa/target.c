// The table of processors, and the reading of "gfx1030+cumode".
#include "isa/target.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// AMDGPUUsage, "Processors". gfx940 and gfx941 are known to LLVM 15 to 20.
static const struct processor {
  const char *name;
  wf_family family;
  unsigned elf_machine; // EF_AMDGPU_MACH
  const char *aliases[4];
} processors[] = {
    {"gfx600", WF_GFX6, 0x20, {"tahiti"}},
    {"gfx601", WF_GFX6, 0x21, {"pitcairn", "verde"}},
    {"gfx602", WF_GFX6, 0x3a, {"hainan", "oland"}},
    {"gfx700", WF_GFX7, 0x22, {"kaveri"}},
    {"gfx701", WF_GFX7, 0x23, {"hawaii"}},
    {"gfx702", WF_GFX7, 0x24, {0}},
    {"gfx703", WF_GFX7, 0x25, {"kabini", "mullins"}},
    {"gfx704", WF_GFX7, 0x26, {"bonaire"}},
    {"gfx705", WF_GFX7, 0x3b, {0}},
    {"gfx801", WF_GFX8, 0x28, {"carrizo"}},
    {"gfx802", WF_GFX8, 0x29, {"iceland", "tonga"}},
    {"gfx803", WF_GFX8, 0x2a, {"fiji", "polaris10", "polaris11"}},
    {"gfx805", WF_GFX8, 0x3c, {"tongapro"}},
    {"gfx810", WF_GFX8, 0x2b, {"stoney"}},
    {"gfx900", WF_GFX9, 0x2c, {0}},
    {"gfx902", WF_GFX9, 0x2d, {0}},
    {"gfx904", WF_GFX9, 0x2e, {0}},
    {"gfx906", WF_GFX9, 0x2f, {0}},
    {"gfx908", WF_GFX9, 0x30, {0}},
    {"gfx909", WF_GFX9, 0x31, {0}},
    {"gfx90c", WF_GFX9, 0x32, {0}},
    {"gfx9-generic", WF_GFX9, 0x51, {0}},
    {"gfx90a", WF_GFX90A, 0x3f, {0}},
    {"gfx942", WF_GFX942, 0x4c, {0}},
    {"gfx940", WF_GFX942, 0x40, {0}},
    {"gfx941", WF_GFX942, 0x4b, {0}},
    {"gfx950", WF_GFX942, 0x4f, {0}},
    {"gfx9-4-generic", WF_GFX942, 0x5f, {0}},
    {"gfx1010", WF_GFX10, 0x33, {0}},
    {"gfx1011", WF_GFX10, 0x34, {0}},
    {"gfx1012", WF_GFX10, 0x35, {0}},
    {"gfx1013", WF_GFX10, 0x42, {0}},
    {"gfx10-1-generic", WF_GFX10, 0x52, {0}},
    {"gfx1030", WF_GFX10, 0x36, {0}},
    {"gfx1031", WF_GFX10, 0x37, {0}},
    {"gfx1032", WF_GFX10, 0x38, {0}},
    {"gfx1033", WF_GFX10, 0x39, {0}},
    {"gfx1034", WF_GFX10, 0x3e, {0}},
    {"gfx1035", WF_GFX10, 0x3d, {0}},
    {"gfx1036", WF_GFX10, 0x45, {0}},
    {"gfx10-3-generic", WF_GFX10, 0x53, {0}},
    {"gfx1100", WF_GFX11, 0x41, {0}},
    {"gfx1101", WF_GFX11, 0x46, {0}},
    {"gfx1102", WF_GFX11, 0x47, {0}},
    {"gfx1103", WF_GFX11, 0x44, {0}},
    {"gfx11-generic", WF_GFX11, 0x54, {0}},
    {"gfx1150", WF_GFX11_5, 0x43, {0}},
    {"gfx1151", WF_GFX11_5, 0x4a, {0}},
    {"gfx1152", WF_GFX11_5, 0x55, {0}},
    {"gfx1153", WF_GFX11_5, 0x58, {0}},
    {"gfx1200", WF_GFX12, 0x48, {0}},
    {"gfx1201", WF_GFX12, 0x4e, {0}},
    {"gfx12-generic", WF_GFX12, 0x59, {0}},
    {"gfx1250", WF_GFX1250, 0x49, {0}},
    {"gfx1251", WF_GFX1250, 0x5a, {0}},
};

static const struct family {
  const char *name, *processor;
  bool has_cumode, has_tgsplit;
} families[WF_FAMILY_COUNT] = {
    [WF_GFX6] = {"gfx6", "gfx600", false, false},
    [WF_GFX7] = {"gfx7", "gfx700", false, false},
    [WF_GFX8] = {"gfx8", "gfx803", false, false},
    [WF_GFX9] = {"gfx9", "gfx900", false, false},
    [WF_GFX90A] = {"gfx90a", "gfx90a", false, true},
    [WF_GFX942] = {"gfx942", "gfx942", false, true},
    [WF_GFX10] = {"gfx10", "gfx1030", true, false},
    [WF_GFX11] = {"gfx11", "gfx1100", true, false},
    [WF_GFX11_5] = {"gfx11.5", "gfx1150", true, false},
    [WF_GFX12] = {"gfx12", "gfx1200", true, false},
    [WF_GFX1250] = {"gfx1250", "gfx1250", false, false},
};

enum { CUMODE, TGSPLIT, PRECISE_MEMORY };
static const char *const features[] = {"cumode", "tgsplit", "precise-memory",
                                       "xnack", "sramecc"};

const char *wf_family_name(wf_family family) {
  return families[family].name;
}

void wf_name_target(wf_target *target) {
  snprintf(target->name, sizeof target->name, "%s%s%s%s", target->processor,
           target->cumode ? "+cumode" : "", target->tgsplit ? "+tgsplit" : "",
           target->precise_memory ? "+precise-memory" : "");
}

wf_target wf_family_target(wf_family family) {
  wf_target target = {.processor = families[family].processor,
                      .family = family};
  wf_name_target(&target);
  return target;
}

bool wf_family_has_cumode(wf_family family) {
  return families[family].has_cumode;
}

bool wf_family_has_tgsplit(wf_family family) {
  return families[family].has_tgsplit;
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

static bool refuse_processor(const char *name, wf_error *error) {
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

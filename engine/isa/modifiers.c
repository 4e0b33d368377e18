// Which families take which modifiers on memory instructions, as llvm-mc has
// it.
#include "isa/modifiers.h"

#include "base/text.h"

#include <string.h>

static const struct {
  const char *name;
  wf_family first, last;
} modifiers[] = {
#define EVERY WF_GFX6, WF_GFX1250
    {"offset", EVERY},
    {"offset0", EVERY},
    {"offset1", EVERY},
    {"glc", WF_GFX6, WF_GFX11_5},
    {"slc", WF_GFX6, WF_GFX11_5},
    {"dlc", WF_GFX10, WF_GFX11_5},
    {"scc", WF_GFX90A, WF_GFX90A},
    {"sc0", WF_GFX942, WF_GFX942},
    {"sc1", WF_GFX942, WF_GFX942},
    {"nt", WF_GFX942, WF_GFX942},
    {"scope", WF_GFX12, WF_GFX1250},
    {"th", WF_GFX12, WF_GFX1250},
    {"scale_offset", WF_GFX1250, WF_GFX1250},
    {"addr64", WF_GFX6, WF_GFX7},
    {"offen", EVERY},
    {"idxen", EVERY},
    {"lds", EVERY},
    {"gds", EVERY},
    {"nv", EVERY},
    {"tfe", EVERY},
    {"lwe", EVERY},
    {"swz", EVERY},
    {"dmask", EVERY},
    {"dim", EVERY},
    {"unorm", EVERY},
    {"da", EVERY},
    {"r128", EVERY},
    {"a16", EVERY},
    {"d16", EVERY},
    {"format", EVERY},
    {"dfmt", EVERY},
    {"nfmt", EVERY},
#undef EVERY
};

static bool family_has(wf_family family, wf_unit unit, int row) {
  // gfx942 renamed these two for vector accesses only.
  if (family == WF_GFX942 && unit != WF_UNIT_SMEM &&
      wf_ends_with(modifiers[row].name, "lc"))
    return false;
  return modifiers[row].first <= family && family <= modifiers[row].last;
}

bool wf_check_modifier(wf_syntax *syntax, wf_unit unit, wf_span name) {
  wf_span plain = name;
  if (wf_span_length(name) > 2 && strncasecmp(name.start, "no", 2) == 0)
    plain.start += 2; // "noglc"
  for (int i = 0; i < WF_COUNT(modifiers); i++)
    if (wf_span_is(plain, modifiers[i].name))
      return family_has(syntax->family, unit, i) ||
             wf_syntax_error(syntax, name.start, "%s has no '%s' here",
                             wf_family_name(syntax->family), modifiers[i].name);
  const char *names[WF_COUNT(modifiers)];
  int count = 0;
  for (int i = 0; i < WF_COUNT(modifiers); i++)
    if (family_has(syntax->family, unit, i))
      names[count++] = modifiers[i].name;
  const char *word = wf_copy_span(syntax, name);
  return wf_syntax_error(syntax, name.start, "unknown modifier '%s'%s", word,
                         wf_suggestion(syntax->arena, word, names, count));
}

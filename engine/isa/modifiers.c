// Which families take which modifiers on memory instructions, as llvm-mc has
// it.
#include "isa/modifiers.h"

#include "base/text.h"

#include <string.h>

static const struct {
  const char *name;
  unsigned needs;
} modifiers[] = {
    {"offset", 0},
    {"offset0", 0},
    {"offset1", 0},
    {"glc", WF_HAS_GLC_SLC},
    {"slc", WF_HAS_GLC_SLC},
    {"dlc", WF_HAS_DLC},
    {"scc", WF_HAS_SCC},
    {"sc0", WF_HAS_SC_BITS},
    {"sc1", WF_HAS_SC_BITS},
    {"nt", WF_HAS_SC_BITS},
    {"scope", WF_HAS_SCOPE},
    {"th", WF_HAS_SCOPE},
    {"scale_offset", WF_HAS_SCALE_OFFSET},
    {"addr64", WF_HAS_ADDR64},
    {"offen", 0},
    {"idxen", 0},
    {"lds", 0},
    {"gds", 0},
    {"nv", 0},
    {"tfe", 0},
    {"lwe", 0},
    {"swz", 0},
    {"dmask", 0},
    {"dim", 0},
    {"unorm", 0},
    {"da", 0},
    {"r128", 0},
    {"a16", 0},
    {"d16", 0},
    {"format", 0},
    {"dfmt", 0},
    {"nfmt", 0},
};

static bool family_has(wf_family family, wf_unit unit, int row) {
  if (modifiers[row].needs == WF_HAS_GLC_SLC && unit != WF_UNIT_SMEM &&
      wf_family_has(family, WF_HAS_SC_BITS))
    return false;
  return wf_family_has(family, modifiers[row].needs);
}

bool wf_check_modifier(wf_syntax *syntax, wf_unit unit, wf_isa_span name) {
  wf_isa_span plain = name;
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

// The places in the code that can implement an effect, and the effects that
// each stands for.
#ifndef WF_PAIRS_SITES_H
#define WF_PAIRS_SITES_H

#include "pairs/demands.h"
#include "pairs/layout.h"
#include "verdict/question.h"

// An access, a barrier, a call, a return, the entry or a mark.
typedef struct wf_code_site {
  wf_effect_kind kind;
  int instruction; // that it is, or is before
  wf_flow_spot spot;
  unsigned spaces; // that it can reach
  wf_end end;      // of an access or a barrier, but for the space
  bool signals, leaves, is_mark;
  wf_instruction_note note;
  wf_indexes effects; // one, unless its label is lost
  wf_indexes merged;  // those that it does as well, though it lacks their label
  // The fences that the source has before it and the code after it, and the
  // other way round.
  wf_indexes overtaken, outlasted;
} wf_code_site;

typedef struct wf_sites {
  WF_LIST(wf_code_site) all; // in the order of the code
  int *of_instruction;       // or -1
  wf_indexes *of_effect;
  // For each effect, the least of those that it shares a site with.
  int *names;
  bool *covered; // it has no site of its own, and needs none
} wf_sites;

// With no effects yet.
wf_sites wf_find_sites(wf_arena *arena, const wf_layout *layout,
                       const wf_labels *labels);
bool wf_site_fits(const wf_code_site *site, const wf_effect *effect);

#endif

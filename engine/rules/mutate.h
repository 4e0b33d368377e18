// Every small change to a design that matters on one target, for testing the
// oracles: they should reject what is weaker, and accept what is stronger.
#ifndef WF_RULES_MUTATE_H
#define WF_RULES_MUTATE_H

#include "isa/target.h"
#include "rules/design.h"

typedef enum wf_mutation {
  WF_MUTATION_DROP_WAIT,    // a counter of a wait, a `retire`, or a pseudo
  WF_MUTATION_RAISE_COUNT,  // by one
  WF_MUTATION_DROP_CACHE,   // an invalidate or a write-back
  WF_MUTATION_NARROW_CACHE, // its scope, by one level
  WF_MUTATION_DROP_BIT,     // of an access, or a level of its scope:
  WF_MUTATION_NARROW_RULE,  // it no longer applies at its narrowest scope
  WF_MUTATION_SETTING,      // of waitcnt insertion
  WF_MUTATION_STRENGTHEN,
  WF_MUTATION_COUNT
} wf_mutation;

typedef struct wf_design_mutant {
  const wf_design *design; // for that target alone
  wf_mutation mutation;
  int rule;                // its number (wf_design_rule), or -1
  const char *description; // "gfx7-invalidate: drop buffer_wbinvl1_vol"
} wf_design_mutant;

typedef WF_LIST(wf_design_mutant) wf_design_mutants;

wf_design_mutants wf_mutate_design(wf_arena *arena, const wf_design *design,
                                   const wf_target *target);

#endif

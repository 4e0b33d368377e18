// What each pass of the engine is given.
#ifndef WF_SELECT_LOWERING_H
#define WF_SELECT_LOWERING_H

#include "rules/table.h"

// A design specialized for a target, as each pass is given it.
typedef struct wf_lowering {
  wf_target target;
  const wf_design *design;
  wf_facts facts;      // the target's
  uint64_t *rule_uses; // by each rule's number
  bool harden_softwaits;
  bool scalarize; // every uniform load, whatever the rules say
} wf_lowering;

// Whether the rule applies, which counts as a use.
static inline bool wf_use_rule(const wf_lowering *lowering, const wf_rule *rule,
                               const wf_facts *facts) {
  bool applies = wf_when_holds(&rule->when, facts);
  lowering->rule_uses[rule->number] += applies;
  return applies;
}

#endif

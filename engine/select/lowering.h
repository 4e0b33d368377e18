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
  bool inlines;   // whatever the form of the program
  bool scalarize; // every uniform load, whatever the rules say
} wf_lowering;

typedef struct wf_applying {
  const wf_rule *items[WF_RULE_LIMIT];
  int count;
} wf_applying;

// The rules that hold and are not overridden, but for those that set a scope.
// Each that has some effect here counts as used.
void wf_apply_rules(const wf_lowering *lowering, wf_table table,
                    wf_rule_place place, const wf_facts *facts,
                    wf_applying *applying);
// The last rule of the legalizer that holds and sets a scope, or NULL.
const wf_rule *wf_find_scope_rule(const wf_lowering *lowering,
                                  const wf_facts *facts);
bool wf_has_rules_at(const wf_lowering *lowering, wf_rule_place place);

#endif

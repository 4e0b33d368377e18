// Instruction selection: a thread as machine IR, by the ABI of program/abi.h.
#ifndef WF_SELECT_SELECT_H
#define WF_SELECT_SELECT_H

#include "isa/assembly.h"
#include "rules/table.h"
#include "select/machine.h"

// A design specialized for a target, as each pass is given it.
typedef struct wf_lowering {
  wf_target target;
  const wf_design *design;
  wf_facts facts;      // the target's
  uint64_t *rule_uses; // by each rule's number
  bool harden_softwaits;
} wf_lowering;

// Whether the rule applies, which counts as a use.
static inline bool wf_use_rule(const wf_lowering *lowering, const wf_rule *rule,
                               const wf_facts *facts) {
  bool applies = wf_when_holds(&rule->when, facts);
  lowering->rule_uses[rule->number] += applies;
  return applies;
}

// A family's opcodes, looked up once.
typedef struct wf_select_spelling wf_select_spelling;
const wf_select_spelling *wf_new_spelling(wf_arena *arena, wf_family family);

// Fills in all of `kernel` but its name and its instructions. An instruction's
// `origin` is 1 more than the index of its statement, or 0.
bool wf_select(const wf_lowering *lowering, const wf_select_spelling *spelling,
               wf_arena *arena, const wf_program *program, int thread,
               wf_machine_function *function, wf_function *kernel,
               wf_error *error);

#endif

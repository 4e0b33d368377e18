// Finds the rules that apply, for every pass.
#include "select/lowering.h"

static bool has_due_step(const wf_rule_steps *steps, const wf_facts *facts) {
  for (int i = 0; i < steps->count; i++)
    if (wf_when_holds(&steps->items[i].when, facts))
      return true;
  return false;
}

// An overriding rule counts as used only if it takes another one out.
static void drop_overridden(const wf_lowering *lowering,
                            wf_applying *applying) {
  const wf_applying all = *applying;
  applying->count = 0;
  for (int i = 0; i < all.count; i++) {
    bool stays = true;
    for (int j = 0; j < all.count; j++)
      if (wf_overrides(all.items[j], all.items[i]->name)) {
        lowering->rule_uses[all.items[j]->number]++;
        stays = false;
      }
    if (stays)
      applying->items[applying->count++] = all.items[i];
  }
}

void wf_apply_rules(const wf_lowering *lowering, wf_table table,
                    wf_rule_place place, const wf_facts *facts,
                    wf_applying *applying) {
  const wf_rules *rules = &lowering->design->rules[table];
  assert(rules->count <= WF_RULE_LIMIT);
  bool overrides = false;
  applying->count = 0;
  for (int i = 0; i < rules->count; i++) {
    const wf_rule *rule = &rules->items[i];
    if (wf_when_holds(&rule->when, facts) && rule->place == place &&
        !rule->sets_scope) {
      applying->items[applying->count++] = rule;
      overrides |= rule->overrides.count > 0;
    }
  }
  if (overrides)
    drop_overridden(lowering, applying);
  for (int i = 0; i < applying->count; i++) {
    const wf_rule *rule = applying->items[i];
    lowering->rule_uses[rule->number] += wf_rule_changes(rule) ||
                                         has_due_step(&rule->before, facts) ||
                                         has_due_step(&rule->after, facts);
  }
}

const wf_rule *wf_find_scope_rule(const wf_lowering *lowering,
                                  const wf_facts *facts) {
  const wf_rules *rules = &lowering->design->rules[WF_TABLE_LEGALIZER];
  for (int i = rules->count - 1; i >= 0; i--)
    if (rules->items[i].sets_scope &&
        wf_when_holds(&rules->items[i].when, facts)) {
      lowering->rule_uses[rules->items[i].number]++;
      return &rules->items[i];
    }
  return NULL;
}

bool wf_has_rules_at(const wf_lowering *lowering, wf_rule_place place) {
  const wf_rules *rules = &lowering->design->rules[WF_TABLE_WAITCNT];
  for (int i = 0; i < rules->count; i++)
    if (rules->items[i].place == place)
      return true;
  return false;
}

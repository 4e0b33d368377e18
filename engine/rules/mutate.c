// Mutants start from the design as specialized for the target, so that no two
// differ only in the name of a counter.
#include "rules/mutate.h"

#include "rules/table.h"

typedef struct mutator {
  wf_arena *arena;
  const wf_design *design;
  wf_family family;
  wf_design_mutants mutants;
  // The rule being changed, or NULL.
  const wf_rule *rule;
  int table, index;
} mutator;

// Returns a copy of the design, for the caller to change.
static wf_design *add_mutant(mutator *m, wf_mutation mutation,
                             const char *change) {
  wf_design *copy = wf_copy_design(m->arena, m->design);
  *WF_PUSH(m->arena, &m->mutants) = (wf_design_mutant){
      .design = copy,
      .mutation = mutation,
      .rule = m->rule ? m->rule->number : -1,
      .description = wf_format(m->arena, "%s: %s",
                               m->rule ? m->rule->name : "waitcnt", change)};
  return copy;
}

static wf_rule *change_rule(mutator *m, wf_mutation mutation,
                            const char *change) {
  return &add_mutant(m, mutation, change)->rules[m->table].items[m->index];
}

// With no `replacement`, drops the step.
static void change_step(mutator *m, wf_mutation mutation,
                        const wf_rule_steps *steps, int index,
                        const wf_rule_step *replacement) {
  const char *old = wf_spell_step(m->arena, &steps->items[index]);
  wf_rule *rule = change_rule(
      m, mutation,
      replacement ? wf_format(m->arena, "%s for %s",
                              wf_spell_step(m->arena, replacement), old)
                  : wf_format(m->arena, "drop %s", old));
  wf_rule_steps *copy =
      steps == &m->rule->before ? &rule->before : &rule->after;
  assert(copy->count == steps->count && index < copy->count);
  if (replacement) {
    copy->items[index] = *replacement;
    return;
  }
  for (copy->count--; index < copy->count; index++)
    copy->items[index] = copy->items[index + 1];
}

static void mutate_wait(mutator *m, const wf_rule_steps *steps, int index) {
  const wf_rule_step *step = &steps->items[index];
  for (unsigned left = step->wait.counters; left;) {
    int counter = wf_take_bit(&left);
    wf_rule_step changed = *step;
    changed.wait.counters &= (uint16_t)~(1U << counter);
    change_step(m, WF_MUTATION_DROP_WAIT, steps, index,
                changed.wait.counters ? &changed : NULL);
    changed = *step;
    changed.wait.count[counter]++;
    change_step(m, WF_MUTATION_RAISE_COUNT, steps, index, &changed);
  }
  wf_rule_step hard = *step;
  hard.kind = WF_RULE_STEP_WAIT;
  if (step->kind == WF_RULE_STEP_SOFT_WAIT && step->wait.counters)
    change_step(m, WF_MUTATION_STRENGTHEN, steps, index, &hard);
}

// gfx942 spells a level in two bits, and gfx12 in `scope`.
static int level_of(wf_cache_bits bits) {
  return bits.scope + !!(bits.bits & WF_BIT_SC0) +
         2 * !!(bits.bits & WF_BIT_SC1);
}

static wf_cache_bits at_level(const mutator *m, int level) {
  assert(WF_SCOPE_CU <= level && level <= WF_SCOPE_SYS);
  if (!wf_family_has(m->family, WF_HAS_SC_BITS))
    return (wf_cache_bits){.scope = (uint8_t)level};
  return (wf_cache_bits){.bits = (level & 1 ? WF_BIT_SC0 : 0U) |
                                 (level & 2 ? WF_BIT_SC1 : 0U)};
}

static void mutate_cache_action(mutator *m, const wf_rule_steps *steps,
                                int index) {
  wf_rule_step changed = steps->items[index];
  int level = level_of(changed.bits);
  change_step(m, WF_MUTATION_DROP_CACHE, steps, index, NULL);
  if (level) {
    changed.bits = at_level(m, level - 1);
    change_step(m, WF_MUTATION_NARROW_CACHE, steps, index, &changed);
  }
  if (level && level < WF_SCOPE_SYS) {
    changed.bits = at_level(m, level + 1);
    change_step(m, WF_MUTATION_STRENGTHEN, steps, index, &changed);
  }
}

static void mutate_steps(mutator *m, const wf_rule_steps *steps) {
  for (int i = 0; i < steps->count; i++) {
    wf_rule_step_kind kind = steps->items[i].kind;
    if (kind == WF_RULE_STEP_WAIT || kind == WF_RULE_STEP_SOFT_WAIT)
      mutate_wait(m, steps, i);
    else if (kind == WF_RULE_STEP_CACHE)
      mutate_cache_action(m, steps, i);
    else
      change_step(m, WF_MUTATION_DROP_WAIT, steps, i, NULL);
  }
}

static void change_bits(mutator *m, wf_mutation mutation, wf_cache_bits bits) {
  const char *old = wf_spell_cache_bits(m->arena, m->rule->bits);
  change_rule(m, mutation,
              wf_has_cache_bits(bits)
                  ? wf_format(m->arena, "%s for %s",
                              wf_spell_cache_bits(m->arena, bits), old)
                  : wf_format(m->arena, "drop %s", old))
      ->bits = bits;
}

static void mutate_bits(mutator *m) {
  const wf_cache_bits bits = m->rule->bits;
  for (unsigned left = bits.bits; left;) {
    wf_cache_bits fewer = bits;
    fewer.bits &= ~(1U << wf_take_bit(&left));
    change_bits(m, WF_MUTATION_DROP_BIT, fewer);
  }
  wf_cache_bits changed = bits;
  changed.nontemporal = false;
  if (bits.nontemporal)
    change_bits(m, WF_MUTATION_DROP_BIT, changed);
  changed = bits;
  changed.scope = (uint8_t)(bits.scope - 1);
  if (bits.scope)
    change_bits(m, WF_MUTATION_DROP_BIT, changed);
  changed.scope = (uint8_t)(bits.scope + 1);
  if (bits.scope && bits.scope < WF_SCOPE_SYS)
    change_bits(m, WF_MUTATION_STRENGTHEN, changed);
}

// With one scope left, this would be the same as dropping all that it does.
static void narrow_rule(mutator *m) {
  const unsigned all = wf_all_values(WF_FACT_SCOPE);
  unsigned scopes = 0;
  for (int i = 0; i < m->rule->when.count; i++)
    scopes |= all & ~m->rule->when.items[i].refused[WF_FACT_SCOPE];
  if (scopes == all || __builtin_popcount(scopes) < 2)
    return;
  int scope = wf_take_bit(&scopes);
  wf_rule *rule = change_rule(
      m, WF_MUTATION_NARROW_RULE,
      wf_format(m->arena, "not at %s scope", wf_scope_name((wf_scope)scope)));
  for (int i = 0; i < rule->when.count; i++)
    rule->when.items[i].refused[WF_FACT_SCOPE] |= 1U << scope;
}

static bool emits(const wf_rule_steps *steps, int action) {
  for (int i = 0; i < steps->count; i++) {
    const wf_rule_step *step = &steps->items[i];
    if (step->pseudo
            ? emits(&step->pseudo->becomes, action)
            : step->kind == WF_RULE_STEP_CACHE && step->action == action)
      return true;
  }
  return false;
}

static bool can_occur(const mutator *m, int booked) {
  if (booked >= WF_CACHE_ACTION_COUNT)
    return wf_family_has_booked(m->family, booked);
  for (int table = 0; table < WF_TABLE_COUNT; table++)
    for (int i = 0; i < m->design->rules[table].count; i++) {
      const wf_rule *rule = &m->design->rules[table].items[i];
      if (emits(&rule->before, booked) || emits(&rule->after, booked))
        return true;
    }
  return false;
}

static void turn_on(mutator *m, int shorthand, const char *change) {
  const wf_rules *rules = &m->design->rules[WF_TABLE_WAITCNT];
  if (rules->count < WF_RULE_LIMIT &&
      wf_find_rule(rules, wf_shorthand_words[shorthand]) < 0)
    wf_set_shorthand(m->arena, add_mutant(m, WF_MUTATION_SETTING, change),
                     shorthand, true, (wf_site){.file = ""});
}

static void mutate_settings(mutator *m) {
  const wf_design *design = m->design;
  for (int booked = 0; booked < WF_BOOKED_COUNT; booked++)
    if (design->counters[booked] && can_occur(m, booked))
      add_mutant(
          m, WF_MUTATION_SETTING,
          wf_format(m->arena, "%s is not counted", wf_booked_name(booked)))
          ->counters[booked] = 0;
  if (wf_counter_limit(m->family, WF_XCNT))
    turn_on(m, WF_OVERWRITE_RETIRES_XCNT, "an overwrite retires xcnt");
  if (wf_family_has(m->family, WF_HAS_FLAT) &&
      !wf_engine_family_of(m->family)->results_in_any_order)
    turn_on(m, WF_OVERWRITE_IGNORES_FLAT, "an overwrite ignores flat loads");
  for (int i = 0; i < design->pseudos.count; i++)
    if (design->pseudos.items[i].consumed == WF_AT_FIXED_POINT)
      add_mutant(m, WF_MUTATION_SETTING,
                 wf_format(m->arena, "%s is consumed at the first visit",
                           design->pseudos.items[i].name))
          ->pseudos.items[i]
          .consumed = WF_AT_FIRST_VISIT;
  if (design->soft_waits_consumed == WF_AT_FIXED_POINT)
    add_mutant(m, WF_MUTATION_SETTING,
               "soft waits are consumed at the first visit")
        ->soft_waits_consumed = WF_AT_FIRST_VISIT;
  if (design->soft_waits_consumed != WF_CONSUMED_NEVER)
    add_mutant(m, WF_MUTATION_STRENGTHEN, "soft waits are kept")
        ->soft_waits_consumed = WF_CONSUMED_NEVER;
}

wf_design_mutants wf_mutate_design(wf_arena *arena, const wf_design *design,
                                   const wf_target *target) {
  mutator m = {.arena = arena,
               .design = wf_specialize_design(arena, design, target),
               .family = target->family};
  for (m.table = 0; m.table < WF_TABLE_COUNT; m.table++)
    for (m.index = 0; m.index < m.design->rules[m.table].count; m.index++) {
      m.rule = &m.design->rules[m.table].items[m.index];
      mutate_steps(&m, &m.rule->before);
      mutate_bits(&m);
      mutate_steps(&m, &m.rule->after);
      narrow_rule(&m);
    }
  m.rule = NULL;
  mutate_settings(&m);
  return m.mutants;
}

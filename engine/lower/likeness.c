// A design sees an instruction only through its conditions. What a condition
// asks of the instruction's surroundings is left open, so the hash has every
// pattern that some surroundings could make match.
#include "lower/likeness.h"

#include <xxhash.h>

enum {
  SURROUNDINGS = (WF_BLOCK_FACTS & ~WF_TARGET_FACTS) | 1 << WF_FACT_CLOBBERED |
                 1 << WF_FACT_AFTER_ACQUIRE
};

static void mix(uint64_t *hash, uint64_t word) {
  *hash = (*hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  *hash ^= *hash >> 29;
}

static bool looks_around(const wf_pattern *pattern) {
  bool looks = pattern->looks_back;
  for (unsigned left = SURROUNDINGS; left;)
    looks |= pattern->refused[wf_take_bit(&left)] != 0;
  return looks;
}

// The facts of the surroundings are unset, so that no pattern refuses them.
static void mix_condition(uint64_t *hash, const wf_when *when,
                          const wf_facts *facts) {
  uint64_t open = 0;
  bool holds = false;
  for (int i = 0; i < when->count; i++) {
    const wf_pattern *pattern = &when->items[i];
    if (pattern->looks_back)
      mix(hash, wf_clashes(pattern->refused + WF_FACT_SLOTS, facts));
    if (wf_clashes(pattern->refused, facts))
      continue;
    if (looks_around(pattern))
      mix(&open, (uint64_t)i + 2);
    else
      holds = true;
  }
  mix(hash, holds ? 1 : open);
}

static void mix_steps(uint64_t *hash, const wf_rule_steps *steps,
                      const wf_facts *facts) {
  for (const wf_rule_step *step = steps->items;
       step < steps->items + steps->count; step++) {
    mix_condition(hash, &step->when, facts);
    for (unsigned left = step->pseudo ? step->pseudo->operands : 0; left;)
      mix(hash, facts->bit[wf_take_bit(&left)]);
  }
}

static void mix_rules(uint64_t *hash, const wf_design *design,
                      const wf_facts *facts) {
  for (wf_table table = WF_TABLE_LEGALIZER; table < WF_TABLE_COUNT; table++)
    for (int i = 0; i < design->rules[table].count; i++) {
      const wf_rule *rule = &design->rules[table].items[i];
      mix_condition(hash, &rule->when, facts);
      if (!wf_when_holds(&rule->when, facts))
        continue;
      mix_steps(hash, &rule->before, facts);
      mix_steps(hash, &rule->after, facts);
    }
  for (int i = 0; i < design->pseudos.count; i++)
    mix_condition(hash, &design->pseudos.items[i].until, facts);
}

// A rule may give it another scope before the others see it.
static void mix_instruction(uint64_t *hash, const wf_lowering *lowering,
                            wf_machine_instruction instruction) {
  const wf_rules *rules = &lowering->design->rules[WF_TABLE_LEGALIZER];
  const wf_access *access = &instruction.access;
  wf_facts facts = lowering->facts;
  mix(hash, instruction.kind);
  if (!wf_add_machine_facts(&instruction, &facts))
    return;
  const unsigned shape[] = {
      access->operation, access->unit,       access->spaces,
      access->is_async,  access->leaves_lds, (unsigned)instruction.write_count};
  mix(hash, XXH3_64bits(shape, sizeof shape));
  mix_rules(hash, lowering->design, &facts);
  for (int i = 0; i < rules->count; i++) {
    wf_facts changed = facts;
    if (!rules->items[i].sets_scope ||
        !wf_when_holds(&rules->items[i].when, &facts))
      continue;
    instruction.access.scope = rules->items[i].scope;
    wf_add_machine_facts(&instruction, &changed);
    mix_rules(hash, lowering->design, &changed);
  }
}

// Selection has run in one place only, which says nothing of the others.
static bool may_be_selected_otherwise(const wf_lowering *lowering,
                                      const wf_statement *statement) {
  const wf_rules *rules = &lowering->design->rules[WF_TABLE_SELECT];
  wf_facts facts = lowering->facts;
  wf_set_fact(&facts, WF_FACT_POINTER, statement->pointer);
  for (const wf_rule *rule = rules->items; rule < rules->items + rules->count;
       rule++)
    for (int i = 0; i < rule->when.count; i++)
      if ((looks_around(&rule->when.items[i]) || rule->before.count ||
           rule->after.count) &&
          !wf_clashes(rule->when.items[i].refused, &facts))
        return true;
  return false;
}

// What it makes `clobbered` and `after-acquire` say of later statements.
static void mix_history(uint64_t *hash, const wf_rules *rules,
                        const wf_statement *statement) {
  for (const wf_rule *rule = rules->items; rule < rules->items + rules->count;
       rule++)
    for (int i = 0; i < rule->when.count; i++)
      if (looks_around(&rule->when.items[i]))
        mix(hash, statement->pointer << 2 |
                      (statement->ordering > WF_UNORDERED ? 2U : 0U) |
                      (wf_acquires(statement->ordering) ||
                       wf_acquires(statement->failure_ordering)));
}

uint64_t wf_hash_likeness(const wf_lowering *lowering,
                          const wf_statement *statement,
                          const wf_machine_function *selected) {
  uint64_t hash = 0, words[WF_MAX_STATEMENT_WORDS];
  if (may_be_selected_otherwise(lowering, statement))
    hash = XXH3_64bits(words, (size_t)wf_pack_statement(statement, words) *
                                  sizeof *words);
  mix_history(&hash, &lowering->design->rules[WF_TABLE_SELECT], statement);
  for (int b = 0; b < selected->blocks.count; b++) {
    const wf_machine_instructions *body =
        &selected->blocks.items[b].instructions;
    for (int i = 0; i < body->count; i++)
      if (body->items[i]->origin && !body->items[i]->access.invariant)
        mix_instruction(&hash, lowering, *body->items[i]);
  }
  return hash;
}

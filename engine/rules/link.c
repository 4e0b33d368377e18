// Checks a whole design: pseudos exist and test only their operands, and no
// family is given an instruction or a bit that it lacks.
#include "rules/reader.h"

static bool check_families(wf_design_reader *reader, wf_site site,
                           unsigned reached, unsigned having,
                           const char *what) {
  unsigned lacking = reached & ~having;
  return !lacking ||
         WF_FAIL_AT_SITE(reader->error, site,
                         "%s has no '%s'; leave it out with 'family' in the "
                         "condition",
                         wf_family_name((wf_family)wf_take_bit(&lacking)),
                         what);
}

static bool refuse_pseudo(wf_design_reader *reader, const wf_rule_step *step) {
  const wf_design *design = reader->design;
  int count = WF_STEP_WORD_COUNT;
  const char **words =
      WF_NEW(reader->arena, const char *, count + design->pseudos.count);
  wf_step_words(words);
  for (int i = 0; i < design->pseudos.count; i++)
    words[count++] = design->pseudos.items[i].name;
  return WF_FAIL_AT_SITE(
      reader->error, step->site, "unknown step or pseudo '%s'%s", step->name,
      wf_suggestion(reader->arena, step->name, words, count));
}

static bool check_cache_step(wf_design_reader *reader, const wf_rule_step *step,
                             unsigned families) {
  const wf_rule_cache_action *action = &wf_cache_actions[step->action];
  unsigned having = wf_cache_action_families(step->action) &
                    wf_cache_bits_families(step->bits);
  // Only these take operands, and then only those that give their scope.
  if (wf_has_cache_bits(step->bits))
    having &= wf_families_with(WF_HAS_SC_BITS) | wf_families_with(WF_HAS_SCOPE);
  if (step->bits.nontemporal || step->bits.bits & WF_BIT_NT ||
      (wf_has_cache_bits(step->bits) && wf_starts_with(action->name, "s_")))
    having = 0;
  return check_families(reader, step->site, families, having,
                        wf_spell_step(reader->arena, step));
}

static bool check_steps(wf_design_reader *reader, const wf_rule_steps *steps,
                        unsigned reached) {
  for (int i = 0; i < steps->count; i++) {
    const wf_rule_step *step = &steps->items[i];
    bool is_cache =
        step->kind == WF_RULE_STEP_CACHE || step->kind == WF_RULE_STEP_PAD;
    if (!is_cache && step->kind != WF_RULE_STEP_PSEUDO)
      continue;
    unsigned families = reached & wf_when_families(&step->when);
    if (is_cache) {
      if (!check_cache_step(reader, step, families))
        return false;
      continue;
    }
    const wf_pseudo *pseudo = wf_find_pseudo(reader->design, step->name);
    if (!pseudo)
      return refuse_pseudo(reader, step);
    if (!check_steps(reader, &pseudo->becomes, families))
      return false;
  }
  return true;
}

// Why one of the rule's keys would have no effect, or NULL.
static const char *find_misfit(const wf_design *design, const wf_rule *rule) {
  if (rule->sets_scope &&
      (rule->before.count || rule->after.count || rule->overrides.count ||
       wf_has_cache_bits(rule->bits)))
    return "sets a scope, and so can do nothing else";
  if (rule->place == WF_AT_ENTRY && rule->before.count)
    return "is at the entry, where nothing comes 'before'";
  if (rule->place != WF_AT_INSTRUCTION && rule->assumes)
    return "has 'assumes', which takes an access";
  if (rule->place == WF_AT_JOIN && rule->leaves)
    return "has 'leaves', but a join has no wait of its own";
  for (int i = 0; i < rule->after.count; i++)
    if (rule->after.items[i].kind == WF_RULE_STEP_PAD)
      return "pads after a join; paths differ only 'before' it";
  for (int i = 0; i < rule->before.count; i++)
    if (rule->before.items[i].kind == WF_RULE_STEP_PAD &&
        !design->counters[rule->before.items[i].action])
      return "pads with an action that 'counters' does not count";
  return NULL;
}

static bool check_rule(wf_design_reader *reader, const wf_rule *rule) {
  unsigned families = wf_when_families(&rule->when);
  const char *misfit = find_misfit(reader->design, rule);
  if (misfit)
    return WF_FAIL_AT_SITE(reader->error, rule->site, "rule '%s' %s",
                           rule->name, misfit);
  if (!families)
    return WF_FAIL_AT_SITE(reader->error, rule->site,
                           "rule '%s' applies to no target: its families lack "
                           "its modes",
                           rule->name);
  return check_families(reader, rule->bits_site, families,
                        wf_cache_bits_families(rule->bits),
                        wf_spell_cache_bits(reader->arena, rule->bits)) &&
         check_steps(reader, &rule->before, families) &&
         check_steps(reader, &rule->after, families);
}

static bool check_operands(wf_design_reader *reader, const wf_pseudo *pseudo) {
  unsigned known = pseudo->operands | WF_FUNCTION_FACTS;
  for (int i = 0; i < pseudo->becomes.count; i++) {
    const wf_rule_step *step = &pseudo->becomes.items[i];
    for (int j = 0; j < step->when.count; j++)
      for (int fact = 0; fact < WF_FACT_COUNT; fact++)
        if (step->when.items[j].refused[fact] && !(known >> fact & 1))
          return WF_FAIL_AT_SITE(reader->error, step->site,
                                 "this step depends on '%s', which is not "
                                 "among the operands of '%s'",
                                 wf_fact_name((wf_fact)fact), pseudo->name);
  }
  return true;
}

static int count_steps(const wf_design *design, const wf_rule_steps *steps) {
  int count = steps->count;
  for (int i = 0; i < steps->count; i++) {
    const char *name = steps->items[i].name;
    const wf_pseudo *pseudo = name ? wf_find_pseudo(design, name) : NULL;
    count += pseudo ? pseudo->becomes.count : 0;
  }
  return count;
}

bool wf_link_design(wf_design_reader *reader) {
  wf_design *design = reader->design;
  for (int i = 0; i < design->pseudos.count; i++)
    if (!check_operands(reader, &design->pseudos.items[i]))
      return false;
  for (int table = 0, number = 0, steps = 0; table < WF_TABLE_COUNT; table++)
    for (int i = 0; i < design->rules[table].count; i++) {
      wf_rule *rule = &design->rules[table].items[i];
      rule->number = number++;
      steps += count_steps(design, &rule->before) +
               count_steps(design, &rule->after);
      if (i == WF_RULE_LIMIT)
        return WF_FAIL_AT_SITE(reader->error, rule->site,
                               "past the limit of %d entries in a table",
                               WF_RULE_LIMIT);
      if (steps > WF_DESIGN_STEP_LIMIT)
        return WF_FAIL_AT_SITE(reader->error, rule->site,
                               "past the limit of %d steps in a design, "
                               "counting each use of a pseudo in full",
                               WF_DESIGN_STEP_LIMIT);
      if (!check_rule(reader, rule))
        return false;
    }
  return true;
}

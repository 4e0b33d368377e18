// Looks into a design, copies it, and specializes it for a target.
#include "rules/table.h"

#include <assert.h>
#include <strings.h>

const char *const wf_promise_words[] = {"precise", "soft-wait-purity", NULL};
const char *const wf_becomes_words[] = {"scalar", "plain", NULL};
const char *const wf_consumed_words[] = {"fixed-point", "first-visit", "never",
                                         NULL};

const char *const wf_switch_words[] = {"flush-before-loops",
                                       "join-dmas-by-position",
                                       "alias-data-hides-dma",
                                       "scalar-wait-retires-xcnt",
                                       "full-count-retires",
                                       "dma-covers-one-lane",
                                       "count-retires-flat",
                                       "first-store-stands-for-array",
                                       NULL};
const char *const wf_shorthand_words[] = {"overwrite-ignores-flat",
                                          "overwrite-retires-xcnt", NULL};
const char *const wf_place_words[] = {"instruction", "join", "entry", NULL};
const char *const wf_assumes_words[] = {"result-in-order", "sources-retired",
                                        NULL};
static_assert(WF_COUNT(wf_consumed_words) == WF_CONSUMED_NEVER + 2,
              "a word for each");
static_assert(WF_COUNT(wf_switch_words) == WF_SWITCH_COUNT + 1,
              "a word for each");

const char *wf_table_name(wf_table table) {
  static const char *const names[] = {"select", "legalizer", "waitcnt"};
  static_assert(WF_COUNT(names) == WF_TABLE_COUNT, "a name for each");
  assert(table < WF_TABLE_COUNT);
  return names[table];
}

const char *wf_booked_name(int booked) {
  assert(0 <= booked && booked < WF_BOOKED_COUNT);
  if (booked < WF_CACHE_ACTION_COUNT)
    return wf_cache_actions[booked].name;
  return booked == WF_BOOKED_GLOBAL_DMA ? "global-dma" : "buffer-dma";
}

bool wf_family_has_booked(wf_family family, int booked) {
  if (booked < WF_CACHE_ACTION_COUNT)
    return wf_engine_family_of(family)->cache_actions >> booked & 1;
  return wf_family_has(family, WF_HAS_LDS_DMA);
}

const char *wf_design_name(const wf_design *design) {
  return design->name;
}

const char *wf_design_description(const wf_design *design) {
  return design->description ? design->description : "";
}

const char *wf_design_text(const wf_design *design) {
  return design->text;
}

unsigned wf_design_promises(const wf_design *design) {
  return design->promises;
}

int wf_design_rule_count(const wf_design *design) {
  int count = 0;
  for (int table = 0; table < WF_TABLE_COUNT; table++)
    count += design->rules[table].count;
  return count;
}

wf_rule_label wf_design_rule(const wf_design *design, int number) {
  int table = 0;
  for (; number >= design->rules[table].count; table++) {
    number -= design->rules[table].count;
    assert(table + 1 < WF_TABLE_COUNT);
  }
  const wf_rule *rule = &design->rules[table].items[number];
  return (wf_rule_label){.table = wf_table_name((wf_table)table),
                         .name = rule->name,
                         .file = rule->site.file,
                         .line = rule->site.line,
                         .source = rule->source,
                         .is_added = rule->is_added};
}

wf_pseudo *wf_find_pseudo(const wf_design *design, const char *name) {
  for (int i = 0; i < design->pseudos.count; i++)
    if (!strcasecmp(design->pseudos.items[i].name, name))
      return &design->pseudos.items[i];
  return NULL;
}

int wf_find_rule(const wf_rules *rules, const char *name) {
  for (int i = 0; i < rules->count; i++)
    if (!strcasecmp(rules->items[i].name, name))
      return i;
  return -1;
}

bool wf_overrides(const wf_rule *rule, const char *name) {
  for (int i = 0; i < rule->overrides.count; i++)
    if (!strcasecmp(rule->overrides.items[i], name))
      return true;
  return false;
}

void wf_set_shorthand(wf_arena *arena, wf_design *design, int shorthand,
                      bool on, wf_site site) {
  static const struct {
    const char *instructions;
    unsigned assumes;
  } meanings[] = {
      [WF_OVERWRITE_IGNORES_FLAT] = {"flat", WF_ASSUMES_RESULT_IN_ORDER},
      [WF_OVERWRITE_RETIRES_XCNT] = {"buffer..image",
                                     WF_ASSUMES_SOURCES_RETIRED}};
  wf_rules *rules = &design->rules[WF_TABLE_WAITCNT];
  int index = wf_find_rule(rules, wf_shorthand_words[shorthand]);
  rules->count -= index >= 0;
  for (; index >= 0 && index < rules->count; index++)
    rules->items[index] = rules->items[index + 1];
  if (!on)
    return;
  wf_pattern *pattern = WF_NEW(arena, wf_pattern, 1);
  pattern->refused[WF_FACT_INSTRUCTION] =
      wf_all_values(WF_FACT_INSTRUCTION) &
      ~wf_fact_values(WF_FACT_INSTRUCTION, meanings[shorthand].instructions);
  *WF_PUSH(arena, rules) = (wf_rule){.name = wf_shorthand_words[shorthand],
                                     .site = site,
                                     .when = {pattern, 1, 1},
                                     .assumes = meanings[shorthand].assumes};
}

#define UNSHARE(arena, list)                                                   \
  ((list)->items = WF_COPY(arena, (list)->items, (list)->count),               \
   (list)->capacity = (list)->count)

wf_design *wf_copy_design(wf_arena *arena, const wf_design *design) {
  wf_design *copy = WF_COPY(arena, design, 1);
  for (int table = 0; table < WF_TABLE_COUNT; table++) {
    wf_rules *rules = &copy->rules[table];
    UNSHARE(arena, rules);
    for (int i = 0; i < rules->count; i++) {
      UNSHARE(arena, &rules->items[i].when);
      UNSHARE(arena, &rules->items[i].before);
      UNSHARE(arena, &rules->items[i].after);
    }
  }
  UNSHARE(arena, &copy->pseudos);
  for (int i = 0; i < copy->pseudos.count; i++)
    UNSHARE(arena, &copy->pseudos.items[i].becomes);
  return copy;
}

typedef struct specializer {
  wf_arena *arena;
  const wf_design *general;
  wf_design *design;
  wf_family family;
  wf_facts facts;
} specializer;

static wf_when specialize_when(const specializer *s, wf_when when) {
  wf_when left = {0};
  for (int i = 0; i < when.count; i++)
    if (wf_matches(&when.items[i], &s->facts))
      *WF_PUSH(s->arena, &left) = when.items[i];
  return left;
}

static const wf_pseudo *specialize_pseudo(specializer *s, const char *name);

// NULL for a step that is no one instruction, or one that the family lacks.
static const char *opcode_of(wf_family family, const wf_rule_step *step) {
  const wf_engine_family *believed = wf_engine_family_of(family);
  if (step->kind == WF_RULE_STEP_CACHE || step->kind == WF_RULE_STEP_PAD)
    return wf_cache_actions[step->action].name;
  if (step->kind == WF_RULE_STEP_SCHEDULING_MODE)
    return believed->has_scheduling_mode ? "s_setreg_imm32_b32" : NULL;
  return step->kind == WF_RULE_STEP_WAIT_ALU ? believed->alu_wait : NULL;
}

static wf_rule_steps specialize_steps(specializer *s, wf_rule_steps steps,
                                      const char *rule) {
  wf_rule_steps left = {0};
  for (int i = 0; i < steps.count; i++) {
    wf_rule_step step = steps.items[i];
    step.rule = rule;
    step.when = specialize_when(s, step.when);
    step.wait = wf_native_wait(s->family, step.wait);
    if (!step.when.count ||
        (steps.items[i].wait.counters && !step.wait.counters))
      continue;
    const char *opcode = opcode_of(s->family, &step);
    if (opcode)
      step.opcode = wf_opcode_named(s->arena, opcode);
    else if (step.kind == WF_RULE_STEP_WAIT_ALU ||
             step.kind == WF_RULE_STEP_SCHEDULING_MODE)
      continue;
    if (step.kind == WF_RULE_STEP_PSEUDO)
      step.pseudo = specialize_pseudo(s, step.name);
    *WF_PUSH(s->arena, &left) = step;
  }
  return left;
}

static const wf_pseudo *specialize_pseudo(specializer *s, const char *name) {
  wf_pseudo *pseudo = wf_find_pseudo(s->design, name);
  if (pseudo)
    return pseudo;
  // There is room for all of them, so steps can point at each.
  assert(s->design->pseudos.count < s->general->pseudos.count);
  assert(wf_find_pseudo(s->general, name)); // the design is linked
  pseudo = &s->design->pseudos.items[s->design->pseudos.count++];
  *pseudo = *wf_find_pseudo(s->general, name);
  pseudo->until = specialize_when(s, pseudo->until);
  pseudo->becomes = specialize_steps(s, pseudo->becomes, pseudo->name);
  return pseudo;
}

wf_design *wf_specialize_design(wf_arena *arena, const wf_design *design,
                                const wf_target *target) {
  specializer s = {arena, design, WF_COPY(arena, design, 1), target->family,
                   wf_target_facts(target)};
  UNSHARE(arena, &s.design->pseudos);
  s.design->pseudos.count = 0;
  s.design->soft_waits_kept = specialize_when(&s, design->soft_waits_kept);
  for (int table = 0; table < WF_TABLE_COUNT; table++) {
    s.design->rules[table] = (wf_rules){0};
    for (int i = 0; i < design->rules[table].count; i++) {
      wf_rule rule = design->rules[table].items[i];
      rule.when = specialize_when(&s, rule.when);
      if (!rule.when.count)
        continue;
      rule.before = specialize_steps(&s, rule.before, rule.name);
      rule.after = specialize_steps(&s, rule.after, rule.name);
      *WF_PUSH(arena, &s.design->rules[table]) = rule;
    }
  }
  for (int booked = 0; booked < WF_BOOKED_COUNT; booked++) {
    unsigned native = 0;
    for (unsigned left = design->counters[booked]; left;) {
      unsigned counters =
          wf_native_counters(s.family, (wf_counter)wf_take_bit(&left));
      native |= counters & -counters; // on gfx12, vmcnt is loadcnt here
    }
    s.design->counters[booked] = native;
  }
  return s.design;
}

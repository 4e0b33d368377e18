// Rules and pseudos are paired by their names.
#include "rules/difference.h"

#include <string.h>

static bool same_when(const wf_when *a, const wf_when *b) {
  return a->count == b->count &&
         (!a->count ||
          !memcmp(a->items, b->items, (size_t)a->count * sizeof *a->items));
}

static bool same_steps(wf_arena *arena, const wf_rule_steps *a,
                       const wf_rule_steps *b) {
  bool same = a->count == b->count;
  for (int i = 0; same && i < a->count; i++)
    same = a->items[i].in_flight == b->items[i].in_flight &&
           same_when(&a->items[i].when, &b->items[i].when) &&
           !strcmp(wf_spell_step(arena, &a->items[i]),
                   wf_spell_step(arena, &b->items[i]));
  return same;
}

static bool same_overrides(const wf_rule *a, const wf_rule *b) {
  bool same = a->overrides.count == b->overrides.count;
  for (int i = 0; same && i < a->overrides.count; i++)
    same = wf_overrides(b, a->overrides.items[i]);
  return same;
}

static bool same_rule(wf_arena *arena, const wf_rule *a, const wf_rule *b) {
  return a->becomes == b->becomes && a->place == b->place &&
         a->sets_scope == b->sets_scope && a->scope == b->scope &&
         a->leaves == b->leaves && a->assumes == b->assumes &&
         same_overrides(a, b) && same_when(&a->when, &b->when) &&
         !strcmp(wf_spell_cache_bits(arena, a->bits),
                 wf_spell_cache_bits(arena, b->bits)) &&
         same_steps(arena, &a->before, &b->before) &&
         same_steps(arena, &a->after, &b->after);
}

static bool same_pseudo(wf_arena *arena, const wf_pseudo *a,
                        const wf_pseudo *b) {
  return a->consumed == b->consumed && a->is_deferred == b->is_deferred &&
         same_when(&a->until, &b->until) &&
         same_steps(arena, &a->becomes, &b->becomes);
}

static wf_rule *rule_named(const wf_rules *rules, const char *name) {
  for (int i = 0; i < rules->count; i++)
    if (!strcmp(rules->items[i].name, name))
      return &rules->items[i];
  return NULL;
}

static void compare_rules(wf_arena *arena, wf_design_differences *all,
                          wf_table table) {
  const wf_rules *ours = &all->design->rules[table],
                 *theirs = &all->base->rules[table];
  for (int i = 0; i < theirs->count; i++) {
    const wf_rule *wanted = &theirs->items[i];
    const wf_rule *rule = rule_named(ours, wanted->name);
    if (!rule || !same_rule(arena, rule, wanted))
      *WF_PUSH(arena, &all->list) =
          (wf_design_difference){wanted->name, table, .wanted = wanted};
  }
  for (int i = 0; i < ours->count; i++)
    if (!rule_named(theirs, ours->items[i].name))
      *WF_PUSH(arena, &all->list) =
          (wf_design_difference){.name = ours->items[i].name, .table = table};
}

static void note_setting(wf_arena *arena, wf_design_differences *all,
                         bool differs, const char *name, unsigned kind,
                         int index) {
  if (differs)
    *WF_PUSH(arena, &all->list) =
        (wf_design_difference){name, WF_TABLE_WAITCNT, kind, index, NULL};
}

static void compare_settings(wf_arena *arena, wf_design_differences *all,
                             wf_family family) {
  const wf_design *ours = all->design, *theirs = all->base;
  for (int i = 0; i < theirs->pseudos.count; i++) {
    const wf_pseudo *wanted = &theirs->pseudos.items[i];
    const wf_pseudo *pseudo = wf_find_pseudo(ours, wanted->name);
    note_setting(arena, all, pseudo && !same_pseudo(arena, pseudo, wanted),
                 wanted->name, WF_DIFFERS_IN_PSEUDO, 0);
  }
  note_setting(arena, all,
               ours->soft_waits_consumed != theirs->soft_waits_consumed ||
                   ours->soft_waits_retire != theirs->soft_waits_retire ||
                   !same_when(&ours->soft_waits_kept, &theirs->soft_waits_kept),
               "soft-waits", WF_DIFFERS_IN_SOFT_WAITS, 0);
  note_setting(arena, all, ours->awaiting_loads != theirs->awaiting_loads,
               "wait-for-loads-before", WF_DIFFERS_IN_AWAITING_LOADS, 0);
  for (int i = 0; i < WF_BOOKED_COUNT; i++)
    note_setting(arena, all,
                 wf_family_has_booked(family, i) &&
                     ours->counters[i] != theirs->counters[i],
                 wf_format(arena, "counters.%s", wf_booked_name(i)),
                 WF_DIFFERS_IN_COUNTERS, i);
  for (int i = 0; i < WF_SWITCH_COUNT; i++)
    note_setting(arena, all, ours->switches[i] != theirs->switches[i],
                 wf_switch_words[i], WF_DIFFERS_IN_SWITCH, i);
}

wf_design_differences wf_compare_designs(wf_arena *arena,
                                         const wf_design *design,
                                         const wf_design *base,
                                         const wf_target *target) {
  wf_design_differences all = {
      .design = wf_specialize_design(arena, design, target),
      .base = wf_specialize_design(arena, base, target)};
  bool fits = true;
  for (wf_table table = 0; table < WF_TABLE_COUNT; table++) {
    compare_rules(arena, &all, table);
    fits &= all.design->rules[table].count + all.base->rules[table].count <=
            WF_RULE_LIMIT;
  }
  compare_settings(arena, &all, target->family);
  if (!fits || all.list.count > WF_DIFFERENCE_LIMIT)
    all.list.count = 0;
  return all;
}

// A rule that comes back goes after the last of those before it in the base.
static void undo_rule(wf_arena *arena, wf_rules *rules, const wf_rules *base,
                      const wf_design_difference *difference) {
  wf_rule *rule = rule_named(rules, difference->name);
  if (!difference->wanted) {
    rule->when.count = 0;
    return;
  }
  if (!rule) {
    const wf_rule *before = NULL;
    for (const wf_rule *at = difference->wanted; !before && at > base->items;)
      before = rule_named(rules, (--at)->name);
    int place = before ? (int)(before - rules->items) + 1 : 0;
    rule = WF_PUSH(arena, rules);
    for (; rule > rules->items + place; rule--)
      *rule = rule[-1];
  }
  *rule = *difference->wanted;
}

static void undo(wf_arena *arena, wf_design *design, const wf_design *base,
                 const wf_design_difference *difference) {
  int index = difference->index;
  switch (difference->kind) {
  case WF_DIFFERS_IN_RULE:
    undo_rule(arena, &design->rules[difference->table],
              &base->rules[difference->table], difference);
    break;
  case WF_DIFFERS_IN_PSEUDO:
    *wf_find_pseudo(design, difference->name) =
        *wf_find_pseudo(base, difference->name);
    break;
  case WF_DIFFERS_IN_SOFT_WAITS:
    design->soft_waits_consumed = base->soft_waits_consumed;
    design->soft_waits_retire = base->soft_waits_retire;
    design->soft_waits_kept = base->soft_waits_kept;
    break;
  case WF_DIFFERS_IN_AWAITING_LOADS:
    design->awaiting_loads = base->awaiting_loads;
    break;
  case WF_DIFFERS_IN_COUNTERS:
    design->counters[index] = base->counters[index];
    break;
  case WF_DIFFERS_IN_SWITCH:
    design->switches[index] = base->switches[index];
  }
}

const wf_design *wf_undo_differences(wf_arena *arena,
                                     const wf_design_differences *differences,
                                     uint64_t undone) {
  const wf_design *base = differences->base;
  wf_design *design = wf_copy_design(arena, differences->design);
  for (int i = 0; i < base->pseudos.count; i++)
    if (!wf_find_pseudo(design, base->pseudos.items[i].name))
      *WF_PUSH(arena, &design->pseudos) = base->pseudos.items[i];
  for (int i = 0; i < differences->list.count; i++)
    if (undone >> i & 1)
      undo(arena, design, base, &differences->list.items[i]);
  return design;
}

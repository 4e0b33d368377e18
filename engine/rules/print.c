// Writes what a design comes to on one target, as a design that extends none.
#include "rules/table.h"

#include <string.h>

static void print_values(wf_text *text, wf_fact fact, unsigned values) {
  const char *words[WF_FACT_VALUES];
  int count = wf_fact_words(fact, words);
  for (int i = 0; i < count; i++)
    if (wf_fact_values(fact, words[i]) == values) {
      wf_append(text, words[i]);
      return;
    }
  int first = __builtin_ctz(values), last = 31 - __builtin_clz(values);
  const char *range =
      wf_format(text->arena, "%s..%s", words[first], words[last]);
  if (wf_fact_values(fact, range) == values) {
    wf_append(text, range);
    return;
  }
  for (const char *before = "["; values; before = ", ")
    wf_appendf(text, "%s%s", before, words[wf_take_bit(&values)]);
  wf_append(text, "]");
}

// The target's own facts are left out: they are settled.
static void print_tests(wf_text *text, const uint32_t *refused) {
  const char *gap = "";
  for (wf_fact fact = WF_FACT_FUNCTION; fact < WF_FACT_COUNT; fact++)
    if (refused[fact]) {
      wf_appendf(text, "%s%s: ", gap, wf_fact_name(fact));
      print_values(text, fact, wf_all_values(fact) & ~refused[fact]);
      gap = ", ";
    }
}

static const char *spell_pattern(wf_arena *arena, const wf_pattern *pattern) {
  wf_text text = {.arena = arena};
  print_tests(&text, pattern->refused);
  if (pattern->looks_back) {
    wf_append(&text, text.length ? ", previous: {" : "previous: {");
    print_tests(&text, pattern->refused + WF_FACT_SLOTS);
    wf_append(&text, "}");
  }
  return wf_text_string(&text);
}

// `family`, if not NULL, is made a part of the condition.
static void print_when(wf_text *text, const wf_when *when, const char *family,
                       int indent) {
  const char *own = family ? wf_format(text->arena, "family: %s", family) : "";
  if (when->count == 1) {
    const char *tests = spell_pattern(text->arena, when->items);
    wf_appendf(text, " {%s%s%s}\n", own, *own && *tests ? ", " : "", tests);
    return;
  }
  if (family)
    wf_appendf(text, "\n%*s%s", indent + 2, "", own);
  wf_appendf(text, "\n%*sany:\n", indent + 2, "");
  for (int i = 0; i < when->count; i++)
    wf_appendf(text, "%*s- {%s}\n", indent + 4, "",
               spell_pattern(text->arena, &when->items[i]));
}

static void print_traffic(wf_text *text, unsigned traffic) {
  while (traffic)
    wf_appendf(text, " %s",
               wf_traffic_name((wf_rule_traffic)wf_take_bit(&traffic)));
  wf_append(text, "\n");
}

static void print_steps(wf_text *text, const char *key,
                        const wf_rule_steps *steps, int indent) {
  wf_appendf(text, "%*s%s:%s\n", indent, "", key, steps->count ? "" : " []");
  for (int i = 0; i < steps->count; i++) {
    const wf_rule_step *step = &steps->items[i];
    wf_appendf(text, "%*s- ", indent + 2, "");
    if (step->in_flight || step->when.count > 1 ||
        *spell_pattern(text->arena, step->when.items)) {
      wf_append(text, "when:");
      print_when(text, &step->when, NULL, indent + 4);
      if (step->in_flight) {
        wf_appendf(text, "%*sin-flight:", indent + 4, "");
        print_traffic(text, step->in_flight);
      }
      wf_appendf(text, "%*ssteps: ", indent + 4, "");
    }
    wf_appendf(text, "%s\n", wf_spell_step(text->arena, step));
  }
}

static void print_heading(wf_text *text, const char *name, wf_site site,
                          int indent) {
  wf_appendf(text, "%*s%s: # %.*s:%d\n", indent, "", name,
             (int)strcspn(site.file, "\r\n"), site.file, site.line);
}

// In double quotes, where YAML takes any text.
static void print_quoted(wf_text *text, const char *before, const char *words) {
  wf_appendf(text, "%s\"", before);
  for (const char *at = words; *at; at++)
    if ((unsigned char)*at < ' ' || strchr("\"\\\x7f", *at))
      wf_appendf(text, "\\x%02x", *at);
    else
      wf_append_bytes(text, at, 1);
  wf_append(text, "\"");
}

static void print_source(wf_text *text, const wf_rule_source *source,
                         int indent) {
  wf_appendf(text, "%*ssource: {manual: ", indent, "");
  for (int i = 0; i < source->tables.count; i++)
    print_quoted(text, i ? ", " : "[", source->tables.items[i]);
  if (source->row)
    print_quoted(text, "], row: ", source->row);
  else
    wf_append(text, "none");
  if (source->change)
    wf_appendf(text, ", change: %d", source->change);
  if (source->witness) {
    print_quoted(text, ", witness: ", source->witness);
    print_quoted(text, ", target: ", source->target);
  }
  wf_append(text, "}\n");
}

static void print_words(wf_text *text, const char *key,
                        const char *const *words, unsigned chosen, int indent) {
  if (chosen)
    wf_appendf(text, "%*s%s:\n", indent, "", key);
  while (chosen)
    wf_appendf(text, "%*s- %s\n", indent + 2, "", words[wf_take_bit(&chosen)]);
}

// Whether it does anything but override others.
static bool acts(const wf_rule *rule) {
  return rule->before.count || rule->after.count || wf_rule_changes(rule);
}

// Those that are in force.
static wf_strings overridden(wf_arena *arena, const wf_rules *rules,
                             const wf_rule *rule) {
  wf_strings names = {0};
  for (int i = 0; i < rule->overrides.count; i++) {
    int other = wf_find_rule(rules, rule->overrides.items[i]);
    if (other >= 0 && acts(&rules->items[other]))
      *WF_PUSH(arena, &names) = rule->overrides.items[i];
  }
  return names;
}

static void print_changes(wf_text *text, const wf_rule *rule, int indent) {
  if (wf_has_cache_bits(rule->bits))
    wf_appendf(text, "%*sbits: %s\n", indent, "",
               wf_spell_cache_bits(text->arena, rule->bits));
  if (rule->sets_scope)
    wf_appendf(text, "%*sscope: %s\n", indent, "", wf_scope_name(rule->scope));
  if (rule->leaves) {
    wf_appendf(text, "%*sleaves:", indent, "");
    print_traffic(text, rule->leaves);
  }
  print_words(text, "becomes", wf_becomes_words, rule->becomes, indent);
  print_words(text, "assumes", wf_assumes_words, rule->assumes, indent);
}

static void print_rules(wf_text *text, const char *key, const wf_rules *rules,
                        wf_family family, int indent) {
  if (rules->count)
    wf_appendf(text, "%s:\n", key);
  for (int i = 0; i < rules->count; i++) {
    const wf_rule *rule = &rules->items[i];
    wf_strings names = overridden(text->arena, rules, rule);
    if (!acts(rule) && !names.count)
      continue;
    print_heading(text, rule->name, rule->site, indent);
    if (rule->source.given)
      print_source(text, &rule->source, indent + 2);
    if (rule->place != WF_AT_INSTRUCTION)
      wf_appendf(text, "%*sat: %s\n", indent + 2, "",
                 wf_place_words[rule->place]);
    wf_appendf(text, "%*swhen:", indent + 2, "");
    print_when(text, &rule->when, wf_family_name(family), indent + 2);
    if (rule->before.count)
      print_steps(text, "before", &rule->before, indent + 2);
    print_changes(text, rule, indent + 2);
    if (names.count)
      wf_appendf(text, "%*soverrides:\n", indent + 2, "");
    for (int k = 0; k < names.count; k++)
      wf_appendf(text, "%*s- %s\n", indent + 4, "", names.items[k]);
    if (rule->after.count)
      print_steps(text, "after", &rule->after, indent + 2);
  }
}

static void print_pseudo(wf_text *text, const wf_pseudo *pseudo) {
  print_heading(text, pseudo->name, pseudo->site, 2);
  wf_append(text, "    operands: [");
  for (unsigned left = pseudo->operands; left;) {
    wf_append(text, wf_fact_name((wf_fact)wf_take_bit(&left)));
    wf_append(text, left ? ", " : "");
  }
  wf_appendf(text, "]\n    consumed: %s\n",
             wf_consumed_words[pseudo->consumed]);
  if (pseudo->is_deferred && pseudo->until.count) {
    wf_append(text, "    until:");
    print_when(text, &pseudo->until, NULL, 4);
  }
  // One that waits for what never comes here does nothing.
  print_steps(text, "becomes",
              pseudo->is_deferred && !pseudo->until.count ? &(wf_rule_steps){0}
                                                          : &pseudo->becomes,
              4);
}

static void print_waitcnt(wf_text *text, const wf_design *design,
                          wf_family family) {
  wf_appendf(text, "waitcnt:\n  soft-waits:\n    consumed: %s\n",
             wf_consumed_words[design->soft_waits_consumed]);
  if (design->soft_waits_kept.count) {
    wf_append(text, "    kept:");
    print_when(text, &design->soft_waits_kept, NULL, 4);
  }
  if (design->soft_waits_retire) {
    wf_append(text, "    retire:");
    print_traffic(text, design->soft_waits_retire);
  }
  for (int i = 0; i < WF_SWITCH_COUNT; i++)
    wf_appendf(text, "  %s: %s\n", wf_switch_words[i],
               design->switches[i] ? "true" : "false");
  wf_append(text, "  wait-for-loads-before:\n");
  for (unsigned left = design->awaiting_loads; left;) {
    int action = wf_take_bit(&left);
    if (wf_family_has_booked(family, action))
      wf_appendf(text, "    - %s\n", wf_booked_name(action));
  }
  wf_append(text, "  counters:\n");
  for (int booked = 0; booked < WF_BOOKED_COUNT; booked++) {
    unsigned left = design->counters[booked];
    if (!left || !wf_family_has_booked(family, booked))
      continue;
    wf_appendf(text, "    %s: [", wf_booked_name(booked));
    while (left) {
      wf_append(text, wf_counter_name((wf_counter)wf_take_bit(&left)));
      wf_append(text, left ? ", " : "]\n");
    }
  }
  print_rules(text, "  rules", &design->rules[WF_TABLE_WAITCNT], family, 4);
}

const char *wf_spell_design_on(wf_arena *arena, const wf_design *design,
                               const wf_target *target) {
  design = wf_specialize_design(arena, design, target);
  wf_text text = {.arena = arena};
  wf_appendf(&text, "# The rules in force on %s.\nformat: %d\n", target->name,
             WF_DESIGN_FORMAT);
  for (unsigned left = design->promises, count = 0; left;)
    wf_appendf(&text, "%s  - %s\n", count++ ? "" : "promises:\n",
               wf_promise_words[wf_take_bit(&left)]);
  for (int i = 0; i < design->pseudos.count; i++) {
    wf_append(&text, i ? "" : "pseudos:\n");
    print_pseudo(&text, &design->pseudos.items[i]);
  }
  for (wf_table table = WF_TABLE_SELECT; table < WF_TABLE_WAITCNT; table++)
    print_rules(&text, wf_table_name(table), &design->rules[table],
                target->family, 2);
  print_waitcnt(&text, design, target->family);
  return wf_text_string(&text);
}

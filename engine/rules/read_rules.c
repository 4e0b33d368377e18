// Reads rules and pseudos into a design that may already have some: a known
// name keeps its place, and whatever the new text does not give again.
#include "rules/reader.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

// Where a list of steps is written, and which kinds of step can be there.
typedef struct step_place {
  const char *name;
  unsigned kinds;
  unsigned facts;
  const char *const *keys; // of a rule
} step_place;

enum {
  WAITS = 1 << WF_RULE_STEP_WAIT | 1 << WF_RULE_STEP_SOFT_WAIT,
  INSTRUCTIONS = 1 << WF_RULE_STEP_CACHE | 1 << WF_RULE_STEP_WAIT_ALU |
                 1 << WF_RULE_STEP_SCHEDULING_MODE,
  LATE_STEPS = WAITS | INSTRUCTIONS | 1 << WF_RULE_STEP_RETIRE,
};

#define RULE_KEYS(...)                                                         \
  (const char *const[]) {                                                      \
    "when", "before", "after", "overrides", "precedes", "follows", "source",   \
        __VA_ARGS__, NULL                                                      \
  }

static const step_place tables[] = {
    {"selection", 1 << WF_RULE_STEP_FENCE, WF_SELECT_FACTS,
     RULE_KEYS("becomes")},
    {"the legalizer", WAITS | INSTRUCTIONS | 1 << WF_RULE_STEP_PSEUDO,
     WF_MACHINE_FACTS | WF_PREVIOUS_FACTS, RULE_KEYS("bits", "scope")},
    {"waitcnt insertion", LATE_STEPS, WF_MACHINE_FACTS | WF_PREVIOUS_FACTS,
     RULE_KEYS("at", "leaves", "assumes")},
};
static_assert(WF_COUNT(tables) == WF_TABLE_COUNT, "a row for each");

static const step_place in_pseudo = {"a pseudo", LATE_STEPS, WF_MACHINE_FACTS,
                                     NULL};
static const step_place at_join = {"a rule at a join",
                                   LATE_STEPS | 1 << WF_RULE_STEP_PAD,
                                   WF_BLOCK_FACTS, NULL};
static const step_place at_entry = {"a rule at the entry", LATE_STEPS,
                                    WF_BLOCK_FACTS, NULL};

static bool refuse_kind(wf_design_reader *reader, const wf_rule_step *step,
                        const step_place *place) {
  const char *words[WF_STEP_WORD_COUNT], *advice = "";
  wf_step_words(words);
  if (step->kind == WF_RULE_STEP_PSEUDO &&
      !wf_find_pseudo(reader->design, step->name))
    return WF_FAIL_AT_SITE(
        reader->error, step->site, "unknown step '%s'%s", step->name,
        wf_suggestion(reader->arena, step->name, words, WF_COUNT(words)));
  if (place == &tables[WF_TABLE_SELECT])
    advice = "; it adds only fences";
  else if (step->kind == WF_RULE_STEP_PAD)
    advice = ": that takes a rule of waitcnt insertion with 'at: join'";
  else if (step->kind == WF_RULE_STEP_RETIRE)
    advice = ": it does not know what is in flight. Put the step in a pseudo, "
             "and emit that";
  return WF_FAIL_AT_SITE(reader->error, step->site, "%s cannot emit '%s'%s",
                         place->name, wf_spell_step(reader->arena, step),
                         advice);
}

// Appends steps that start as `common`.
static bool add_steps(wf_design_reader *reader, const wf_yaml *node,
                      const step_place *place, const wf_rule_step *common,
                      wf_rule_steps *steps) {
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    wf_rule_step step = *common;
    if (!wf_expect_scalar(item, "a step", reader->error) ||
        !wf_read_step(reader->arena, item->site, item->text, &step,
                      reader->error))
      return false;
    if (!(place->kinds >> step.kind & 1))
      return refuse_kind(reader, &step, place);
    if (steps->count == WF_STEP_LIMIT)
      return WF_FAIL_AT_SITE(reader->error, item->site,
                             "past the limit of %d steps", WF_STEP_LIMIT);
    *WF_PUSH(reader->arena, steps) = step;
  }
  return true;
}

static bool add_conditional_steps(wf_design_reader *reader, const wf_yaml *node,
                                  const step_place *place, wf_rule_step common,
                                  wf_rule_steps *steps) {
  static const char *const keys[] = {"when", "in-flight", "steps", NULL};
  if (!wf_expect_filled(reader, node, "a case", keys))
    return false;
  const wf_yaml *when = wf_yaml_value(node, "when");
  const wf_yaml *in_flight = wf_yaml_value(node, "in-flight");
  const wf_yaml *list = wf_yaml_value(node, "steps");
  if (!list)
    return WF_FAIL_AT_SITE(reader->error, node->site, "a case needs 'steps'");
  if (when &&
      !wf_read_when(reader, when, place->facts, place->name, &common.when))
    return false;
  if (in_flight && !(place->kinds >> WF_RULE_STEP_RETIRE & 1))
    return WF_FAIL_AT_SITE(reader->error, in_flight->site,
                           "%s does not know what is in flight", place->name);
  return (!in_flight ||
          wf_read_traffic_list(reader, in_flight, &common.in_flight)) &&
         add_steps(reader, list, place, &common, steps);
}

// Leaves `steps` alone if there is no node.
static bool read_steps(wf_design_reader *reader, const wf_yaml *node,
                       const step_place *place, wf_rule_steps *steps) {
  if (!node)
    return true;
  *steps = (wf_rule_steps){0};
  wf_rule_step common = {.when = wf_always(reader->arena)};
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    if (!(item->kind == WF_YAML_MAPPING
              ? add_conditional_steps(reader, item, place, common, steps)
              : add_steps(reader, item, place, &common, steps)))
      return false;
  }
  return true;
}

static bool read_bits(wf_design_reader *reader, const wf_yaml *node,
                      wf_rule *rule) {
  rule->bits = (wf_cache_bits){0};
  rule->bits_site = node->site;
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    if (!wf_expect_scalar(item, "cache bits", reader->error) ||
        !wf_read_cache_bits(reader->arena, item->site, item->text, &rule->bits,
                            reader->error))
      return false;
  }
  return true;
}

// Suggests the name of a rule, from the tables in `searched`, or of a pseudo.
static const char *suggest_name(wf_design_reader *reader, const char *word,
                                unsigned searched) {
  const wf_design *design = reader->design;
  WF_LIST(const char *) names = {0};
  for (int table = 0; table < WF_TABLE_COUNT; table++)
    for (int i = 0; searched >> table & 1 && i < design->rules[table].count;
         i++)
      *WF_PUSH(reader->arena, &names) = design->rules[table].items[i].name;
  for (int i = 0; searched >> WF_TABLE_COUNT && i < design->pseudos.count; i++)
    *WF_PUSH(reader->arena, &names) = design->pseudos.items[i].name;
  return wf_suggestion(reader->arena, word, names.items, names.count);
}

static bool place_rule(wf_design_reader *reader, const wf_yaml *body,
                       wf_table table, int from) {
  wf_rules *rules = &reader->design->rules[table];
  const wf_yaml *precedes = wf_yaml_value(body, "precedes");
  const wf_yaml *follows = wf_yaml_value(body, "follows");
  const wf_yaml *other = precedes ? precedes : follows;
  if (!other)
    return true;
  if (precedes && follows)
    return WF_FAIL_AT_SITE(reader->error, follows->site,
                           "give 'precedes' or 'follows', not both");
  if (!wf_expect_scalar(other, "the name of a rule", reader->error))
    return false;
  int to = wf_find_rule(rules, other->text);
  if (to < 0 || to == from)
    return WF_FAIL_AT_SITE(
        reader->error, other->site, "'%s' has no other rule '%s' so far%s",
        wf_table_name(table), other->text,
        to < 0 ? suggest_name(reader, other->text, 1U << table) : "");
  to += (follows != NULL) - (to > from);
  assert(0 <= to && to < rules->count);
  wf_rule rule = rules->items[from];
  for (int step = to > from ? 1 : -1; from != to; from += step)
    rules->items[from] = rules->items[from + step];
  rules->items[to] = rule;
  return true;
}

static bool read_scope(wf_design_reader *reader, const wf_yaml *node,
                       wf_rule *rule) {
  const char *words[WF_FACT_VALUES] = {0};
  int scope = 0;
  wf_fact_words(WF_FACT_SCOPE, words);
  rule->sets_scope = wf_read_choice(reader->arena, node, "scope", words, &scope,
                                    reader->error);
  rule->scope = (wf_scope)scope;
  return rule->sets_scope;
}

// The keys that change what is done with the instruction itself.
static bool read_changes(wf_design_reader *reader, const wf_yaml *body,
                         wf_rule *rule) {
  const wf_yaml *bits = wf_yaml_value(body, "bits");
  const wf_yaml *becomes = wf_yaml_value(body, "becomes");
  const wf_yaml *scope = wf_yaml_value(body, "scope");
  const wf_yaml *leaves = wf_yaml_value(body, "leaves");
  const wf_yaml *assumes = wf_yaml_value(body, "assumes");
  rule->becomes = becomes ? 0 : rule->becomes;
  rule->leaves = leaves ? 0 : rule->leaves;
  rule->assumes = assumes ? 0 : rule->assumes;
  return (!bits || read_bits(reader, bits, rule)) &&
         (!becomes ||
          wf_read_choices(reader->arena, becomes, "form of access",
                          wf_becomes_words, &rule->becomes, reader->error)) &&
         (!scope || read_scope(reader, scope, rule)) &&
         (!leaves || wf_read_traffic_list(reader, leaves, &rule->leaves)) &&
         (!assumes ||
          wf_read_choices(reader->arena, assumes, "assumption",
                          wf_assumes_words, &rule->assumes, reader->error));
}

static bool read_place(wf_design_reader *reader, const wf_yaml *node,
                       wf_rule *rule) {
  int place = 0;
  if (!wf_read_choice(reader->arena, node, "value of 'at'", wf_place_words,
                      &place, reader->error))
    return false;
  if (rule->when.count && place != (int)rule->place)
    return WF_FAIL_AT_SITE(
        reader->error, node->site,
        "an inherited rule keeps its 'at'; remove it, and add another");
  rule->place = (wf_rule_place)place;
  return true;
}

static bool read_rule_body(wf_design_reader *reader, const wf_yaml *body,
                           const step_place *place, wf_rule *rule) {
  const wf_yaml *at = wf_yaml_value(body, "at");
  const wf_yaml *when = wf_yaml_value(body, "when");
  const wf_yaml *source = wf_yaml_value(body, "source");
  if (at && !read_place(reader, at, rule))
    return false;
  if (rule->place != WF_AT_INSTRUCTION)
    place = rule->place == WF_AT_JOIN ? &at_join : &at_entry;
  // An inherited source does not speak for a rule that has been changed.
  int moves = wf_yaml_value(body, "precedes") || wf_yaml_value(body, "follows");
  if (body->children.count / 2 > moves + (source != NULL))
    rule->source = (wf_rule_source){0};
  return (!source || wf_read_rule_source(reader, source, &rule->source)) &&
         (!when ||
          wf_read_when(reader, when, place->facts, place->name, &rule->when)) &&
         read_steps(reader, wf_yaml_value(body, "before"), place,
                    &rule->before) &&
         read_steps(reader, wf_yaml_value(body, "after"), place,
                    &rule->after) &&
         read_changes(reader, body, rule);
}

static bool check_name(wf_design_reader *reader, const wf_yaml *key,
                       int siblings) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789-_."
                                "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (!*key->text || key->text[strspn(key->text, letters)])
    return WF_FAIL_AT_SITE(reader->error, key->site,
                           "a name is made of letters, digits, '-', '_' and "
                           "'.', unlike '%s'",
                           key->text);
  return siblings < WF_RULE_LIMIT ||
         WF_FAIL_AT_SITE(reader->error, key->site,
                         "past the limit of %d entries in a table",
                         WF_RULE_LIMIT);
}

static bool read_rule(wf_design_reader *reader, const wf_yaml *key,
                      const wf_yaml *body, wf_table table) {
  wf_rules *rules = &reader->design->rules[table];
  const char *what = wf_format(reader->arena, "rule '%s'", key->text);
  if (!wf_expect_filled(reader, body, what, tables[table].keys))
    return false;
  if (!body->children.count)
    return WF_FAIL_AT_SITE(reader->error, key->site,
                           "%s is empty; to delete a rule, list it under "
                           "'remove'",
                           what);
  int index = wf_find_rule(rules, key->text);
  bool is_new = index < 0;
  if (is_new) {
    if (!check_name(reader, key, rules->count))
      return false;
    index = rules->count;
    *WF_PUSH(reader->arena, rules) =
        (wf_rule){.name = "", .is_added = reader->adds};
  }
  wf_rule *rule = &rules->items[index];
  if (!read_rule_body(reader, body, &tables[table], rule))
    return false;
  // A misspelt name would otherwise add a rule, and change nothing.
  bool acts = rule->before.count || rule->after.count ||
              wf_rule_changes(rule) || wf_yaml_value(body, "overrides");
  if (is_new && (!rule->when.count || !acts))
    return WF_FAIL_AT_SITE(reader->error, key->site, "%s is new, and %s%s",
                           what, acts ? "needs a 'when'" : "does nothing",
                           suggest_name(reader, key->text, 1U << table));
  rule->name = key->text;
  rule->site = key->site;
  return place_rule(reader, body, table, index);
}

// Once the table is whole, since a rule may override a later one.
static bool read_overrides(wf_design_reader *reader, const wf_yaml *node,
                           wf_table table, const char *name) {
  wf_rules *rules = &reader->design->rules[table];
  wf_rule *rule = &rules->items[wf_find_rule(rules, name)];
  rule->overrides = (wf_strings){0};
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    bool matched = false;
    if (!wf_expect_scalar(item, "the name of a rule", reader->error))
      return false;
    for (const wf_rule *other = rules->items;
         other < rules->items + rules->count; other++) {
      if (other == rule || fnmatch(item->text, other->name, FNM_CASEFOLD))
        continue;
      matched = true;
      if (!wf_overrides(rule, other->name))
        *WF_PUSH(reader->arena, &rule->overrides) = other->name;
    }
    if (!matched)
      return WF_FAIL_AT_SITE(reader->error, item->site,
                             "'%s' has no other rule '%s' to override%s",
                             wf_table_name(table), item->text,
                             suggest_name(reader, item->text, 1U << table));
  }
  return true;
}

bool wf_read_rules(wf_design_reader *reader, const wf_yaml *node,
                   wf_table table) {
  if (!wf_expect_mapping(reader->arena, node, "a table of rules", NULL,
                         reader->error))
    return false;
  for (int i = 0; i < node->children.count; i += 2)
    if (!read_rule(reader, node->children.items[i], node->children.items[i + 1],
                   table))
      return false;
  for (int i = 0; i < node->children.count; i += 2) {
    const wf_yaml *overrides =
        wf_yaml_value(node->children.items[i + 1], "overrides");
    if (overrides && !read_overrides(reader, overrides, table,
                                     node->children.items[i]->text))
      return false;
  }
  return true;
}

static wf_pseudo *new_pseudo(wf_design_reader *reader, const wf_yaml *key,
                             const wf_yaml *body) {
  wf_design *design = reader->design;
  const char *words[WF_STEP_WORD_COUNT];
  wf_step_words(words);
  for (int i = 0; i < WF_COUNT(words); i++)
    if (!strcasecmp(words[i], key->text)) {
      WF_FAIL_AT_SITE(reader->error, key->site, "'%s' is already a step",
                      key->text);
      return NULL;
    }
  if (!check_name(reader, key, design->pseudos.count))
    return NULL;
  if (!wf_yaml_value(body, "becomes")) {
    WF_FAIL_AT_SITE(reader->error, key->site,
                    "pseudo '%s' is new, and needs a 'becomes'%s", key->text,
                    suggest_name(reader, key->text, 1U << WF_TABLE_COUNT));
    return NULL;
  }
  wf_pseudo *pseudo = WF_PUSH(reader->arena, &design->pseudos);
  *pseudo = (wf_pseudo){.name = key->text};
  return pseudo;
}

static bool read_pseudo(wf_design_reader *reader, const wf_yaml *key,
                        const wf_yaml *body) {
  static const char *const keys[] = {"operands", "becomes", "consumed", "until",
                                     NULL};
  static const char *const times[] = {"fixed-point", "first-visit", NULL};
  const char *what = wf_format(reader->arena, "pseudo '%s'", key->text);
  if (!wf_expect_filled(reader, body, what, keys))
    return false;
  wf_pseudo *pseudo = wf_find_pseudo(reader->design, key->text);
  if (!pseudo)
    pseudo = new_pseudo(reader, key, body);
  if (!pseudo)
    return false;
  pseudo->site = key->site;
  const wf_yaml *operands = wf_yaml_value(body, "operands");
  const wf_yaml *consumed = wf_yaml_value(body, "consumed");
  const wf_yaml *until = wf_yaml_value(body, "until");
  int time = (int)pseudo->consumed;
  if (operands)
    pseudo->operands = 0;
  if ((operands && !wf_read_fact_names(reader, operands, &pseudo->operands)) ||
      (consumed &&
       !wf_read_choice(reader->arena, consumed, "value of 'consumed'", times,
                       &time, reader->error)))
    return false;
  pseudo->consumed = (wf_consumed)time;
  pseudo->is_deferred |= until != NULL;
  return (!until ||
          wf_read_when(reader, until, WF_MACHINE_FACTS | WF_PREVIOUS_FACTS,
                       in_pseudo.name, &pseudo->until)) &&
         read_steps(reader, wf_yaml_value(body, "becomes"), &in_pseudo,
                    &pseudo->becomes);
}

bool wf_read_pseudos(wf_design_reader *reader, const wf_yaml *node) {
  if (!wf_expect_mapping(reader->arena, node, "'pseudos'", NULL, reader->error))
    return false;
  for (int i = 0; i < node->children.count; i += 2)
    if (!read_pseudo(reader, node->children.items[i],
                     node->children.items[i + 1]))
      return false;
  return true;
}

static int remove_matching(wf_design *design, const char *glob) {
  int removed = 0;
  for (int table = 0; table < WF_TABLE_COUNT; table++) {
    wf_rules *rules = &design->rules[table];
    int kept = 0;
    for (int i = 0; i < rules->count; i++)
      if (fnmatch(glob, rules->items[i].name, FNM_CASEFOLD))
        rules->items[kept++] = rules->items[i];
    removed += rules->count - kept;
    rules->count = kept;
  }
  return removed;
}

bool wf_read_removals(wf_design_reader *reader, const wf_yaml *node) {
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    if (!wf_expect_scalar(item, "the name of a rule", reader->error))
      return false;
    if (!remove_matching(reader->design, item->text))
      return WF_FAIL_AT_SITE(
          reader->error, item->site, "there is no rule '%s' to remove%s",
          item->text,
          suggest_name(reader, item->text, (1U << WF_TABLE_COUNT) - 1));
  }
  return true;
}

// Reads conditions, and lists of facts and of traffic.
#include "rules/reader.h"

#include <string.h>

bool wf_expect_filled(wf_design_reader *reader, const wf_yaml *node,
                      const char *what, const char *const *keys) {
  if (!wf_expect_mapping(reader->arena, node, what, keys, reader->error))
    return false;
  for (int i = 0; i < node->children.count; i += 2) {
    const wf_yaml *key = node->children.items[i],
                  *value = node->children.items[i + 1];
    if (value->kind == WF_YAML_SCALAR && !*value->text)
      return WF_FAIL_AT_SITE(reader->error, key->site,
                             "'%s' has no value; an empty list is written [], "
                             "and an empty condition {}",
                             key->text);
  }
  return true;
}

bool wf_read_traffic_list(wf_design_reader *reader, const wf_yaml *node,
                          unsigned *traffic) {
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    if (!wf_expect_scalar(item, "a kind of traffic", reader->error) ||
        !wf_read_traffic(reader->arena, item->site, item->text, traffic,
                         reader->error))
      return false;
  }
  return true;
}

// The facts' names, then the keys that take conditions.
enum { TEST_COUNT = WF_FACT_COUNT + 3 };
static void list_tests(const char *names[TEST_COUNT + 1]) {
  for (int fact = 0; fact < WF_FACT_COUNT; fact++)
    names[fact] = wf_fact_name((wf_fact)fact);
  names[WF_FACT_COUNT] = "any";
  names[WF_FACT_COUNT + 1] = "not";
  names[WF_FACT_COUNT + 2] = "previous";
  names[TEST_COUNT] = NULL;
}

bool wf_read_fact_names(wf_design_reader *reader, const wf_yaml *node,
                        unsigned *facts) {
  const char *names[TEST_COUNT + 1];
  list_tests(names);
  names[WF_FACT_POINTER] = NULL; // the rest are gone after selection
  return wf_read_choices(reader->arena, node, "operand", names, facts,
                         reader->error);
}

static bool refuse_value(wf_design_reader *reader, const wf_yaml *node,
                         wf_fact fact) {
  const char *words[WF_FACT_VALUES];
  int count = wf_fact_words(fact, words);
  const char *word = node->text, *dots = strstr(word, "..");
  if (dots) {
    const char *first =
        wf_copy_text(reader->arena, word, (size_t)(dots - word));
    word = wf_fact_values(fact, first) ? dots + 2 : first;
    if (wf_fact_values(fact, word))
      return WF_FAIL_AT_SITE(
          reader->error, node->site, "'%s' is no range of '%s'%s", node->text,
          wf_fact_name(fact), wf_advise_word(reader->arena, "", words, count));
  }
  return WF_FAIL_AT_SITE(reader->error, node->site,
                         "'%s' is no value of '%s'%s", word, wf_fact_name(fact),
                         wf_advise_word(reader->arena, word, words, count));
}

static bool read_test(wf_design_reader *reader, const wf_yaml *node,
                      wf_fact fact, wf_when *when) {
  unsigned values = 0;
  for (int i = 0; i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    if (!wf_expect_scalar(item, "a value", reader->error))
      return false;
    unsigned more = wf_fact_values(fact, item->text);
    if (!more)
      return refuse_value(reader, item, fact);
    values |= more;
  }
  for (int i = 0; i < when->count; i++)
    when->items[i].refused[fact] |= wf_all_values(fact) & ~values;
  return values || WF_FAIL_AT_SITE(reader->error, node->site,
                                   "'%s' needs a value", wf_fact_name(fact));
}

// A pattern's slots are for the facts, and then for the previous instruction's.
static unsigned slot_values(int slot) {
  return wf_all_values((wf_fact)(slot % WF_FACT_SLOTS));
}

// Leaves out a pattern that nothing can match.
static void add_conjunction(wf_arena *arena, wf_when *when, wf_pattern pattern,
                            const wf_pattern *other) {
  pattern.looks_back |= other->looks_back;
  for (int slot = 0; slot < WF_COUNT(pattern.refused); slot++) {
    pattern.refused[slot] |= other->refused[slot];
    if (pattern.refused[slot] && pattern.refused[slot] == slot_values(slot))
      return;
  }
  *WF_PUSH(arena, when) = pattern;
}

static bool check_size(wf_design_reader *reader, const wf_yaml *node,
                       const wf_when *when) {
  return when->count <= WF_PATTERN_LIMIT ||
         WF_FAIL_AT_SITE(reader->error, node->site,
                         "past the limit of %d alternatives in a condition",
                         WF_PATTERN_LIMIT);
}

// Makes `when` hold only where `other`, which was read from `node`, does too.
static bool conjoin(wf_design_reader *reader, const wf_yaml *node,
                    wf_when *when, const wf_when *other) {
  wf_when product = {0};
  for (int i = 0; i < when->count; i++) {
    for (int j = 0; j < other->count; j++)
      add_conjunction(reader->arena, &product, other->items[j],
                      &when->items[i]);
    if (!check_size(reader, node, &product))
      return false;
  }
  *when = product;
  return product.count || WF_FAIL_AT_SITE(reader->error, node->site,
                                          "this condition can never hold");
}

static bool read_any(wf_design_reader *reader, const wf_yaml *node,
                     unsigned known, const char *who, wf_when *when) {
  if (node->kind != WF_YAML_LIST || !node->children.count)
    return WF_FAIL_AT_SITE(reader->error, node->site,
                           "'any' takes a list of conditions");
  wf_when all = {0};
  for (int i = 0; i < node->children.count; i++) {
    wf_when choice;
    if (!wf_read_when(reader, node->children.items[i], known, who, &choice))
      return false;
    for (int j = 0; j < choice.count; j++)
      add_conjunction(reader->arena, &all, choice.items[j], &when->items[0]);
    if (!check_size(reader, node, &all))
      return false;
  }
  *when = all;
  return all.count || WF_FAIL_AT_SITE(reader->error, node->site,
                                      "this condition can never hold");
}

// Each alternative must fail one of its tests. They fail in turn, so that no
// two patterns overlap and the product stays small.
static bool read_not(wf_design_reader *reader, const wf_yaml *node,
                     unsigned known, const char *who, wf_when *when) {
  wf_when denied;
  if (!wf_read_when(reader, node, known, who, &denied))
    return false;
  for (int i = 0; i < denied.count; i++) {
    wf_when failures = {0};
    wf_pattern passed = {0};
    for (int slot = 0; slot < WF_COUNT(passed.refused); slot++) {
      unsigned refused = denied.items[i].refused[slot];
      if (!refused)
        continue;
      passed.looks_back = slot >= WF_FACT_SLOTS;
      passed.refused[slot] = slot_values(slot) & ~refused;
      *WF_PUSH(reader->arena, &failures) = passed;
      passed.refused[slot] = refused;
    }
    if (!conjoin(reader, node, when, &failures))
      return false;
  }
  return true;
}

static bool read_previous(wf_design_reader *reader, const wf_yaml *node,
                          unsigned known, const char *who, wf_when *when) {
  wf_when earlier;
  if (!(known & WF_PREVIOUS_FACTS))
    return WF_FAIL_AT_SITE(reader->error, node->site,
                           "%s does not know 'previous'", who);
  if (!wf_read_when(reader, node, WF_MACHINE_FACTS & ~WF_BLOCK_FACTS,
                    "'previous'", &earlier))
    return false;
  for (int i = 0; i < earlier.count; i++) {
    wf_pattern moved = {0};
    for (int fact = 0; fact < WF_FACT_COUNT; fact++) {
      moved.refused[WF_FACT_SLOTS + fact] = earlier.items[i].refused[fact];
      moved.looks_back |= earlier.items[i].refused[fact] != 0;
    }
    earlier.items[i] = moved;
  }
  return conjoin(reader, node, when, &earlier);
}

wf_when wf_always(wf_arena *arena) {
  return (wf_when){WF_NEW(arena, wf_pattern, 1), 1, 1};
}

bool wf_read_when(wf_design_reader *reader, const wf_yaml *node, unsigned known,
                  const char *who, wf_when *when) {
  const char *names[TEST_COUNT + 1];
  list_tests(names);
  if (!wf_expect_mapping(reader->arena, node, "a condition", names,
                         reader->error))
    return false;
  *when = wf_always(reader->arena);
  for (int fact = 0; fact < WF_FACT_COUNT; fact++) {
    const wf_yaml *values = wf_yaml_value(node, names[fact]);
    if (values && !(known >> fact & 1))
      return WF_FAIL_AT_SITE(reader->error, values->site,
                             "%s does not know '%s'", who, names[fact]);
    if (values && !read_test(reader, values, (wf_fact)fact, when))
      return false;
  }
  const wf_yaml *any = wf_yaml_value(node, "any");
  const wf_yaml *denied = wf_yaml_value(node, "not");
  const wf_yaml *previous = wf_yaml_value(node, "previous");
  return (!any || read_any(reader, any, known, who, when)) &&
         (!denied || read_not(reader, denied, known, who, when)) &&
         (!previous || read_previous(reader, previous, known, who, when));
}

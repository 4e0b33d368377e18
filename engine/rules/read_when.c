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

// The facts' names, then `any`.
static void list_tests(const char *names[WF_FACT_COUNT + 2]) {
  for (int fact = 0; fact < WF_FACT_COUNT; fact++)
    names[fact] = wf_fact_name((wf_fact)fact);
  names[WF_FACT_COUNT] = "any";
  names[WF_FACT_COUNT + 1] = NULL;
}

bool wf_read_fact_names(wf_design_reader *reader, const wf_yaml *node,
                        unsigned *facts) {
  const char *names[WF_FACT_COUNT + 2];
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

// Leaves out a pattern that nothing can match.
static void add_conjunction(wf_arena *arena, wf_when *when, wf_pattern pattern,
                            const wf_pattern *other) {
  for (int fact = 0; fact < WF_FACT_COUNT; fact++) {
    pattern.refused[fact] |= other->refused[fact];
    if (pattern.refused[fact] == wf_all_values((wf_fact)fact))
      return;
  }
  *WF_PUSH(arena, when) = pattern;
}

static bool read_any(wf_design_reader *reader, const wf_yaml *node,
                     unsigned known, const char *who, wf_when *when) {
  if (node->kind != WF_YAML_LIST || !node->children.count)
    return WF_FAIL_AT_SITE(reader->error, node->site,
                           "'any' takes a list of conditions");
  wf_when product = {0};
  for (int i = 0; i < node->children.count; i++) {
    wf_when choice;
    if (!wf_read_when(reader, node->children.items[i], known, who, &choice))
      return false;
    for (int j = 0; j < choice.count; j++)
      add_conjunction(reader->arena, &product, choice.items[j],
                      &when->items[0]);
    if (product.count > WF_PATTERN_LIMIT)
      return WF_FAIL_AT_SITE(reader->error, node->site,
                             "past the limit of %d alternatives in a condition",
                             WF_PATTERN_LIMIT);
  }
  *when = product;
  return product.count || WF_FAIL_AT_SITE(reader->error, node->site,
                                          "this condition can never hold");
}

wf_when wf_always(wf_arena *arena) {
  return (wf_when){WF_NEW(arena, wf_pattern, 1), 1, 1};
}

bool wf_read_when(wf_design_reader *reader, const wf_yaml *node, unsigned known,
                  const char *who, wf_when *when) {
  const char *names[WF_FACT_COUNT + 2];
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
  return !any || read_any(reader, any, known, who, when);
}

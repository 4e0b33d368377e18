// Builds the tree from libyaml's events, within the limits.
#include "rules/tree.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

typedef struct anchor {
  const char *name;
  const wf_yaml *node;
  int nodes, height;
} anchor;

typedef struct builder {
  wf_arena *arena;
  wf_error *error;
  const char *path;
  yaml_parser_t parser;
  yaml_event_t event;
  WF_LIST(anchor) anchors;
  int nodes, deepest;
} builder;

static wf_site site_of(const builder *b, yaml_mark_t mark) {
  return (wf_site){b->path, (int)mark.line + 1, (int)mark.column + 1};
}

static bool next_event(builder *b) {
  yaml_event_delete(&b->event);
  if (yaml_parser_parse(&b->parser, &b->event))
    return true;
  const yaml_parser_t *parser = &b->parser;
  const char *problem = parser->problem ? parser->problem : "out of memory";
  if (parser->error == YAML_READER_ERROR)
    return wf_fail_at(b->error, b->path, 0, 0, "bad YAML: %s at byte %zu",
                      problem, parser->problem_offset);
  const char *context =
      parser->context
          ? wf_format(b->arena, " %s from line %zu", parser->context,
                      parser->context_mark.line + 1)
          : "";
  return WF_FAIL_AT_SITE(b->error, site_of(b, parser->problem_mark),
                         "bad YAML: %s%s", problem, context);
}

static bool within_limits(builder *b, wf_site site, int nodes, int depth) {
  b->nodes += nodes;
  if (depth > b->deepest)
    b->deepest = depth;
  if (depth > WF_YAML_DEPTH_LIMIT)
    return WF_FAIL_AT_SITE(b->error, site, "nested past the limit of %d levels",
                           WF_YAML_DEPTH_LIMIT);
  return b->nodes <= WF_YAML_NODE_LIMIT ||
         WF_FAIL_AT_SITE(b->error, site,
                         "past the limit of %d values, counting each use of an "
                         "alias in full",
                         WF_YAML_NODE_LIMIT);
}

static const wf_yaml *follow_alias(builder *b, wf_site site, int depth) {
  const char *name = (const char *)b->event.data.alias.anchor;
  for (int i = b->anchors.count - 1; i >= 0; i--) {
    const anchor *found = &b->anchors.items[i];
    if (!strcmp(found->name, name))
      return within_limits(b, site, found->nodes, depth + found->height)
                 ? found->node
                 : NULL;
  }
  WF_FAIL_AT_SITE(b->error, site, "no complete value has the anchor '&%s'",
                  name);
  return NULL;
}

static bool check_key(builder *b, const wf_yaml *mapping, const wf_yaml *key) {
  if (key->kind != WF_YAML_SCALAR)
    return WF_FAIL_AT_SITE(b->error, key->site, "a key must be a word");
  const wf_yaml *earlier = wf_yaml_value(mapping, key->text);
  return !earlier ||
         WF_FAIL_AT_SITE(b->error, key->site, "'%s' is given twice", key->text);
}

static const wf_yaml *read_node(builder *b, int depth);

static bool read_children(builder *b, wf_yaml *node, int depth) {
  while (next_event(b)) {
    if (b->event.type == YAML_SEQUENCE_END_EVENT ||
        b->event.type == YAML_MAPPING_END_EVENT)
      return true;
    const wf_yaml *child = read_node(b, depth + 1);
    bool is_key =
        node->kind == WF_YAML_MAPPING && node->children.count % 2 == 0;
    if (!child || (is_key && !check_key(b, node, child)))
      return false;
    *WF_PUSH(b->arena, &node->children) = child;
  }
  return false;
}

static bool read_scalar(builder *b, wf_yaml *node) {
  size_t length = b->event.data.scalar.length;
  node->text =
      wf_copy_text(b->arena, (const char *)b->event.data.scalar.value, length);
  if (strlen(node->text) != length)
    return WF_FAIL_AT_SITE(b->error, node->site, "a NUL in a value");
  return length <= WF_YAML_SCALAR_LIMIT ||
         WF_FAIL_AT_SITE(b->error, node->site,
                         "a value past the limit of %d bytes",
                         WF_YAML_SCALAR_LIMIT);
}

// Reads the node that starts at the current event.
static const wf_yaml *read_node(builder *b, int depth) {
  const yaml_event_t *event = &b->event;
  wf_site site = site_of(b, event->start_mark);
  if (event->type == YAML_ALIAS_EVENT)
    return follow_alias(b, site, depth);
  wf_yaml *node = WF_NEW(b->arena, wf_yaml, 1);
  *node = (wf_yaml){.site = site, .text = ""};
  const yaml_char_t *name = event->data.scalar.anchor;
  if (event->type == YAML_SEQUENCE_START_EVENT) {
    node->kind = WF_YAML_LIST;
    name = event->data.sequence_start.anchor;
  } else if (event->type == YAML_MAPPING_START_EVENT) {
    node->kind = WF_YAML_MAPPING;
    name = event->data.mapping_start.anchor;
  }
  const char *label = name ? wf_format(b->arena, "%s", name) : NULL;
  int nodes = b->nodes, deepest = b->deepest;
  b->deepest = depth;
  if (!within_limits(b, site, 1, depth) ||
      !(node->kind == WF_YAML_SCALAR ? read_scalar(b, node)
                                     : read_children(b, node, depth)))
    return NULL;
  if (label)
    *WF_PUSH(b->arena, &b->anchors) =
        (anchor){label, node, b->nodes - nodes, b->deepest - depth};
  if (deepest > b->deepest)
    b->deepest = deepest;
  return node;
}

static const wf_yaml *read_document(builder *b) {
  do {
    if (!next_event(b))
      return NULL;
  } while (b->event.type == YAML_STREAM_START_EVENT ||
           b->event.type == YAML_DOCUMENT_START_EVENT);
  if (b->event.type == YAML_STREAM_END_EVENT) {
    wf_fail_at(b->error, b->path, 1, 0, "the file is empty");
    return NULL;
  }
  const wf_yaml *root = read_node(b, 1);
  do {
    if (!root || !next_event(b))
      return NULL;
  } while (b->event.type == YAML_DOCUMENT_END_EVENT);
  if (b->event.type == YAML_STREAM_END_EVENT)
    return root;
  WF_FAIL_AT_SITE(b->error, site_of(b, b->event.start_mark),
                  "a second YAML document; a file holds one");
  return NULL;
}

// YAML forbids tabs in indentation, but editors put them there.
static wf_text expand_tabs(wf_arena *arena, const char *text) {
  enum { TAB_WIDTH = 8 };
  wf_text expanded = {.arena = arena};
  for (size_t line = 0; *text; text++) {
    if (*text == '\t')
      wf_append_bytes(&expanded, "        ",
                      TAB_WIDTH - (expanded.length - line) % TAB_WIDTH);
    else
      wf_append_bytes(&expanded, text, 1);
    if (*text == '\n')
      line = expanded.length;
  }
  return expanded;
}

const wf_yaml *wf_read_yaml(wf_arena *arena, const char *path, const char *text,
                            wf_error *error) {
  builder b = {.arena = arena, .error = error, .path = path};
  if (!yaml_parser_initialize(&b.parser)) {
    wf_fail(error, "out of memory");
    return NULL;
  }
  wf_text expanded = expand_tabs(arena, text);
  yaml_parser_set_input_string(&b.parser,
                               (const unsigned char *)wf_text_string(&expanded),
                               expanded.length);
  const wf_yaml *root = read_document(&b);
  yaml_event_delete(&b.event);
  yaml_parser_delete(&b.parser);
  return root;
}

const wf_yaml *wf_yaml_value(const wf_yaml *mapping, const char *key) {
  if (mapping->kind != WF_YAML_MAPPING)
    return NULL;
  for (int i = 0; i + 1 < mapping->children.count; i += 2)
    if (!strcasecmp(mapping->children.items[i]->text, key))
      return mapping->children.items[i + 1];
  return NULL;
}

int wf_yaml_count(const wf_yaml *node) {
  if (node->kind == WF_YAML_LIST)
    return node->children.count;
  return node->kind == WF_YAML_MAPPING || *node->text;
}

const wf_yaml *wf_yaml_item(const wf_yaml *node, int index) {
  return node->kind == WF_YAML_LIST ? node->children.items[index] : node;
}

static int count_words(const char *const *words) {
  int count = 0;
  while (words[count])
    count++;
  return count;
}

const char *wf_advise_word(wf_arena *arena, const char *word,
                           const char *const *words, int count) {
  const char *suggestion = wf_suggestion(arena, word, words, count);
  if (*suggestion)
    return suggestion;
  wf_text text = {.arena = arena};
  for (int i = 0; i < count; i++)
    wf_appendf(&text, "%s%s",
               i == 0 ? "; expected " : (i + 1 < count ? ", " : " or "),
               words[i]);
  return wf_text_string(&text);
}

bool wf_expect_scalar(const wf_yaml *node, const char *what, wf_error *error) {
  if (node->kind == WF_YAML_SCALAR)
    return *node->text ||
           WF_FAIL_AT_SITE(error, node->site, "expected %s", what);
  return WF_FAIL_AT_SITE(error, node->site, "expected %s, found a %s", what,
                         node->kind == WF_YAML_LIST ? "list" : "mapping");
}

bool wf_read_choice(wf_arena *arena, const wf_yaml *node, const char *what,
                    const char *const *words, int *choice, wf_error *error) {
  if (!wf_expect_scalar(node, wf_format(arena, "a %s", what), error))
    return false;
  for (*choice = 0; words[*choice]; ++*choice)
    if (!strcasecmp(words[*choice], node->text))
      return true;
  return WF_FAIL_AT_SITE(
      error, node->site, "'%s' is no %s%s", node->text, what,
      wf_advise_word(arena, node->text, words, count_words(words)));
}

bool wf_read_choices(wf_arena *arena, const wf_yaml *node, const char *what,
                     const char *const *words, unsigned *choices,
                     wf_error *error) {
  for (int i = 0, choice; i < wf_yaml_count(node); i++) {
    if (!wf_read_choice(arena, wf_yaml_item(node, i), what, words, &choice,
                        error))
      return false;
    *choices |= 1U << choice;
  }
  return true;
}

bool wf_expect_mapping(wf_arena *arena, const wf_yaml *node, const char *what,
                       const char *const *keys, wf_error *error) {
  if (node->kind == WF_YAML_LIST || *node->text)
    return WF_FAIL_AT_SITE(error, node->site,
                           "%s must be a mapping, written 'key: value'", what);
  const char *key = wf_format(arena, "key of %s", what);
  for (int i = 0, choice; keys && i < node->children.count; i += 2)
    if (!wf_read_choice(arena, node->children.items[i], key, keys, &choice,
                        error))
      return false;
  return true;
}

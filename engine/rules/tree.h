// YAML as a tree whose nodes know where they were written.
#ifndef WF_RULES_TREE_H
#define WF_RULES_TREE_H

#include "base/text.h"

// Where something was written.
typedef struct wf_site {
  const char *file;
  int line, column;
} wf_site;

#define WF_FAIL_AT_SITE(error, site, ...)                                      \
  wf_fail_at(error, (site).file, (site).line, (site).column, __VA_ARGS__)

enum {
  WF_YAML_DEPTH_LIMIT = 16,
  WF_YAML_NODE_LIMIT = 20000, // with each alias written out
  WF_YAML_SCALAR_LIMIT = 4000,
};

typedef struct wf_yaml {
  enum { WF_YAML_SCALAR, WF_YAML_LIST, WF_YAML_MAPPING } kind;
  wf_site site;
  const char *text; // of a scalar; "" for a value that is left out
  // A mapping's are key, value, key, value. Its keys are distinct scalars.
  WF_LIST(const struct wf_yaml *) children;
} wf_yaml;

// One document. NULL on failure.
const wf_yaml *wf_read_yaml(wf_arena *arena, const char *path, const char *text,
                            wf_error *error);
// The value of a mapping's key, in any letter case, or NULL.
const wf_yaml *wf_yaml_value(const wf_yaml *mapping, const char *key);
// A list's items. Anything else stands for the list of itself, and a value that
// is left out for the empty list.
int wf_yaml_count(const wf_yaml *node);
const wf_yaml *wf_yaml_item(const wf_yaml *node, int index);

// Each checks a node, which `what` names in the error. A list of words ends
// with NULL.
bool wf_expect_scalar(const wf_yaml *node, const char *what, wf_error *error);
// With no `keys`, any will do. A value that is left out is an empty mapping.
bool wf_expect_mapping(wf_arena *arena, const wf_yaml *node, const char *what,
                       const char *const *keys, wf_error *error);
bool wf_read_choice(wf_arena *arena, const wf_yaml *node, const char *what,
                    const char *const *words, int *choice, wf_error *error);
// Adds a bit for each of the words that the node lists.
bool wf_read_choices(wf_arena *arena, const wf_yaml *node, const char *what,
                     const char *const *words, unsigned *choices,
                     wf_error *error);
// "; did you mean 'x'?", or else all the words that would do.
const char *wf_advise_word(wf_arena *arena, const char *word,
                           const char *const *words, int count);

#endif

// Reads a rule's `source`: its row in the manual, its change, or its witness.
#include "rules/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool read_tables(wf_design_reader *reader, const wf_yaml *node,
                        wf_rule_source *source) {
  for (int i = 0; node && i < wf_yaml_count(node); i++) {
    const wf_yaml *item = wf_yaml_item(node, i);
    if (!wf_expect_scalar(item, "a table of the manual", reader->error))
      return false;
    if (strcasecmp(item->text, "none") != 0)
      *WF_PUSH(reader->arena, &source->tables) = item->text;
  }
  return true;
}

static bool read_text(wf_design_reader *reader, const wf_yaml *node,
                      const char *what, const char **text) {
  if (node && !wf_expect_scalar(node, what, reader->error))
    return false;
  *text = node ? node->text : NULL;
  return true;
}

static bool read_change(wf_design_reader *reader, const wf_yaml *node,
                        int *change) {
  enum { MOST_DIGITS = 9 };
  if (!node)
    return true;
  if (!wf_expect_scalar(node, "the number of a pull request", reader->error))
    return false;
  size_t digits = strspn(node->text, "0123456789");
  if (!node->text[digits] && digits <= MOST_DIGITS)
    *change = (int)strtol(node->text, NULL, 10);
  return *change || WF_FAIL_AT_SITE(reader->error, node->site,
                                    "'change' is the number of a pull request, "
                                    "such as 175865, unlike '%s'",
                                    node->text);
}

bool wf_read_rule_source(wf_design_reader *reader, const wf_yaml *node,
                         wf_rule_source *source) {
  static const char *const keys[] = {"manual",  "row",    "change",
                                     "witness", "target", NULL};
  *source = (wf_rule_source){.given = true};
  if (!wf_expect_filled(reader, node, "'source'", keys) ||
      !read_tables(reader, wf_yaml_value(node, "manual"), source) ||
      !read_text(reader, wf_yaml_value(node, "row"), "a row", &source->row) ||
      !read_change(reader, wf_yaml_value(node, "change"), &source->change) ||
      !read_text(reader, wf_yaml_value(node, "witness"), "a test's path",
                 &source->witness) ||
      !read_text(reader, wf_yaml_value(node, "target"), "a target",
                 &source->target))
    return false;
  const char *fault = NULL;
  if (!source->tables.count != !source->row)
    fault = "a table under 'manual' and a 'row' go together";
  else if (!source->witness != !source->target)
    fault = "a 'witness' and its 'target' go together";
  else if (!source->row && !source->change && !source->witness)
    fault = "what is not in the manual needs a 'change' or a 'witness'";
  return !fault || WF_FAIL_AT_SITE(reader->error, node->site, "%s", fault);
}

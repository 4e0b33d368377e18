// What the parts of the design reader share. Each function that returns false
// has set the error.
#ifndef WF_RULES_READER_H
#define WF_RULES_READER_H

#include "rules/table.h"
#include "rules/tree.h"

enum {
  WF_PATTERN_LIMIT = 64,       // in one `when`, with each `any` multiplied out
  WF_STEP_LIMIT = 32,          // in one list
  WF_DESIGN_STEP_LIMIT = 1024, // in all rules, with each pseudo written out
};

typedef struct wf_design_reader {
  wf_arena *arena;
  wf_error *error;
  wf_design *design; // a copy of its base, being changed
  bool adds;         // to a base, in the file that was asked for
} wf_design_reader;

bool wf_read_traffic_list(wf_design_reader *reader, const wf_yaml *node,
                          unsigned *traffic);

// A mapping in which no value is left out, since that could be taken either for
// "none" or for "as inherited".
bool wf_expect_filled(wf_design_reader *reader, const wf_yaml *node,
                      const char *what, const char *const *keys);

// Reads a `when` that may test the facts in `known`. `who` is the one who knows
// no others.
bool wf_read_when(wf_design_reader *reader, const wf_yaml *node, unsigned known,
                  const char *who, wf_when *when);
bool wf_read_fact_names(wf_design_reader *reader, const wf_yaml *node,
                        unsigned *facts);
wf_when wf_always(wf_arena *arena);

bool wf_read_rule_source(wf_design_reader *reader, const wf_yaml *node,
                         wf_rule_source *source);
bool wf_read_rules(wf_design_reader *reader, const wf_yaml *node,
                   wf_table table);
bool wf_read_pseudos(wf_design_reader *reader, const wf_yaml *node);
bool wf_read_removals(wf_design_reader *reader, const wf_yaml *node);
// What can be checked only when the design is whole. Numbers the rules.
bool wf_link_design(wf_design_reader *reader);

#endif

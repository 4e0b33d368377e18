// A design: the rule table of a lowering, read from YAML.
#ifndef WF_RULES_DESIGN_H
#define WF_RULES_DESIGN_H

#include "isa/target.h"

enum {
  WF_DESIGN_FORMAT = 1,
  WF_DESIGN_SIZE_LIMIT = 256 << 10,
  WF_DESIGN_EXTENDS_LIMIT = 8,
};

typedef struct wf_design wf_design;

// A built-in design ("sound", "llvm-22", a shipped proposal) or a file. NULL on
// failure.
const wf_design *wf_load_design(wf_arena *arena, const char *name_or_path,
                                wf_error *error);
const wf_design *wf_read_design(wf_arena *arena, const char *path,
                                const char *text, wf_error *error);
const char *wf_design_name(const wf_design *design);
const char *wf_design_description(const wf_design *design);
// The YAML that it was read from.
const char *wf_design_text(const wf_design *design);
// The rules in force on one target, as the YAML of a design that extends none.
const char *wf_spell_design_on(wf_arena *arena, const wf_design *design,
                               const wf_target *target);

// What a design promises besides soundness.
enum { WF_PROMISE_PRECISE = 1, WF_PROMISE_SOFT_WAIT_PURITY = 2 };
unsigned wf_design_promises(const wf_design *design);

// What a rule rests on. All zeros says nothing.
typedef struct wf_rule_source {
  bool given;
  WF_LIST(const char *) tables; // of AMDGPUUsage; none if it is not there
  const char *row;              // in each of them
  int change;                   // llvm-project's pull request, or 0
  const char *witness, *target; // a test that fails there without it, or NULL
} wf_rule_source;

// A design's rules, inherited ones too, are numbered from 0.
typedef struct wf_rule_label {
  const char *table, *name, *file;
  int line;
  wf_rule_source source;
  bool is_added; // by the design's own file, to one that it extends
} wf_rule_label;

int wf_design_rule_count(const wf_design *design);
wf_rule_label wf_design_rule(const wf_design *design, int number);

// The files of corpus/designs and corpus/proposals, as they were at build time.
typedef struct wf_builtin_design {
  const char *name, *path, *text;
} wf_builtin_design;

extern const wf_builtin_design wf_builtin_designs[];
extern const int wf_builtin_design_count;

#endif

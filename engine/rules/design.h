// A design: the rule table of a lowering, read from YAML.
#ifndef WF_RULES_DESIGN_H
#define WF_RULES_DESIGN_H

#include "base/arena.h"
#include "base/error.h"

typedef struct wf_design wf_design;

// A built-in design ("sound", "llvm-22", a shipped proposal) or a file. NULL on
// failure.
const wf_design *wf_load_design(wf_arena *arena, const char *name_or_path,
                                wf_error *error);
const wf_design *wf_read_design(wf_arena *arena, const char *path,
                                const char *text, wf_error *error);
const char *wf_design_name(const wf_design *design);

// What a design promises besides soundness.
enum { WF_PROMISE_PRECISE = 1, WF_PROMISE_SOFT_WAIT_PURITY = 2 };
unsigned wf_design_promises(const wf_design *design);

#endif

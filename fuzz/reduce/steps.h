// The single steps that make a program smaller or plainer.
#ifndef WF_REDUCE_STEPS_H
#define WF_REDUCE_STEPS_H

#include "reduce/cause.h"

// A program that is being edited, and the thread that has its fault.
typedef struct wf_draft {
  wf_arena *arena;
  wf_program *program;
  int thread;
} wf_draft;

wf_draft wf_new_draft(wf_arena *arena, const wf_program *program, int thread);

typedef struct wf_site {
  int thread, index; // the statement; for a step of the program, a number
  int variant;
} wf_site;

// A step changes nothing before its site, so several can be taken from the last
// site to the first. It may leave the program invalid.
typedef struct wf_step {
  enum { WF_AT_PROGRAM, WF_AT_STATEMENT } reach;
  int variants; // at each site, the boldest first
  bool (*take)(wf_draft *draft, wf_site site); // false if it does not apply
} wf_step;

// program_steps.c: the site's index counts flags, forms, threads or locations.
bool wf_drop_all_spelling(wf_draft *draft, wf_site site);
bool wf_drop_flag(wf_draft *draft, wf_site site);
bool wf_drop_form(wf_draft *draft, wf_site site);
bool wf_remove_thread(wf_draft *draft, wf_site site);
bool wf_remove_location(wf_draft *draft, wf_site site);
bool wf_clear_initial_value(wf_draft *draft, wf_site site);
bool wf_remove_barrier_round(wf_draft *draft, wf_site site);
bool wf_merge_agents(wf_draft *draft, wf_site site);
bool wf_renumber(wf_draft *draft, wf_site site);

// statement_steps.c
enum { WF_KEEP_THEN, WF_KEEP_ELSE, WF_KEEP_BOTH, WF_FLATTEN_VARIANTS };
enum { WF_ATTRIBUTE_VARIANTS = WF_TRAIT_UNIFORM - WF_TRAIT_TAG + 1 };
bool wf_remove_statement(wf_draft *draft, wf_site site);
bool wf_flatten_branch(wf_draft *draft, wf_site site);
bool wf_unroll_loop(wf_draft *draft, wf_site site);
bool wf_shorten_loop(wf_draft *draft, wf_site site);    // 3 variants
bool wf_drop_attribute(wf_draft *draft, wf_site site);  // from WF_TRAIT_TAG on
bool wf_plain_operation(wf_draft *draft, wf_site site); // 4 variants
bool wf_absorb_fence(wf_draft *draft, wf_site site);
bool wf_weaken_ordering(wf_draft *draft, wf_site site); // to that ordering
bool wf_narrow_scope(wf_draft *draft, wf_site site);    // to that scope
bool wf_plain_value(wf_draft *draft, wf_site site);

#endif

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

typedef struct wf_spot {
  int thread, index; // the statement; for a step of the program, a number
  int variant;
} wf_spot;

// A step changes nothing before its spot, so several can be taken from the last
// spot to the first. It may leave the program invalid.
typedef struct wf_shrink_step {
  enum { WF_AT_PROGRAM, WF_AT_STATEMENT } reach;
  int variants; // at each spot, the boldest first
  bool (*take)(wf_draft *draft, wf_spot spot); // false if it does not apply
} wf_shrink_step;

// program_steps.c: the spot's index counts flags, forms, threads or locations.
bool wf_drop_all_spelling(wf_draft *draft, wf_spot spot);
bool wf_drop_flag(wf_draft *draft, wf_spot spot);
bool wf_drop_form(wf_draft *draft, wf_spot spot);
bool wf_remove_thread(wf_draft *draft, wf_spot spot);
enum { WF_FUSE_VARIANTS = 16 };
bool wf_fuse_threads(wf_draft *draft, wf_spot spot);
bool wf_remove_location(wf_draft *draft, wf_spot spot);
bool wf_clear_initial_value(wf_draft *draft, wf_spot spot);
bool wf_remove_barrier_round(wf_draft *draft, wf_spot spot);
bool wf_merge_agents(wf_draft *draft, wf_spot spot);
bool wf_renumber(wf_draft *draft, wf_spot spot);
bool wf_drop_lanes(wf_draft *draft, wf_spot spot); // 2 variants: the lane kept
bool wf_undo_array(wf_draft *draft, wf_spot spot); // 2 variants
bool wf_drop_widths(wf_draft *draft, wf_spot spot);
bool wf_drop_clusters(wf_draft *draft, wf_spot spot);
bool wf_join_barriers(wf_draft *draft, wf_spot spot); // 2 variants

// statement_steps.c
enum {
  WF_KEEP_THEN,
  WF_KEEP_ELSE,
  WF_KEEP_BOTH,
  WF_KEEP_BOTH_SWAPPED,
  WF_KEEP_USE_AND_THEN, // the test of a register also waits for it

  WF_FLATTEN_VARIANTS
};
enum { WF_ATTRIBUTE_VARIANTS = WF_TRAIT_UNIFORM - WF_TRAIT_TAG + 1 };
bool wf_remove_statement(wf_draft *draft, wf_spot spot);
bool wf_flatten_branch(wf_draft *draft, wf_spot spot);
bool wf_unroll_loop(wf_draft *draft, wf_spot spot);
bool wf_shorten_loop(wf_draft *draft, wf_spot spot);    // 3 variants
bool wf_drop_attribute(wf_draft *draft, wf_spot spot);  // from WF_TRAIT_TAG on
bool wf_plain_operation(wf_draft *draft, wf_spot spot); // 4 variants
bool wf_absorb_fence(wf_draft *draft, wf_spot spot);
enum { WF_VARIANT_VARIANTS = 7 };
bool wf_plain_variant(wf_draft *draft, wf_spot spot);
bool wf_remove_mark(wf_draft *draft, wf_spot spot);
bool wf_weaken_ordering(wf_draft *draft, wf_spot spot); // to that ordering
bool wf_narrow_scope(wf_draft *draft, wf_spot spot);    // to that scope
bool wf_plain_value(wf_draft *draft, wf_spot spot);
bool wf_drain_with_fence(wf_draft *draft, wf_spot spot);
// Wherever the statement has a value of this kind, it gets the number instead.
void wf_fix_value(wf_statement *statement, int kind, int number);

#endif

// What code spends on waits and cache actions, and where two codes of one
// thread differ in that.
#ifndef WF_DIFFERENTIAL_COST_H
#define WF_DIFFERENTIAL_COST_H

#include "isa/assembly.h"

// A wait for two counters is two waits, however it is spelt.
typedef struct wf_cost {
  int waits, cache_actions;
} wf_cost;

wf_cost wf_cost_of(const wf_code *code);

// Such as "vmcnt before a barrier"; NULL for none.
typedef struct wf_cost_change {
  const char *more, *less;
} wf_cost_change;

// At the first place where they differ, so that a wait which comes earlier is
// more, and not also less at the place that it left. Where the accesses are in
// different orders, the totals decide.
wf_cost_change wf_compare_costs(wf_arena *arena, const wf_code *code,
                                const wf_code *baseline);

// The first counter or cache action that `code` spends more on, in any gap
// before one where it has spent less on that same one; or NULL. The two must
// have the same accesses in the same order.
const char *wf_find_extra_cost(const wf_code *code, const wf_code *baseline);

// A load, a store or an atomic, of any unit.
bool wf_is_memory_access(const wf_instruction *instruction);
// "an LDS load", "a sample".
const char *wf_instruction_class(const wf_instruction *instruction);
// The accesses, waits, cache actions and branches of `code`, as a diff from
// `baseline`. Each line starts with ' ', '-' or '+'.
const char *wf_list_changes(wf_arena *arena, const wf_code *code,
                            const wf_code *baseline);

#endif

// A cause: how a fault shows, by its repair and the kind of access that this
// completes, and by the features that the smallest test cannot lose. With it
// goes what is to blame, where that is known.
#ifndef WF_REDUCE_CAUSE_H
#define WF_REDUCE_CAUSE_H

#include "reduce/traits.h"
#include "reports/blame.h"
#include "reports/prose.h"

typedef struct wf_cause {
  const char *signature;
  wf_traits traits;
  unsigned form;
  wf_strings flags; // llc's, sorted
  // It also covers the causes that have more features, which a test may need
  // just to keep the schedule in place. One with no features of its own would
  // explain anything, so it starts out closed.
  bool open;
  wf_blame blame;
  bool any_fault;     // it is from a list of format 1, which names no faults
  bool distinguished; // another fault shows alike, so its id names the fault
  const char *id;     // that an earlier run gave it, or NULL
} wf_cause;

// With every feature that the program has, needed or not.
wf_cause wf_cause_of(wf_arena *arena, const char *signature,
                     const wf_program *program, int thread);
wf_cause wf_cause_with(wf_arena *arena, const char *signature, wf_traits traits,
                       unsigned form, const char *llc_args);
wf_cause wf_copy_cause(wf_arena *arena, const wf_cause *cause);
// Whether they have one signature, and `whole` has each feature of `part`.
bool wf_cause_within(const wf_cause *part, const wf_cause *whole);
// Whether `found` shows as `cause` does, whatever is to blame for each.
bool wf_cause_covers(const wf_cause *cause, const wf_cause *found);
// Whether `found` is the fault of `cause`, under any signature if both are
// explained. A missing step is a wide fault, so its features count too.
bool wf_cause_accounts_for(const wf_cause *cause, const wf_cause *found);
// Whether `cause` is likely the fault of `head`, met by another access. It is
// if `head` needs only a buffer or uniform pointer and `cause` needs it too; or
// if they need the same features, and both lack a wait, or both a scope.
bool wf_is_sibling_of(const wf_cause *cause, const wf_cause *head);
int wf_count_features(const wf_cause *cause); // but for incidental ones

// "loop", "form=call", "-global-isel".
wf_strings wf_cause_features(wf_arena *arena, const wf_cause *cause);
// "wait:store with loop, -O0".
const char *wf_spell_cause(wf_arena *arena, const wf_cause *cause);
// Reads that back, with the features in any order.
bool wf_parse_cause(wf_arena *arena, const char *text, wf_cause *cause,
                    wf_error *error);
// "wait-store-loop-O0-5c1e07": a file name. It depends on the fault only if
// the cause is distinguished.
const char *wf_cause_id(wf_arena *arena, const wf_cause *cause);

// The words of llc's arguments, which may be NULL.
wf_strings wf_split_flags(wf_arena *arena, const char *flags);

#endif

// Whether each wait, cache action and cache bit of some code is needed. Each is
// taken out or weakened in turn, and the code is judged again.
#ifndef WF_JUDGE_GUARDS_H
#define WF_JUDGE_GUARDS_H

#include "judge/judge.h"

typedef enum wf_guard_kind {
  WF_GUARD_WAIT,
  WF_GUARD_CACHE_ACTION,
  WF_GUARD_CACHE_BITS,
} wf_guard_kind;

typedef enum wf_need {
  WF_NEEDED,
  WF_NEEDED_WEAKER, // a weaker form would do
  WF_NOT_NEEDED,
  WF_NEED_UNKNOWN,
  WF_NEED_COUNT
} wf_need;

// An instruction, or the bits of one, that is there to keep memory in order.
typedef struct wf_guard {
  wf_guard_kind kind;
  wf_place place;
  bool added; // by the repair of code that was unsound
  wf_need need;
  const char *reason;      // why the need is unknown
  const wf_fault *without; // what goes wrong without it, or NULL
  wf_instruction weakest;  // for WF_NEEDED_WEAKER
  // Of one that is not needed: whether it is in a set that can go all at once,
  // and another that it cannot go with, if there is a single such one.
  bool goes_with_others;
  const struct wf_guard *covered_by;
} wf_guard;

typedef struct wf_explained_code {
  // The verdict is on the code as it came. If that is unsound and has a repair,
  // `threads` and the guards are those of the repaired code.
  wf_verdict verdict;
  const wf_code *threads;
  bool explained; // otherwise there are no guards
  WF_LIST(wf_guard) guards;
} wf_explained_code;

// With `stories`, each fault has a witness.
wf_explained_code wf_explain_guards(wf_judge *judge, wf_arena *arena,
                                    wf_launches launches,
                                    const wf_target *target,
                                    const wf_code *threads, bool stories);

#endif

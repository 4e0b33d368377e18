// The ways in which one design differs from another, each of which can be
// undone alone.
#ifndef WF_RULES_DIFFERENCE_H
#define WF_RULES_DIFFERENCE_H

#include "rules/table.h"

enum { WF_DIFFERENCE_LIMIT = 64 };

typedef struct wf_design_difference {
  // A rule, a pseudo or a switch by its name, "soft-waits",
  // "wait-for-loads-before" or "counters.buffer_wbl2".
  const char *name;
  wf_table table; // of the pass that it changes
  enum {
    WF_DIFFERS_IN_RULE,
    WF_DIFFERS_IN_PSEUDO,
    WF_DIFFERS_IN_SOFT_WAITS,
    WF_DIFFERS_IN_AWAITING_LOADS,
    WF_DIFFERS_IN_COUNTERS,
    WF_DIFFERS_IN_SWITCH,
  } kind;
  int index;             // what is booked, or the switch
  const wf_rule *wanted; // the base's rule, or NULL
} wf_design_difference;

typedef struct wf_design_differences {
  const wf_design *design, *base; // each as it is on one target
  // In the order of the passes. None, if there are more than the limit.
  WF_LIST(wf_design_difference) list;
} wf_design_differences;

wf_design_differences wf_compare_designs(wf_arena *arena,
                                         const wf_design *design,
                                         const wf_design *base,
                                         const wf_target *target);
// The design, but like the base in each difference whose bit is in `undone`.
const wf_design *wf_undo_differences(wf_arena *arena,
                                     const wf_design_differences *differences,
                                     uint64_t undone);

#endif

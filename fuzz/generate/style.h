// The ways to spell one end of an edge, for the systematic space.
#ifndef WF_GENERATE_STYLE_H
#define WF_GENERATE_STYLE_H

#include "generate/cycle.h"

// Departures from an end's plain step; all zeros is none.
typedef struct wf_style {
  uint8_t carrier; // the operation: a row of style.c's table
  uint8_t
      ordering;  // a stronger wf_ordering; WF_ACQUIRE also stands for release
  uint8_t scope; // a wf_scope that is wider than needed
  uint8_t pointer;
  uint8_t hint; // volatile or nontemporal
  uint8_t fenced, one_as, tagged;
  uint8_t other_space;
  uint8_t departures; // how many of these are out of the ordinary
} wf_style;

typedef WF_LIST(wf_style) wf_styles;

// Those with the fewest departures come first.
wf_styles wf_all_styles(wf_arena *arena);
// Ends count from edge 0's `from`, then its `to`. False if the style does not
// apply there, or the cycle would no longer be forbidden.
bool wf_apply_style(wf_cycle *cycle, int end, wf_style style,
                    const wf_target *target);

#endif

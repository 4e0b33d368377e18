// The ways to spell one end of an edge, for the systematic space.
#ifndef WF_GENERATE_SPELLING_H
#define WF_GENERATE_SPELLING_H

#include "generate/cycle.h"

// Departures from an end's plain action; all zeros is none.
typedef struct wf_generate_spelling {
  uint8_t carrier; // the operation: a row of spelling.c's table
  uint8_t
      ordering;  // a stronger wf_ordering; WF_ACQUIRE also stands for release
  uint8_t scope; // a wf_scope that is wider than needed
  uint8_t pointer;
  uint8_t hint;   // volatile or nontemporal
  uint8_t fenced; // 1 for a fence; 2 for one that also serves a relay's acquire
  uint8_t one_as, tagged;
  uint8_t other_space;
  uint8_t departures; // how many of these are out of the ordinary
} wf_generate_spelling;

typedef WF_LIST(wf_generate_spelling) wf_generate_spellings;

// Those with the fewest departures come first.
wf_generate_spellings wf_all_spellings(wf_arena *arena);
// Ends count from edge 0's `from`, then its `to`. False if the spelling does
// not apply there, or the cycle would no longer be forbidden.
bool wf_respell(wf_cycle *cycle, int end, wf_generate_spelling spelling,
                const wf_target *target);

#endif

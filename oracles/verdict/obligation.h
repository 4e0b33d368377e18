// What the source asks of its code. Obligations are listed before any code is
// looked at, and all start open: code is sound only once each has been held.
#ifndef WF_VERDICT_OBLIGATION_H
#define WF_VERDICT_OBLIGATION_H

#include "graph/launch.h"

typedef enum wf_obligation_kind {
  // Of each thread.
  WF_OBLIGATION_MEANING,  // a table explains all that its code does
  WF_OBLIGATION_BOUNDS,   // each access stays within its object
  WF_OBLIGATION_PROGRESS, // it ends, and takes its part in each barrier
  WF_OBLIGATION_REGISTER_WAITS,
  WF_OBLIGATION_PRECAUTIONS, // it has the waits that no axiom can judge
  // Of the whole launch.
  WF_OBLIGATION_OUTCOMES,
  WF_OBLIGATION_CONDITION, // in its place: the state in question is not reached
  // Of the nodes `first` and `second`.
  WF_OBLIGATION_VISIBILITY,      // of a write to a read
  WF_OBLIGATION_VOLATILE_NUMBER, // it is performed exactly as often
  WF_OBLIGATION_VOLATILE_ORDER,  // after the volatile access before it
  // Of an effect of an open function, and all that pair with it.
  WF_OBLIGATION_RELEASE, // earlier accesses come before this flag or barrier
  WF_OBLIGATION_ACQUIRE, // later accesses come after it
  WF_OBLIGATION_RELAY,   // it passes on what the thread has acquired
  WF_OBLIGATION_ONWARD,  // another wave can pass on what it releases
  WF_OBLIGATION_SEQ_CST, // this read follows earlier atomic writes
  WF_OBLIGATION_SCOPE,   // this atomic is performed, and at its scope
  WF_OBLIGATION_BARRIER, // is there
  WF_OBLIGATION_DMA,     // keeps its order with the accesses that it may alias
  WF_OBLIGATION_SCALAR_LOAD, // likewise
  WF_OBLIGATION_WAIT,        // that was asked for holds
  WF_OBLIGATION_KIND_COUNT
} wf_obligation_kind;

typedef enum wf_obligation_state {
  WF_OPEN,
  WF_HELD,
  WF_BROKEN,
  WF_OBLIGATION_STATE_COUNT
} wf_obligation_state;

typedef struct wf_obligation {
  wf_obligation_kind kind;
  wf_obligation_state state;
  // What is not part of it is WF_NO_THREAD or WF_NO_NODE.
  wf_node_site first, second;
  const char *subject; // in words, where a verdict is made to be shown
  int lines[2];        // of the two nodes in the source, or 0
  const char *reason;  // why it is open; NULL if nobody came to it
} wf_obligation;

typedef WF_LIST(wf_obligation) wf_obligations;

// Stable words: "volatile-order", "held".
const char *wf_obligation_kind_name(wf_obligation_kind kind);
const char *wf_obligation_state_name(wf_obligation_state state);

// Returns its index.
int wf_add_obligation(wf_arena *arena, wf_obligations *list,
                      wf_obligation_kind kind, wf_node_site first,
                      wf_node_site second);
// A breach outranks a doubt, and a doubt outranks a pass, in whichever order
// they come.
void wf_break_obligation(wf_obligation *obligation);
void wf_doubt_obligation(wf_obligation *obligation, const char *reason);
void wf_hold_obligation(wf_obligation *obligation);

#endif

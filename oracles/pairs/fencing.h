// What the fences and orderings between two effects demand of the pair. A fence
// may leave no instruction, so a demand is always about the two ends.
#ifndef WF_PAIRS_FENCING_H
#define WF_PAIRS_FENCING_H

#include "graph/open.h"
#include "verdict/assumptions.h"
#include "verdict/obligation.h"

// The part that the first end plays.
typedef enum wf_role {
  WF_ROLE_DATA,     // any access, for a later release
  WF_ROLE_FLAG,     // an atomic read or a barrier, for an acquire
  WF_ROLE_RELAY,    // the same, for an acquire and then a release
  WF_ROLE_SEQ_CST,  // an atomic write, for a later atomic read
  WF_ROLE_VOLATILE, // These need no fence.
  WF_ROLE_SCALAR,   // a scalar load, or a write that one may follow
  WF_ROLE_PENDING,  // whatever a wait or a precaution may have to complete
  WF_ROLE_COUNT
} wf_role;

// Where an end is: its address space, or in none.
typedef enum wf_side_of_pair {
  WF_IN_GLOBAL,
  WF_IN_LOCAL,
  WF_IN_BARRIER,
  WF_SIDE_COUNT
} wf_side_of_pair;

// A first end, and what it has passed. It is compared as bytes, and each scope
// is a wf_scope, of which WF_SINGLETHREAD means none.
typedef struct wf_fencing {
  uint8_t role, side;
  uint8_t reach;                 // the widest scope that the end itself has
  uint8_t scopes[WF_SIDE_COUNT]; // by the side of the second end
  uint8_t acquired, relayed;     // a relay's so far, and at its release
  uint8_t released;              // of LDS, by anything, for a later DMA
  // Where an ordering has av(none), only an access with a scope of its own is
  // ordered: this is the first end's, and what such acquires order.
  uint8_t own, unseen;
  uint8_t marks; // that a pending asynchronous copy has passed
  bool is_copy, is_seq_cst, one_as;
} wf_fencing;

typedef struct wf_demand_of_pair {
  wf_obligation_kind kind;
  wf_scope scope;    // WF_SINGLETHREAD if nothing is demanded
  wf_scope acquired; // by a relay
} wf_demand_of_pair;

typedef struct wf_fence_rules {
  wf_assumptions assumptions;
  wf_scope narrowest; // that holds another wave
  bool has_lds;
} wf_fence_rules;

enum { WF_MOST_FENCINGS = 12, WF_MOST_MARKS = 64 };

// Those of the four roles that need a fence. The entry, and the end of a call,
// stand for whatever another function may have done.
int wf_start_fencings(const wf_fence_rules *rules, const wf_effect *first,
                      wf_fencing out[WF_MOST_FENCINGS]);
// Of a fence, or of an atomic that is passed.
void wf_pass_effect(const wf_fence_rules *rules, const wf_effect *effect,
                    wf_fencing *fencing);
// A call and a return stand for whatever another function may do next.
wf_demand_of_pair wf_demand_between(const wf_fence_rules *rules,
                                    const wf_fencing *first,
                                    const wf_effect *second,
                                    wf_side_of_pair side);

static inline unsigned wf_space_of_side(wf_side_of_pair side) {
  return side == WF_IN_GLOBAL ? WF_GLOBAL : side == WF_IN_LOCAL ? WF_LOCAL : 0;
}

#endif

// The ways in which the next access of the source can be matched, and what each
// costs. Private to this room.
#ifndef WF_MATCH_OPTIONS_H
#define WF_MATCH_OPTIONS_H

#include "graph/walk.h"
#include "match/subject.h"

// Each kind of flaw outweighs any likely number of the lesser ones.
enum {
  WF_COST_SWAPPED = 1, // with an earlier access to its cell
  WF_COST_WEAK = 1 << 6,
  WF_COST_OUT_OF_ORDER = 1 << 12, // among the volatile accesses
  WF_COST_LOST = 1 << 18,
  WF_COST_ENDED = 1 << 17, // though the code spins
  WF_COST_MISFIT = 1 << 28,
};

// What a choice must save, beside the walk.
typedef struct wf_match_progress {
  wf_barrier_counts barriers;
  // At the last back edge of a spin loop: a hash of the values, and the count
  // of events.
  uint64_t trip_hash;
  int trip_events, trips;
} wf_match_progress;

// A match under construction.
typedef struct wf_partial_match {
  wf_arena *arena;
  wf_match_subject subject;
  const wf_lane_run *run;
  wf_walk walk;
  wf_match match;
  wf_match_progress progress;
  int *takers;     // for each step, how many events it implements
  int *next_step;  // to the same cell, that may be this lane's, or WF_NO_STEP
  int *first_step; // to each cell
  bool *steers;    // for each node, whether a branch or a write depends on it
  int *slots;      // for each node, the one that its value ends in, or -1
} wf_partial_match;

typedef struct wf_match_option {
  int step; // or WF_NO_STEP
  uint32_t read;
  int cost;
  bool any; // nothing but an output depends on what it reads, so any value will
            // do
} wf_match_option;

enum { WF_MAX_MATCH_OPTIONS = 24 };

typedef struct wf_match_options {
  wf_match_option items[WF_MAX_MATCH_OPTIONS]; // the likeliest first
  int count;
  bool overflowed;
} wf_match_options;

// Whether the step is in the trip that a spinning path makes for ever.
static inline bool wf_step_repeats(const wf_path *path, int step) {
  return path->spins && step >= path->trip_start;
}

// There is always at least one.
void wf_list_match_options(const wf_partial_match *so_far, const wf_node *node,
                           wf_match_options *options);
// The event that the node is, if it reads this.
wf_matched_event wf_event_reading(const wf_partial_match *so_far,
                                  const wf_node *node, uint32_t read);

#endif

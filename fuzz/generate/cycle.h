// Cycles of program order and communication that the source model forbids.
//
// Edge N runs from the last access of thread N to the first of the next thread.
// A cycle is forbidden in one of three ways:
//  - a chain: all edges but the last hand over from a release to an acquire;
//  - every access is seq_cst, or has a seq_cst fence beside it;
//  - every access is an atomic on one location.
#ifndef WF_GENERATE_CYCLE_H
#define WF_GENERATE_CYCLE_H

#include "generate/sketch.h"

enum { WF_CYCLE_THREADS = 4 };

typedef enum wf_link {
  WF_LINK_READS_FROM,
  WF_LINK_FROM_READ,
  WF_LINK_COHERENCE,
  WF_LINK_COUNT
} wf_link;

// How far a thread is from the one before it.
typedef enum wf_distance {
  WF_SAME_WORKGROUP,
  WF_SAME_AGENT,
  WF_OTHER_AGENT,
  WF_DISTANCE_COUNT,
  WF_FIRST_WORKGROUP = WF_DISTANCE_COUNT, // back beside thread 0
} wf_distance;

// Both actions are in one space. Two fenced barriers are a hand-over too.
typedef struct wf_edge {
  wf_link link;
  wf_distance distance; // the last edge's follows from the others
  wf_action from, to;
  bool passes_on; // `to` is its thread's only access, and starts the next edge
} wf_edge;

typedef struct wf_cycle {
  int threads;
  bool one_location;
  wf_edge edges[WF_CYCLE_THREADS];
} wf_cycle;

// Fills in the plainest actions that forbid a cycle with these links: global
// loads and stores, no stronger than they must be.
void wf_choose_plain_actions(wf_cycle *cycle);
// Whether the cycle is a chain, whose last edge carries the data.
bool wf_is_chain(const wf_cycle *cycle);
// Whether the threads that meet on this edge's location share a workgroup.
bool wf_edge_is_local(const wf_cycle *cycle, int edge);
// Scopes are widened until they hold the threads that they must. `middles` gets
// the gap in each thread between its incoming and its outgoing edge.
wf_sketch wf_write_cycle(wf_arena *arena, const wf_cycle *cycle,
                         int middles[WF_CYCLE_THREADS]);

#endif

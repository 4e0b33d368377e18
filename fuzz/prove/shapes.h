// The shapes of the proof's class. Each function adds the outlines that have
// the drafter's free statement in some place. Private to this room.
#ifndef WF_PROVE_SHAPES_H
#define WF_PROVE_SHAPES_H

#include "prove/draft.h"

// one_wave.c
void wf_draft_neighbours(wf_drafter *d);
// These have no free statement.
void wf_draft_marks_and_waits(wf_drafter *d);

// chains.c
void wf_draft_messages(wf_drafter *d);
void wf_draft_data(wf_drafter *d);
void wf_draft_relays(wf_drafter *d);
void wf_draft_controls(wf_drafter *d);

// rings.c
void wf_draft_coherence(wf_drafter *d);
void wf_draft_total_order(wf_drafter *d);

static inline const wf_statement *wf_free_statement(const wf_drafter *d) {
  return &wf_bare_of(d, d->free)->statement;
}

// How far from the free statement another thread can synchronize with it.
static inline wf_scope wf_reach_of_free(const wf_drafter *d) {
  const wf_statement *statement = wf_free_statement(d);
  bool local = wf_accesses_memory(statement) &&
               wf_bare_of(d, d->free)->space == WF_LOCAL;
  return local && statement->scope > WF_WORKGROUP ? WF_WORKGROUP
                                                  : statement->scope;
}

// Without clusters, that scope is the agent, and only worth a place as the
// widest.
static inline wf_scope wf_next_distance(const wf_drafter *d, wf_scope distance,
                                        wf_scope most) {
  return distance == WF_WORKGROUP && most != WF_CLUSTER &&
                 !wf_processor_has(d->target, WF_HAS_CLUSTERS)
             ? WF_AGENT
             : distance + 1;
}

#define WF_EACH_DISTANCE(name, d, most)                                        \
  for (wf_scope name = WF_WORKGROUP; (name) <= (most);                         \
       (name) = wf_next_distance(d, name, most))

#endif

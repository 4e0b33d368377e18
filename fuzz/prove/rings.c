// The shapes that need no data: one location's order, and the order of seq_cst.
#include "prove/shapes.h"

static int atomic(wf_drafter *d, wf_operation operation, unsigned space,
                  wf_ordering ordering, wf_scope scope) {
  return wf_number_plain(d, operation, space, WF_POINTER_DIRECT, ordering,
                         scope);
}

static void add(wf_drafter *d, int statement, int site, int value) {
  wf_add_outline_step(
      d, statement,
      (wf_outline_step){.site = (uint8_t)site, .value = (uint8_t)value}, false);
}

// Two steps in one thread, and two in another, all on one location.
static void add_race(wf_drafter *d, wf_scope distance, const int steps[4]) {
  wf_start_outline(d);
  for (int i = 0; i < 4; i++) {
    if (i == 2)
      wf_add_outline_thread(d, distance);
    add(d, steps[i], WF_SITE_FLAG, 1 << i);
  }
  wf_end_outline(d);
}

static int as_volatile(wf_drafter *d, wf_operation operation, unsigned space) {
  int number = atomic(d, operation, space, WF_PLAIN, WF_SINGLETHREAD);
  wf_bare_statement bare = *wf_bare_of(d, number);
  bare.statement.is_volatile = true;
  return wf_number_statement(d, bare);
}

void wf_draft_coherence(wf_drafter *d) {
  const int none = WF_NO_STATEMENT, free = d->free;
  wf_bare_statement bare = *wf_bare_of(d, free);
  wf_operation operation = bare.statement.operation;
  if (!wf_does(operation, WF_DOES_UPDATE) || wf_does(operation, WF_DOES_LAG))
    return;
  if (bare.statement.is_volatile && bare.statement.ordering == WF_PLAIN)
    WF_EACH_DISTANCE(distance, d,
                     bare.space == WF_LOCAL ? WF_WORKGROUP : WF_SYSTEM)
  add_race(d, distance,
           (int[]){free, none,
                   as_volatile(d, operation == WF_LOAD ? WF_STORE : WF_LOAD,
                               bare.space),
                   none});
  wf_scope own = wf_reach_of_free(d);
  if (own < WF_WORKGROUP || bare.statement.ordering == WF_PLAIN)
    return;
  int load = atomic(d, WF_LOAD, bare.space, WF_MONOTONIC, own);
  int store = atomic(d, WF_STORE, bare.space, WF_MONOTONIC, own);
  add_race(d, own,
           (int[]){free, none,
                   atomic(d, WF_ATOMICRMW, bare.space, WF_MONOTONIC, own),
                   none});
  add_race(d, own, (int[]){free, load, store, none});
  add_race(d, own, (int[]){load, free, store, none});
  if (wf_does(operation, WF_DOES_WRITE))
    add_race(d, own, (int[]){store, free, load, load});
}

enum { PLAINLY, BY_FLAT, AS_UPDATE };

// Thread N accesses the location N, and then reads the next. All but the last
// thread are in one workgroup.
typedef struct ring {
  int threads;
  wf_scope distance;
  unsigned spaces[WF_MOST_OUTLINE_THREADS];
  int place;     // of the free statement: two to a thread
  int neighbour; // how the other access in its thread is spelt
  bool relayed;  // the middle thread reads its location, where the first writes
                 // it
} ring;

static int ring_access(wf_drafter *d, const ring *r, int place, bool fenced) {
  bool writes =
      r->relayed && (place == 1 || place == 2) ? place == 1 : place % 2 == 0;
  unsigned space = r->spaces[(place + 1) / 2 % r->threads];
  const wf_bare_statement *free = wf_bare_of(d, d->free);
  int spelling = place / 2 == r->place / 2 ? r->neighbour : PLAINLY;
  if (fenced || place != r->place)
    return wf_number_plain(
        d,
        !writes                 ? WF_LOAD
        : spelling == AS_UPDATE ? WF_ATOMICRMW
                                : WF_STORE,
        space, spelling == BY_FLAT ? WF_POINTER_FLAT : WF_POINTER_DIRECT,
        fenced ? WF_MONOTONIC : WF_SEQ_CST,
        r->relayed && (place == 1 || place == 2) ? WF_WORKGROUP : r->distance);
  return free->space == space && wf_does(free->statement.operation,
                                         writes ? WF_DOES_WRITE : WF_DOES_READ)
             ? d->free
             : WF_LACKING;
}

static void add_ring(wf_drafter *d, const ring *r) {
  bool has_fence = wf_does(wf_free_statement(d)->operation, WF_DOES_ORDER);
  if (has_fence && r->place % 2)
    return;
  wf_start_outline(d);
  for (int t = 0; t < r->threads; t++) {
    bool fenced = has_fence && r->place / 2 == t;
    if (t)
      wf_add_outline_thread(d,
                            t == r->threads - 1 ? r->distance : WF_WORKGROUP);
    for (int place = 2 * t; place < 2 * t + 2; place++) {
      // A cmpxchg that is to read finds what it expects, or fails.
      wf_add_outline_step(
          d, ring_access(d, r, place, fenced),
          (wf_outline_step){
              .site = (uint8_t)((WF_SITE_FLAG + (place + 1) / 2 % r->threads) %
                                WF_SITE_COUNT),
              .value = place % 2 ? 2 : 1},
          false);
      if (fenced && place % 2 == 0)
        add(d, d->free, 0, 0);
    }
  }
  wf_end_outline(d);
}

static void add_rings(wf_drafter *d, ring r) {
  for (; r.neighbour <= (r.threads == 2 ? AS_UPDATE : PLAINLY); r.neighbour++)
    for (r.place = 0; r.place < 2 * r.threads; r.place++)
      add_ring(d, &r);
}

void wf_draft_total_order(wf_drafter *d) {
  const wf_statement *s = wf_free_statement(d);
  if (s->ordering != WF_SEQ_CST && s->failure_ordering != WF_SEQ_CST)
    return;
  wf_scope own = s->scope;
  WF_EACH_DISTANCE(distance, d, own) {
    for (int locals = 0; locals < (distance == WF_WORKGROUP ? 4 : 1); locals++)
      add_rings(d, (ring){.threads = 2,
                          .distance = distance,
                          .spaces = {locals & 1 ? WF_LOCAL : WF_GLOBAL,
                                     locals & 2 ? WF_LOCAL : WF_GLOBAL}});
    for (int kind = 0; kind < 4 && distance == own; kind++)
      add_rings(d, (ring){.threads = 3,
                          .distance = distance,
                          .relayed = kind & 2,
                          .spaces = {WF_GLOBAL, kind & 1 ? WF_LOCAL : WF_GLOBAL,
                                     WF_GLOBAL}});
  }
}

// Writing outlines, step by step. Private to this room.
#ifndef WF_PROVE_DRAFT_H
#define WF_PROVE_DRAFT_H

#include "base/map.h"
#include "prove/outline.h"

// In place of a statement's number: no step, and one that the target lacks.
enum { WF_NO_STATEMENT = -1, WF_LACKING = -2 };

typedef struct wf_drafter {
  wf_arena *arena;
  const wf_target *target;
  wf_bare_statements table;
  wf_map numbers;
  WF_LIST(wf_outline) outlines;
  int free; // the statement that the outlines are for
  wf_outline outline;
  bool spoilt;
} wf_drafter;

int wf_number_statement(wf_drafter *d, wf_bare_statement bare);
// An atomicrmw adds, and has no result.
int wf_number_plain(wf_drafter *d, wf_operation operation, unsigned space,
                    wf_pointer pointer, wf_ordering ordering, wf_scope scope);

static inline const wf_bare_statement *wf_bare_of(const wf_drafter *d,
                                                  int number) {
  return &d->table.items[number];
}

void wf_start_outline(wf_drafter *d);
// The next thread is that far from the last.
void wf_add_outline_thread(wf_drafter *d, wf_scope distance);
// An asynchronous copy gets a mark and a wait for it, unless it is `raw`.
void wf_add_outline_step(wf_drafter *d, int statement, wf_outline_step step,
                         bool raw);
// The next step is the first after the thread's branch or back edge.
void wf_cut_outline(wf_drafter *d, wf_outline_control control);
// Keeps it, unless the target lacks one of its statements.
void wf_end_outline(wf_drafter *d);

#endif

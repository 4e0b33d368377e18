// Writing programs statement by statement. Names, registers and values are
// handed out in a fixed order, so that equal threads recur across programs and
// llc compiles each of them once.
#ifndef WF_GENERATE_SKETCH_H
#define WF_GENERATE_SKETCH_H

#include "program/program.h"

// An operation that has no location, register or value yet.
typedef struct wf_action {
  wf_operation operation;
  unsigned space; // of its location; a DMA reads a global or fills a local
  wf_pointer pointer;
  wf_ordering ordering;
  wf_scope scope;
  wf_rmw rmw;
  wf_counter counter;
  unsigned tag;
  bool one_as, is_volatile, nontemporal;
  bool silent; // the result of an atomicrmw or a cmpxchg is dropped
  bool inert;  // it only reads: a cmpxchg that fails, or an `or 0`
  bool fenced; // a fence beside it has the ordering, and it is monotonic
} wf_action;

typedef struct wf_sketch {
  wf_arena *arena;
  wf_program *program;
} wf_sketch;

// A gap between statements. Writing there moves it past what was written.
typedef struct wf_cursor {
  wf_sketch sketch;
  int thread, index;
} wf_cursor;

wf_sketch wf_new_sketch(wf_arena *arena, const char *name);
// The cursor is at the start of the new thread.
wf_cursor wf_add_thread(wf_sketch sketch, int agent, int workgroup);
// Named `stem`, with a number after it if that is taken.
int wf_add_location(wf_sketch sketch, const char *stem, unsigned space);
void wf_drop_unused_locations(wf_program *program);

wf_thread *wf_cursor_thread(const wf_cursor *cursor);
int wf_free_register(const wf_thread *thread);
// The result is valid until the thread changes again.
wf_statement *wf_put(wf_cursor *cursor, wf_statement statement);
wf_statement *wf_put_keyword(wf_cursor *cursor, wf_operation operation);
void wf_put_use(wf_cursor *cursor, int register_number);
// A write stores a value that the location has not held, and a cmpxchg expects
// the one before it. The action's fence is left to wf_put_fence.
wf_statement *wf_put_action(wf_cursor *cursor, const wf_action *action,
                            int location);
// The same, on a new location.
wf_statement *wf_put_unrelated(wf_cursor *cursor, const wf_action *action);
void wf_put_fence(wf_cursor *cursor, const wf_action *action);
void wf_remove_statements(wf_thread *thread, int index, int count);

bool wf_target_takes(const wf_target *target, const wf_action *action);
// A bit for each thread that touches the location.
uint32_t wf_users_of(const wf_program *program, int location);
// The narrowest of workgroup, agent and system that holds these threads.
wf_scope wf_scope_around(const wf_program *program, uint32_t threads);

#endif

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
  bool silent;  // the result of an atomicrmw or a cmpxchg is dropped
  bool inert;   // it only reads: a cmpxchg that fails, or an `or 0`
  bool fenced;  // a fence beside it has the ordering, and it is monotonic
  bool outward; // an asynchronous copy from LDS to global memory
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

// Also declares NAME_thread. A `break` leaves only that thread.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared here
#define WF_EACH_STATEMENT(name, program)                                       \
  for (wf_thread *name##_thread = (program)->threads.items;                    \
       name##_thread < (program)->threads.items + (program)->threads.count;    \
       name##_thread++)                                                        \
    for (wf_statement *name = name##_thread->statements.items;                 \
         name && name < name##_thread->statements.items +                      \
                            name##_thread->statements.count;                   \
         name++)
// NOLINTEND(bugprone-macro-parentheses)

static inline wf_program_value wf_number(int number) {
  return (wf_program_value){WF_VALUE_NUMBER, (uint32_t)number};
}

static inline wf_program_value wf_register(int number) {
  return (wf_program_value){WF_VALUE_REGISTER, (uint32_t)number};
}

// The next digit of a number in mixed radix.
static inline int wf_take_digit(int *number, int radix) {
  int digit = *number % radix;
  *number /= radix;
  return digit;
}

wf_sketch wf_new_sketch(wf_arena *arena, const char *name);
// The cursor is at the start of the new thread.
wf_cursor wf_add_thread(wf_sketch sketch, int agent, int workgroup);
// Named `stem`, with a number after it if that is taken.
int wf_add_location(wf_sketch sketch, const char *stem, unsigned space);
void wf_drop_unused_locations(wf_program *program);

wf_thread *wf_cursor_thread(const wf_cursor *cursor);
// The one after the cursor.
wf_statement *wf_statement_at(const wf_cursor *cursor);
int wf_free_register(const wf_thread *thread);
// The result is valid until the thread changes again.
wf_statement *wf_put(wf_cursor *cursor, wf_statement statement);
wf_statement *wf_put_keyword(wf_cursor *cursor, wf_operation operation);
void wf_put_use(wf_cursor *cursor, int register_number);
// Gives the new register that holds the result.
wf_program_value wf_put_sum(wf_cursor *cursor, wf_program_value left,
                            wf_rmw operator_used, wf_program_value right);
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

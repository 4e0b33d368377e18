// Locks and grid barriers, as kernels write them.
#include "generate/idiom.h"

#include "generate/cycle.h"

// How the threads of an idiom synchronize.
typedef struct setting {
  wf_distance distance;
  unsigned space; // of what they spin on
  wf_scope scope;
  bool fenced;
} setting;

enum { SETTINGS = WF_DISTANCE_COUNT * 2 * 2 };

static bool take_setting(int *code, setting *how) {
  static const wf_scope scopes[] = {WF_WORKGROUP, WF_AGENT, WF_SYSTEM};
  how->distance = (wf_distance)wf_take_digit(code, WF_DISTANCE_COUNT);
  how->space = wf_take_digit(code, 2) ? WF_LOCAL : WF_GLOBAL;
  how->fenced = wf_take_digit(code, 2);
  how->scope = scopes[how->distance];
  return how->space == WF_GLOBAL || how->distance == WF_SAME_WORKGROUP;
}

static wf_cursor add_thread(wf_sketch sketch, const setting *how) {
  int number = sketch.program->threads.count;
  return wf_add_thread(sketch, how->distance == WF_OTHER_AGENT ? number : 0,
                       how->distance == WF_SAME_AGENT ? number : 0);
}

static wf_action ordered(const setting *how, wf_operation operation,
                         wf_ordering ordering) {
  return (wf_action){operation, how->space, .ordering = ordering,
                     .scope = how->scope, .fenced = how->fenced};
}

// Acquires until `test` no longer holds of what was read.
static void put_spin(wf_cursor *cursor, const wf_action *action, int location,
                     wf_statement test) {
  int start = cursor->index;
  wf_put(cursor, test);
  wf_statement *attempt = wf_put_action(cursor, action, location);
  attempt->value.number = wf_is_update(action->operation);
  attempt->expected.number = 0;
  wf_cursor_thread(cursor)->statements.items[start].tested = attempt->result;
  wf_put_keyword(cursor, WF_END);
  if (action->fenced)
    wf_put_fence(cursor, action);
}

static void put_release(wf_cursor *cursor, wf_action action, int location,
                        int value) {
  if (action.fenced)
    wf_put_fence(cursor, &action);
  action.silent = true;
  wf_put_action(cursor, &action, location)->value = wf_number(value);
}

static void put_increment(wf_cursor *cursor, int location) {
  int read = wf_put_action(cursor, &(wf_action){.operation = WF_LOAD}, location)
                 ->result;
  wf_program_value sum =
      wf_put_sum(cursor, wf_register(read), WF_RMW_ADD, wf_number(1));
  wf_put_action(cursor, &(wf_action){.operation = WF_STORE}, location)->value =
      sum;
}

enum { SWAP_AND_STORE, SWAP_AND_SWAP, COMPARE_AND_STORE, TICKET, LOCK_KINDS };

static void write_holder(wf_cursor cursor, const setting *how, int kind) {
  enum { COUNT, LOCK, NEXT };
  wf_statement test = wf_new_statement(WF_DO);
  test.negated = true;
  wf_action take = ordered(how,
                           kind == TICKET              ? WF_LOAD
                           : kind == COMPARE_AND_STORE ? WF_CMPXCHG
                                                       : WF_ATOMICRMW,
                           WF_ACQUIRE);
  wf_action give = ordered(
      how, kind == TICKET || kind == SWAP_AND_SWAP ? WF_ATOMICRMW : WF_STORE,
      WF_RELEASE);
  if (kind == TICKET) {
    wf_action draw = ordered(how, WF_ATOMICRMW, WF_MONOTONIC);
    draw.rmw = give.rmw = WF_RMW_ADD;
    wf_statement *ticket = wf_put_action(&cursor, &draw, NEXT);
    ticket->value = wf_number(1);
    test.value = wf_register(ticket->result);
  }
  put_spin(&cursor, &take, LOCK, test);
  put_increment(&cursor, COUNT);
  put_release(&cursor, give, LOCK, kind == TICKET);
}

static bool write_lock(wf_sketch sketch, int code) {
  setting how;
  if (!take_setting(&code, &how))
    return false;
  wf_add_location(sketch, "count", WF_GLOBAL);
  wf_add_location(sketch, "lock", how.space);
  if (code == TICKET)
    wf_add_location(sketch, "next", how.space);
  for (int i = 0; i < 2; i++)
    write_holder(add_thread(sketch, &how), &how, code);
  return true;
}

// Each thread writes its word, arrives, spins, and reads its neighbour's.
static bool write_grid_barrier(wf_sketch sketch, int code) {
  enum { THREADS = 2 };
  setting how;
  if (!take_setting(&code, &how))
    return false;
  int data = wf_add_location(sketch, "data", WF_GLOBAL);
  int arrived = wf_add_location(sketch, "arrived", how.space);
  sketch.program->locations.items[data].length = THREADS;
  wf_action arrive = ordered(&how, WF_ATOMICRMW, WF_RELEASE),
            poll = ordered(&how, WF_LOAD, WF_ACQUIRE);
  arrive.rmw = WF_RMW_ADD;
  wf_statement test = wf_new_statement(WF_DO);
  test.comparison = WF_IS_LESS;
  test.value = wf_number(THREADS);
  for (int i = 0; i < THREADS; i++) {
    wf_cursor cursor = add_thread(sketch, &how);
    wf_put_action(&cursor, &(wf_action){.operation = WF_STORE}, data)->index =
        wf_number(i);
    put_release(&cursor, arrive, arrived, 1);
    put_spin(&cursor, &poll, arrived, test);
    wf_put_action(&cursor, &(wf_action){.operation = WF_LOAD}, data)->index =
        wf_number((i + 1) % THREADS);
  }
  return true;
}

const wf_idiom wf_locks = {SETTINGS * LOCK_KINDS, write_lock, "lock"};
const wf_idiom wf_grid_barriers = {SETTINGS, write_grid_barrier,
                                   "grid-barrier"};

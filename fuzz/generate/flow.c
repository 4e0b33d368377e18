// Branches and loops around a gap in a thread.
#include "generate/flow.h"

enum { TRIPS = 2 };

int wf_half_start(const wf_cursor *gap) {
  const wf_statement *statements = wf_cursor_thread(gap)->statements.items;
  int start = gap->index;
  for (int i = start - 1, depth = 0; i >= 0; i--) {
    wf_operation operation = statements[i].operation;
    depth += (operation == WF_END) - wf_opens_block(&statements[i]);
    if (depth < 0 || wf_does(operation, WF_DOES_MEET) ||
        (depth == 0 && operation == WF_ELSE))
      break;
    start = depth ? start : i;
  }
  return start;
}

int wf_half_end(const wf_cursor *gap) {
  const wf_thread *thread = wf_cursor_thread(gap);
  int end = gap->index;
  for (int i = end, depth = 0; i < thread->statements.count; i++) {
    wf_operation operation = thread->statements.items[i].operation;
    depth +=
        wf_opens_block(&thread->statements.items[i]) - (operation == WF_END);
    if (depth < 0 || wf_does(operation, WF_DOES_MEET) ||
        (depth == 0 && operation == WF_ELSE))
      break;
    end = depth ? end : i + 1;
  }
  return end;
}

typedef struct half {
  const wf_statement *statements;
  int count;
} half;

static void put_half(wf_cursor *cursor, half part) {
  for (int i = 0; i < part.count; i++)
    wf_put(cursor, part.statements[i]);
}

// A store writes its trip, so that a reader can tell which one it saw.
static void put_each_trip(wf_cursor *cursor, half part) {
  for (int i = 0; i < part.count; i++) {
    wf_statement *copy = wf_put(cursor, part.statements[i]);
    bool replaces =
        copy->operation == WF_STORE ||
        (copy->operation == WF_ATOMICRMW && copy->rmw == WF_RMW_XCHG);
    if (replaces && copy->value.kind == WF_VALUE_NUMBER &&
        copy->value.number == 1)
      copy->value = (wf_program_value){.kind = WF_VALUE_TRIP};
  }
}

// The rest of an `if` whose first line is written.
static wf_arms put_arms(wf_cursor *cursor, half taken, half other) {
  wf_arms arms = {.first = *cursor};
  put_half(cursor, taken);
  wf_put_keyword(cursor, WF_ELSE);
  arms.second = *cursor;
  put_half(cursor, other);
  wf_put_keyword(cursor, WF_END);
  return arms;
}

static wf_arms put_branch(wf_cursor *cursor, half taken, half other) {
  wf_put_keyword(cursor, WF_IF_CHOICE);
  return put_arms(cursor, taken, other);
}

static wf_arms put_loop(wf_cursor *cursor, half first, half second) {
  wf_put_keyword(cursor, WF_REPEAT)->count = TRIPS;
  wf_arms arms = {.first = *cursor};
  put_each_trip(cursor, first);
  arms.second = *cursor;
  put_each_trip(cursor, second);
  wf_put_keyword(cursor, WF_END);
  return arms;
}

// `each` runs on every trip, and then `taken` on this one or `other` on the
// rest.
static wf_arms put_loop_by_trip(wf_cursor *cursor, half each, uint32_t trip,
                                half taken, half other, int trip_register) {
  wf_put_keyword(cursor, WF_REPEAT)->count = TRIPS;
  put_each_trip(cursor, each);
  wf_statement *set = wf_put_keyword(cursor, WF_SET);
  set->result = trip_register;
  set->value.kind = WF_VALUE_TRIP;
  wf_statement *test = wf_put_keyword(cursor, WF_IF);
  test->tested = trip_register;
  test->value.number = trip;
  wf_arms arms = put_arms(cursor, taken, other);
  wf_put_keyword(cursor, WF_END);
  return arms;
}

wf_arms wf_add_flow(wf_cursor gap, wf_generate_flow flow) {
  wf_thread *thread = wf_cursor_thread(&gap);
  int start = wf_half_start(&gap), end = wf_half_end(&gap);
  assert(start <= gap.index && gap.index <= end);
  int trip_register = wf_free_register(thread);
  const wf_statement *old = WF_COPY(gap.sketch.arena, thread->statements.items,
                                    thread->statements.count);
  half a = {old + start, gap.index - start};
  half b = {old + gap.index, end - gap.index}, none = {0};
  wf_remove_statements(thread, start, end - start);
  wf_cursor cursor = {gap.sketch, gap.thread, start};
  wf_arms arms;
  switch (flow) {
  case WF_FLOW_BRANCH_BEFORE:
    arms = put_branch(&cursor, a, none);
    put_half(&cursor, b);
    return arms;
  case WF_FLOW_BRANCH_BETWEEN:
  case WF_FLOW_LOOP_BETWEEN:
    put_half(&cursor, a);
    arms = flow == WF_FLOW_LOOP_BETWEEN ? put_loop(&cursor, none, none)
                                        : put_branch(&cursor, none, none);
    put_half(&cursor, b);
    return arms;
  case WF_FLOW_BRANCH_AFTER:
  case WF_FLOW_TWIN_TAILS:
    put_half(&cursor, a);
    return put_branch(&cursor, b, flow == WF_FLOW_TWIN_TAILS ? b : none);
  case WF_FLOW_LOOP_CARRIED:
    return put_loop_by_trip(&cursor, none, TRIPS, b, a, trip_register);
  case WF_FLOW_LOOP_ONCE:
    return put_loop_by_trip(&cursor, b, 1, a, none, trip_register);
  case WF_FLOW_LOOP_AROUND:
    return put_loop(&cursor, a, b);
  case WF_FLOW_LOOP_PIPELINED:
    put_half(&cursor, a);
    return put_loop(&cursor, b, a);
  case WF_FLOW_LOOP_ROTATED:
  case WF_FLOW_COUNT:
    break;
  }
  assert(flow == WF_FLOW_LOOP_ROTATED);
  return put_loop(&cursor, b, a);
}

void wf_drop_empty_blocks(wf_thread *thread) {
  for (int i = 1; i < thread->statements.count; i++) {
    const wf_statement *statements = thread->statements.items;
    if (i == 0 || statements[i].operation != WF_END)
      continue;
    if (statements[i - 1].operation == WF_ELSE) {
      wf_remove_statements(thread, i - 1, 1);
      i -= 2;
    } else if (wf_opens_block(&statements[i - 1])) {
      wf_remove_statements(thread, i - 1, 2);
      i -= 2;
    }
  }
}

// Writing programs statement by statement.
#include "generate/sketch.h"

#include "base/text.h"
#include "program/support.h"

#include <string.h>

enum { NEVER_STORED = 63 };

wf_sketch wf_new_sketch(wf_arena *arena, const char *name) {
  wf_sketch sketch = {arena, WF_NEW(arena, wf_program, 1)};
  sketch.program->name = name;
  return sketch;
}

wf_cursor wf_add_thread(wf_sketch sketch, int agent, int workgroup) {
  *WF_PUSH(sketch.arena, &sketch.program->threads) =
      (wf_thread){.agent = agent, .workgroup = workgroup};
  return (wf_cursor){sketch, sketch.program->threads.count - 1, 0};
}

static bool name_is_taken(const wf_program *program, const char *name) {
  for (int i = 0; i < program->locations.count; i++)
    if (!strcmp(program->locations.items[i].name, name))
      return true;
  return false;
}

int wf_add_location(wf_sketch sketch, const char *stem, unsigned space) {
  assert(space == WF_GLOBAL || space == WF_LOCAL);
  const char *name = stem;
  for (int number = 2; name_is_taken(sketch.program, name); number++)
    name = wf_format(sketch.arena, "%s%d", stem, number);
  *WF_PUSH(sketch.arena, &sketch.program->locations) =
      (wf_location){.name = name, .space = space};
  return sketch.program->locations.count - 1;
}

static void renumber_above(wf_thread *thread, int dropped) {
  for (int i = 0; i < thread->statements.count; i++) {
    wf_statement *statement = &thread->statements.items[i];
    statement->location -= statement->location > dropped;
    statement->destination -= statement->destination > dropped;
  }
}

void wf_drop_unused_locations(wf_program *program) {
  wf_location *locations = program->locations.items;
  for (int i = program->locations.count - 1; i >= 0; i--) {
    if (wf_users_of(program, i))
      continue;
    memmove(&locations[i], &locations[i + 1],
            (size_t)(--program->locations.count - i) * sizeof *locations);
    for (int thread = 0; thread < program->threads.count; thread++)
      renumber_above(&program->threads.items[thread], i);
  }
}

wf_thread *wf_cursor_thread(const wf_cursor *cursor) {
  assert(0 <= cursor->thread &&
         cursor->thread < cursor->sketch.program->threads.count);
  return &cursor->sketch.program->threads.items[cursor->thread];
}

wf_statement *wf_statement_at(const wf_cursor *cursor) {
  assert(cursor->index < wf_cursor_thread(cursor)->statements.count);
  return &wf_cursor_thread(cursor)->statements.items[cursor->index];
}

int wf_free_register(const wf_thread *thread) {
  int next = 0, results[WF_MAX_RESULTS];
  for (int i = 0; i < thread->statements.count; i++)
    for (int r = wf_list_results(&thread->statements.items[i], results); r--;)
      next = results[r] >= next ? results[r] + 1 : next;
  return next;
}

wf_statement *wf_put(wf_cursor *cursor, wf_statement statement) {
  wf_thread *thread = wf_cursor_thread(cursor);
  assert(0 <= cursor->index && cursor->index <= thread->statements.count);
  *WF_PUSH(cursor->sketch.arena, &thread->statements) = statement;
  wf_statement *slot = &thread->statements.items[cursor->index++];
  memmove(slot + 1, slot,
          (size_t)(thread->statements.count - cursor->index) * sizeof *slot);
  *slot = statement;
  return slot;
}

wf_statement *wf_put_keyword(wf_cursor *cursor, wf_operation operation) {
  return wf_put(cursor, wf_new_statement(operation));
}

void wf_put_use(wf_cursor *cursor, int register_number) {
  wf_put_keyword(cursor, WF_USE)->value = wf_register(register_number);
}

wf_program_value wf_put_sum(wf_cursor *cursor, wf_program_value left,
                            wf_rmw operator_used, wf_program_value right) {
  wf_statement sum = wf_new_statement(WF_COMPUTE);
  sum.result = wf_free_register(wf_cursor_thread(cursor));
  sum.value = left;
  sum.rmw = operator_used;
  sum.expected = right;
  return wf_register(wf_put(cursor, sum)->result);
}

void wf_remove_statements(wf_thread *thread, int index, int count) {
  assert(0 <= index && 0 <= count && index + count <= thread->statements.count);
  wf_statement *first = &thread->statements.items[index];
  thread->statements.count -= count;
  memmove(first, first + count,
          (size_t)(thread->statements.count - index) * sizeof *first);
}

// The greatest number that the program has put in the location so far.
static uint32_t latest_value(const wf_program *program, int location) {
  const wf_location *locations = program->locations.items;
  uint32_t latest = locations[location].initial;
  for (int index = 0; index < program->threads.count; index++) {
    const wf_thread *thread = &program->threads.items[index];
    for (int i = 0; i < thread->statements.count; i++) {
      const wf_statement *write = &thread->statements.items[i];
      if (!wf_writes_to(write, location))
        continue;
      uint32_t value = wf_does(write->operation, WF_DOES_COPY)
                           ? locations[write->location].initial
                           : write->value.number;
      latest = value > latest ? value : latest;
    }
  }
  return latest;
}

// The location is one end, and the other is new.
static void set_dma_ends(wf_sketch sketch, wf_statement *dma, int location,
                         bool outward) {
  bool global = sketch.program->locations.items[location].space == WF_GLOBAL;
  int other = wf_add_location(sketch,
                              global    ? "tile"
                              : outward ? "result"
                                        : "source",
                              global ? WF_LOCAL : WF_GLOBAL);
  if (global != outward) {
    dma->destination = other;
    return;
  }
  dma->destination = location;
  dma->location = other;
  sketch.program->locations.items[dma->location].initial =
      latest_value(sketch.program, location) + 1;
}

static void set_values(wf_statement *write, const wf_action *action,
                       uint32_t latest) {
  write->value.number = latest + 1;
  if (wf_takes(write->operation, WF_TAKES_RMW)) {
    write->rmw = action->inert ? WF_RMW_OR : action->rmw;
    write->value.number = action->inert ? 0 : latest + 1;
  } else if (wf_takes(write->operation, WF_TAKES_EXPECTED)) {
    write->expected.number = action->inert ? NEVER_STORED : latest;
    write->failure_ordering = WF_MONOTONIC;
    if (action->inert && wf_acquires(write->ordering)) {
      write->failure_ordering =
          write->ordering == WF_SEQ_CST ? WF_SEQ_CST : WF_ACQUIRE;
      write->ordering =
          write->ordering == WF_ACQ_REL ? WF_RELEASE : WF_MONOTONIC;
    }
  }
}

wf_statement *wf_put_action(wf_cursor *cursor, const wf_action *action,
                            int location) {
  wf_statement statement = wf_new_statement(action->operation);
  const wf_operation_row *row = wf_row_of(action->operation);
  if (row->operands & WF_TAKES_TAG)
    statement.tag = action->tag;
  if (row->operands & WF_TAKES_WAIT)
    statement.counter = action->counter;
  // A barrier's ordering is that of the fence beside it.
  if (action->ordering != WF_PLAIN && !(row->effects & WF_DOES_MEET)) {
    statement.ordering = action->fenced ? WF_MONOTONIC : action->ordering;
    statement.scope = action->scope;
    statement.one_as = action->one_as;
  }
  if (!wf_accesses_memory(&statement))
    return wf_put(cursor, statement);

  assert(0 <= location && location < cursor->sketch.program->locations.count);
  statement.location = location;
  statement.pointer = action->pointer;
  statement.is_volatile = action->is_volatile;
  statement.nontemporal = action->nontemporal;
  if (wf_does(action->operation, WF_DOES_COPY))
    set_dma_ends(cursor->sketch, &statement, location, action->outward);
  else if (wf_writes_to(&statement, location))
    set_values(&statement, action,
               latest_value(cursor->sketch.program, location));
  if (row->result != WF_RESULT_NEVER && !action->silent)
    statement.result = wf_free_register(wf_cursor_thread(cursor));
  return wf_put(cursor, statement);
}

wf_statement *wf_put_unrelated(wf_cursor *cursor, const wf_action *action) {
  wf_statement kind = wf_new_statement(action->operation);
  if (!wf_accesses_memory(&kind))
    return wf_put_action(cursor, action, 0);
  const char *stem = action->space == WF_LOCAL ? "tile" : "other";
  return wf_put_action(cursor, action,
                       wf_add_location(cursor->sketch, stem, action->space));
}

void wf_put_fence(wf_cursor *cursor, const wf_action *action) {
  wf_action fence = *action;
  fence.operation = WF_FENCE;
  fence.fenced = false;
  wf_put_action(cursor, &fence, 0);
}

bool wf_target_takes(const wf_target *target, const wf_action *action) {
  unsigned space =
      wf_does(action->operation, WF_DOES_COPY) ? WF_GLOBAL : action->space;
  if (space == WF_LOCAL && action->pointer > WF_POINTER_FLAT)
    return false;
  return wf_target_has(target, action->operation, action->pointer, space);
}

uint32_t wf_users_of(const wf_program *program, int location) {
  uint32_t users = 0;
  for (int index = 0; index < program->threads.count; index++) {
    const wf_thread *thread = &program->threads.items[index];
    for (int i = 0; i < thread->statements.count; i++)
      if (wf_touches(&thread->statements.items[i], location)) {
        users |= 1U << index;
        break;
      }
  }
  return users;
}

wf_scope wf_scope_around(const wf_program *program, uint32_t threads) {
  wf_scope scope = WF_WORKGROUP;
  for (int i = 0; i < program->threads.count; i++)
    while (threads >> i & 1 &&
           !wf_scope_holds(program, scope, __builtin_ctz(threads), i))
      scope = scope == WF_WORKGROUP ? WF_AGENT : WF_SYSTEM;
  return scope;
}
